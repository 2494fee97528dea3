"""Draws the manual's pictures: python docs/images/draw.py [NAME ...]"""

import contextlib
import re
import shutil
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt

IMAGES = Path(__file__).resolve().parent
DOCS = IMAGES.parent


def draw(page: Path) -> None:
    """Runs a page's examples, and keeps the pictures that they draw for it."""
    text = page.read_text("utf-8")
    names: dict[str, object] = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for code in re.findall(r"(?s)```python\n(.*?)```", text):
            exec(code, names)
            plt.close("all")
        for picture in re.findall(r"images/([\w/]+\.png)", text):
            if Path(Path(picture).name).exists():
                shutil.copyfile(Path(picture).name, IMAGES / picture)


if __name__ == "__main__":
    plt.switch_backend("Agg")
    for page in sorted(DOCS.rglob("*.md")):
        if page.stem in sys.argv[1:] or not sys.argv[1:]:
            draw(page)
