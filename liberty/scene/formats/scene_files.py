"""`Scene.load` and `Scene.save`: tells the kinds of file apart."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from liberty.atomic import replacing
from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.adding import Adding
from liberty.scene.formats import from_dict, scene_gsd, scene_json, scene_particles, scene_table
from liberty.scene.formats.table_header import MOST_TITLE_LINES, find_header
from liberty.scene.formats.text import decode, read_bytes
from liberty.scene.plan import Point

Corners = tuple[Point, Point]
SceneT = TypeVar("SceneT", bound=Adding)

TABLE_SUFFIXES = (".csv", ".tsv")
# Each line costs a Python object, even a blank one.
MOST_LINES = 5_000_000


def _path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise SceneError(f"path must be the name of a file, got {checks.show(path)}")
    return Path(os.path.expanduser(path))


def _corners(box: Any) -> Corners:
    values = checks.array(box, "box")
    if values.shape not in ((2,), (4,), (2, 2)):
        raise SceneError(f"box must be (lower, upper) or (width, height), got {checks.show(box)}")
    x0, y0, x1, y1 = [0.0, 0.0, *values.ravel().tolist()][-4:]
    return (x0, y0), (x1, y1)


def load(
    new_scene: Callable[..., SceneT], path: Any, settings: dict[str, Any],
    *, box: Any, radius: Any, decimal: Any, frame: Any,
) -> SceneT:  # fmt: skip
    """`new_scene` makes an empty scene from settings. Those given here replace the file's."""
    path = _path(path)
    new_scene(**settings)  # so that a bad argument is not blamed on the file
    corners = None if box is None else _corners(box)
    radius = checks.optional(radius, "radius", checks.SIZE)
    if not isinstance(decimal, str | None) or decimal not in (None, ".", ","):
        raise SceneError(f'decimal must be "." or ",", got {checks.show(decimal)}')

    with checks.naming(str(path)):
        if path.suffix.lower() == ".gsd":
            _refuse_radius(radius)
            scene, own_box = _read_gsd(new_scene, path, settings, frame)
        else:
            scene, own_box = _read_text(new_scene, path, settings, radius, decimal, frame)
    if container := corners or own_box:
        scene.add_box(*container)
    return scene


def _refuse_radius(radius: float | None) -> None:
    if radius is not None:
        raise SceneError("radius is only for tables; this file gives its own")


def _read_gsd(
    new_scene: Callable[..., SceneT], path: Path, settings: dict[str, Any], frame: int
) -> tuple[SceneT, Corners | None]:
    own_settings, disks, box = scene_gsd.read(path, frame)
    scene = new_scene(**own_settings | settings)
    scene.add_disks(**disks)
    return scene, (
        checks.vector(box[0], "box", 2),
        checks.vector(box[1], "box", 2),
    ) if box else None


def _read_text(
    new_scene: Callable[..., SceneT], path: Path, settings: dict[str, Any],
    radius: float | None, decimal: str | None, frame: int,
) -> tuple[SceneT, Corners | None]:  # fmt: skip
    """The scene, and the box that it has unless the caller gives another."""
    text, suffix = decode(read_bytes(path)), path.suffix.lower()
    is_json = suffix == ".json" or (suffix not in TABLE_SUFFIXES and text.lstrip()[0] == "{")
    if not is_json:
        if text.count("\n") > MOST_LINES:
            raise SceneError(f"the file has more than the limit of {MOST_LINES:,} lines")
        lines = [line + "\n" for line in text.split("\n")]
        if header := find_header(lines):
            scene = new_scene(**settings)
            scene_table.fill(scene, lines, header, radius, decimal, frame)
            return scene, None
        if suffix in TABLE_SUFFIXES:
            raise SceneError(
                f"none of the first {MOST_TITLE_LINES} lines is a header with the columns x and y; "
                "add one, such as x,y,vx,vy,radius,mass"
            )
    _refuse_radius(radius)
    checks.whole(frame, "frame", -1, 0)
    if is_json:
        data = scene_json.parse(text)
        scene = new_scene(**from_dict.settings(data) | settings)
        from_dict.fill(scene, data)
        return scene, None
    scene = new_scene(**settings)
    scene_particles.fill(scene, text, decimal)
    return scene, None if "periodic" in settings else scene_particles.UNIT_BOX


def save(data: Mapping[str, Any], path: Any) -> None:
    path = _path(path)
    if path.suffix.lower() in (*TABLE_SUFFIXES, ".gsd", ".liberty"):
        raise SceneError(
            f"a scene is saved as JSON, not as {path.suffix}; name the file .json, "
            "or use Simulation.export or Simulation.save"
        )
    with replacing(path) as temporary, temporary.open("w", encoding="ascii", newline="") as file:
        file.writelines(scene_json.pieces(data))
