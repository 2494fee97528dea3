"""The samples still open in a copy of the package whose core has been changed."""

import re
import shutil

import pytest
import samples
from runs import ROOT, python

CORE = ("core", "engine", "timeline")
STATE = "core/model/state.py"

# Each is (the files under liberty/, a pattern, its replacement).
OTHER_RECORDS = [
    # Fields are gained: by records that the scene fills, playback reads, and the solver keeps.
    ([STATE], r"BODY = record\(", 'BODY = record(charge="f8",'),
    ([STATE], r"MOTION = record\(", 'MOTION = record(age="f8",'),
    ([STATE], r"LINK = record\(", 'LINK = record(heat="f8",'),
    # One is lost. Without it no impact takes the quick path.
    ([STATE], r'is_plain="\?",.*', ""),
    (["core/impact/quick.py"], r"state\.settings\.is_plain", "False"),
    (["engine/drafting/draft.py"], r"settings\.is_plain =", "_ ="),
    (["files/runs/conversion.py"], r', "is_plain": "is_plain"', ""),
    # Some are renamed: of the log's playback, of the scene's, and of the solver's.
    ([*CORE, "files/runs/conversion.py"], r"\bc2\b", "half_acceleration"),
    (CORE, r"\binverse_inertia\b", "turnability"),
    (CORE, r"\bcalm_tick\b", "quiet_tick"),
]
OTHER_PHYSICS = [
    ([STATE], r"PHYSICS_REVISION = (\d+)", r"PHYSICS_REVISION = \1 + 1"),
    (["core/model/time_scales.py"], r"slop / 8.0", "slop / 9.0"),
    # The solver's record loses a field.
    ([STATE], r'    patience="i2",.*', ""),
    (CORE, r"\.patience", ".wait"),
]


def change(package, places, pattern, replacement):
    changed = 0
    for place in places:
        for path in (package / place).rglob("*.py") if "." not in place else [package / place]:
            text, count = re.subn(pattern, replacement, path.read_text("utf-8"))
            path.write_text(text, "utf-8")
            changed += count
    assert changed, f"{pattern} is no longer in {places}"


@pytest.mark.parametrize("changes", [OTHER_RECORDS, OTHER_PHYSICS], ids=["records", "revision"])
def test_old_and_present_files_open_after_a_change_of(changes, tmp_path):
    for name in ("liberty", "tests"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    samples.write(tmp_path / "tests" / "data" / "samples" / "present")
    for each in changes:
        change(tmp_path / "liberty", *each)
    env = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = ("-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/files/test_samples.py")
    status, out, errors = python(*command, env=env, cwd=tmp_path)
    assert status == 0, out + errors
    assert list((tmp_path / "cache").rglob("run-*")), "the copy was not the one that ran"
