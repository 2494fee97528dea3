"""`Scene.load` and `Scene.save`: tells the kinds of file apart."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from liberty.atomic import replacing
from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.formats import (
    from_dict,
    scene_gsd,
    scene_json,
    scene_lammps,
    scene_npz,
    scene_particles,
    scene_table,
    scene_xyz,
)
from liberty.scene.formats.particles import Particles
from liberty.scene.formats.table_header import MOST_TITLE_LINES, find_header
from liberty.scene.formats.text import decode, read_bytes
from liberty.scene.obstacles.adding import AddingObstacles

SceneT = TypeVar("SceneT", bound=AddingObstacles)

TABLE_SUFFIXES = (".csv", ".tsv")
BINARY_READERS = {".gsd": scene_gsd.read, ".npz": scene_npz.read}
# Each line costs a Python object, even a blank one.
MOST_LINES = 5_000_000


def _path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise SceneError(f"path must be the name of a file, got {checks.show(path)}")
    return Path(os.path.expanduser(path))


def _corners(box: Any) -> Any:
    values = checks.array(box, "box")
    if values.shape not in ((2,), (4,), (2, 2), (3,), (6,), (2, 3)):
        raise SceneError(f"box must be (lower, upper) or its sides, got {checks.show(box)}")
    return values.reshape(2, -1) if values.size > 3 else np.array([np.zeros_like(values), values])


def _with_dimensions(settings: dict[str, Any], corners: Any) -> dict[str, Any]:
    """A vector among the arguments says how many the caller expects."""
    vectors: tuple[Any, ...] = (
        settings.get("gravity"),
        settings.get("periodic"),
        None if corners is None else corners[0],
    )
    sizes = [len(vector) for vector in vectors if checks.is_many(vector) and len(vector) in (2, 3)]
    return {"dimensions": sizes[0]} | settings if sizes else settings


def load(
    new_scene: Callable[..., SceneT], path: Any, settings: dict[str, Any],
    *, box: Any, radius: Any, decimal: Any, frame: Any,
) -> SceneT:  # fmt: skip
    """`new_scene` makes an empty scene from settings. Those given here replace the file's."""
    path, corners = _path(path), None if box is None else _corners(box)
    settings = _with_dimensions(settings, corners)
    new_scene(**settings)  # so that a bad argument is not blamed on the file
    radius = checks.optional(radius, "radius", checks.SIZE)
    if not isinstance(decimal, str | None) or decimal not in (None, ".", ","):
        raise SceneError(f'decimal must be "." or ",", got {checks.show(decimal)}')

    # Damage makes NaNs, which the scene's checks refuse by name.
    with checks.naming(str(path)), np.errstate(all="ignore"):
        if read := BINARY_READERS.get(path.suffix.lower()):
            scene, own_box = _from_particles(read(path, frame), new_scene, settings, radius)
        else:
            scene, own_box = _read_text(new_scene, path, settings, radius, decimal, frame)
        if corners is None and own_box:
            scene.add_box(*own_box)
    if corners is not None:
        scene.add_box(*corners)
    return scene


def _from_particles(
    found: Particles,
    new_scene: Callable[..., SceneT],
    settings: dict[str, Any],
    radius: float | None,
) -> tuple[SceneT, Any]:
    scene = found.scene(new_scene, settings, radius)
    return scene, found.walls and [corner[: scene._dimensions] for corner in found.walls]


def _read_text(
    new_scene: Callable[..., SceneT], path: Path, settings: dict[str, Any],
    radius: float | None, decimal: str | None, frame: int,
) -> tuple[SceneT, Any]:  # fmt: skip
    """The scene, and the box that it has unless the caller gives another."""
    text, suffix = decode(read_bytes(path)), path.suffix.lower()
    is_json = suffix == ".json" or (suffix not in TABLE_SUFFIXES and text.lstrip()[0] == "{")
    if not is_json:
        if text.count("\n") > MOST_LINES:
            raise SceneError(f"the file has more than the limit of {MOST_LINES:,} lines")
        lines = [line + "\n" for line in text.split("\n")]
        if text.lstrip().startswith(scene_lammps.MARK):
            return _from_particles(
                scene_lammps.read(lines, frame, decimal), new_scene, settings, radius
            )
        header, is_named = find_header(lines), suffix in scene_xyz.SUFFIXES
        if scene_xyz.is_extended(lines) or (
            scene_xyz.is_plain(lines, suffix) and (is_named or not header)
        ):
            return _from_particles(
                scene_xyz.read(lines, frame, decimal), new_scene, settings, radius
            )
        if header:
            return scene_table.read(
                new_scene, settings, lines, header, radius, decimal, frame
            ), None
        if suffix in TABLE_SUFFIXES:
            raise SceneError(
                f"none of the first {MOST_TITLE_LINES} lines is a header with the columns x and y; "
                "add one, such as x,y,vx,vy,radius,mass"
            )
    if radius is not None:
        raise SceneError("radius is not for scene files or particle files, which give their own")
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
