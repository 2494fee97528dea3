"""A frame of a GSD file in HOOMD's schema.

The schema has single precision and a periodic box about the origin. Liberty's own exports add log
entries with the doubles and the true region, and those win.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.plan import Floats

# A frame may state a count and no data, so the file's size alone is no bound.
MOST_DISKS = 10_000_000


class Description(NamedTuple):
    """What a frame says, for the scene to check."""

    settings: dict[str, Any]  # arguments of `Scene`
    disks: dict[str, Any]  # arguments of `add_disks`
    box: tuple[Floats, Floats] | None  # the corners of the container, if there is one


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except SceneError:
        raise
    except Exception as error:  # gsd answers damage with errors of many kinds
        raise SceneError(f"it is damaged, or not a GSD file ({type(error).__name__})") from None


class Frame:
    def __init__(self, file: BinaryIO, frame: int) -> None:
        try:
            # The reader in pure Python is the one that a damaged file cannot crash.
            from gsd.pygsd import GSDFile
        except ImportError:
            raise SceneError("reading GSD needs the gsd package: pip install gsd") from None
        with _reading():
            self._file = GSDFile(file)
            schema, frames = self._file.schema, self._file.nframes
        if schema != "hoomd":
            raise SceneError(f'the schema must be "hoomd", got {checks.show(schema)}')
        if frames == 0:
            raise SceneError("it has no frames")
        self._index = checks.whole(frame, "frame", -frames, frames - 1) % frames

    def get(self, name: str, shape: tuple[int, ...], default: Any = None) -> Any:
        """A chunk as doubles. By the schema, one that a frame lacks is that of the first frame."""
        for index in (self._index, 0):
            with _reading(), np.errstate(invalid="ignore"):
                if not self._file.chunk_exists(index, name):
                    continue
                values = self._file.read_chunk(index, name).astype(np.float64)
            if values.shape == shape:
                return values
            if index == self._index:
                raise checks.wrong_shape(name, f"of shape {shape}", values.shape)
        return None if default is None else np.broadcast_to(np.array(default, np.float64), shape)


def _disks(frame: Frame, origin: Floats) -> dict[str, Any]:
    count = frame.get("particles/N", (1,), 0)[0]
    if not 0 <= count <= MOST_DISKS:
        raise SceneError(f"it claims {count:.0f} disks, and the limit is {MOST_DISKS:,}")
    n = int(count)

    def exact(name: str, standard: Any, *shape: int) -> Any:
        values = frame.get(f"log/particles/liberty/{name}", (n, *shape))
        return standard if values is None else values

    if n > 1 and frame.get("particles/position", (n, 3)) is None:
        raise SceneError(f"it has {n} disks and no positions")
    position = frame.get("particles/position", (n, 3), 0)[:, :2] + origin
    # Both are quaternions: (cos, 0, 0, sin) of half the angle, and twice that times (0, 0, 0, Iω).
    turn = frame.get("particles/orientation", (n, 4), (1, 0, 0, 0))
    momentum = frame.get("particles/angmom", (n, 4), 0)
    inertia = frame.get("particles/moment_inertia", (n, 3), 0)[:, 2]
    angle = (2 * np.arctan2(turn[:, 3], turn[:, 0])).astype(np.float32)
    spin = 0.5 * (turn[:, 0] * momentum[:, 3] - turn[:, 3] * momentum[:, 0]) / inertia
    return {
        "positions": exact("position", position, 2),
        "velocities": exact("velocity", frame.get("particles/velocity", (n, 3), 0)[:, :2], 2),
        "radius": exact("radius", 0.5 * frame.get("particles/diameter", (n,), 1)),
        "mass": exact("mass", frame.get("particles/mass", (n,), 1)),
        "angle": exact("angle", angle),
        "spin": exact("spin", np.where(inertia > 0, spin, 0.0)),
        "fixed": exact("fixed", np.zeros(n)) != 0,
    }


def read(path: Path, index: int) -> Description:
    # Damage makes NaNs, which the scene's checks refuse by name.
    with path.open("rb") as file, np.errstate(all="ignore"):
        frame = Frame(file, index)
        box = frame.get("configuration/box", (6,), (1, 1, 1, 0, 0, 0))
        if frame.get("configuration/dimensions", (1,), 3)[0] != 2 and box[2] != 0:
            raise SceneError("the frame has three dimensions, and Liberty has two")
        if box[3] != 0:
            raise SceneError(f"the box must be a rectangle, got a tilt of {box[3]}")
        size = frame.get("log/liberty/box", (2,), box[:2])
        origin = frame.get("log/liberty/origin", (2,), 0.5 * size)
        wraps = frame.get("log/liberty/periodic", (2,), 1)
        settings = {
            "gravity": frame.get("log/liberty/gravity", (2,), 0),
            "periodic": [side if wrap else None for side, wrap in zip(size, wraps, strict=True)],
        }
        disks = _disks(frame, origin)
        walled = frame.get("log/liberty/walled", (1,), 0)[0]
        lower, upper = origin - 0.5 * size, origin + 0.5 * size
    return Description(settings, disks, (lower, upper) if walled else None)
