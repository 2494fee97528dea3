"""Adds to the site the pages and notebooks that live outside `docs/`."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parents[1]
PAGES = ("README.md", "CHANGELOG.md", "CONTRIBUTING.md")


def on_files(files: Files, config: MkDocsConfig) -> None:
    for path in (*(ROOT / name for name in PAGES), *ROOT.glob("notebooks/*.ipynb")):
        name = path.relative_to(ROOT).as_posix()
        files.append(File.generated(config, name, abs_src_path=str(path)))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Mends the links into and out of `docs/`, which is the site's top folder."""
    if page.file.src_uri in PAGES:
        return markdown.replace("](docs/", "](")
    outside = "|".join(("notebooks/", *PAGES))
    return re.sub(rf"\]\(\.\./((?:\.\./)*(?:{outside}))", r"](\1", markdown)
