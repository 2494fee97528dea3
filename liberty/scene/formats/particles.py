"""What a frame of another program's file says, and the scene that it stands for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.formats.numerals import decimal_mark, read_number
from liberty.scene.plan import Floats


@dataclass
class Particles:
    """All vectors have three numbers, as they have in those files."""

    positions: Floats
    velocities: Floats
    spins: Floats
    radius: Floats | None
    others: dict[str, Any] = field(default_factory=dict)  # arguments of `add_disks`
    lines: Sequence[int] = ()  # where each particle stands in a text file
    dimensions: int | None = None  # if the file says
    periods: Sequence[float | None] = (None, None, None)
    walls: tuple[Floats, Floats] | None = None  # the corners of a container
    gravity: Any = (0.0, 0.0, 0.0)
    no_radius: str = "the file gives no sizes"

    def own_dimensions(self) -> int:
        is_flat = not (self.positions[:, 2].any() or self.velocities[:, 2].any())
        return self.dimensions or (2 if is_flat else 3)

    def scene(
        self, new_scene: Callable[..., Any], given: dict[str, Any], radius: float | None
    ) -> Any:
        """What is `given` replaces the file's settings, and `radius` its sizes."""
        axes = given.get("dimensions") or self.own_dimensions()
        if axes < self.own_dimensions():
            raise SceneError("the file has 3 dimensions, and the arguments have 2")
        if radius is None and self.radius is None:
            raise SceneError(f"{self.no_radius}; pass a radius")
        own = {"dimensions": axes, "gravity": self.gravity[:axes], "periodic": self.periods[:axes]}
        scene, others = new_scene(**own | given), dict(self.others)
        if axes == 3:
            others.pop("angle", None)
        with checks.naming(
            lambda row: f"line {self.lines[row]}" if row is not None and self.lines else "the disks"
        ):
            scene.add_disks(
                self.positions[:, :axes], self.velocities[:, :axes],
                radius=self.radius if radius is None else radius,
                spin=self.spins if axes == 3 else self.spins[:, 2], **others,
            )  # fmt: skip
        return scene


@contextmanager
def reading(kind: str) -> Iterator[None]:
    """The libraries of binary formats answer damage with errors of many kinds."""
    try:
        yield
    except SceneError:
        raise
    except Exception as error:
        raise SceneError(f"it is damaged, or not a {kind} ({type(error).__name__})") from None


def in_space(vectors: Floats) -> Floats:
    return np.pad(vectors, [(0, 0)] * (vectors.ndim - 1) + [(0, 3 - vectors.shape[-1])])


def refuse_tilt(tilts: Any) -> None:
    if np.any(tilts):
        raise SceneError(
            f"the box must be a rectangle or a cuboid, got a tilt of {checks.show(tilts)}"
        )


def chosen_frame(frame: Any, count: int) -> int:
    if count == 0:
        raise SceneError("it has no frames")
    return checks.whole(frame, "frame", -count, count - 1) % count


def numbers_in(text: str, count: int, what: str, line: int) -> Floats:
    with checks.naming(f"line {line}, {what}"):
        cells = text.split()
        if len(cells) != count:
            raise SceneError(f"expected {count} numbers, got {checks.show(text)}")
        return checks.obey(np.array([read_number(cell, ".") for cell in cells]), "each")


class Columns:
    """So many lines of particles from `first` on, whose cells are parted by spaces."""

    def __init__(
        self, lines: list[str], first: int, count: int, width: int, mark: str | None
    ) -> None:
        self.rows = [
            (n + 1, line.split()) for n, line in enumerate(lines[first : first + count], first)
        ]
        if len(self.rows) < count or (count and not self.rows[-1][1]):
            raise SceneError(
                f"the frame that has {count:,} particles from line {first + 1} on is cut off; "
                "pass an earlier frame"
            )
        for number, cells in self.rows:
            if len(cells) < width:
                raise SceneError(f"line {number}: expected {width} columns, got {len(cells)}")
        self._mark = mark or decimal_mark((cell for _, row in self.rows for cell in row[1:]), ".")

    @property
    def lines(self) -> list[int]:
        return [number for number, _ in self.rows]

    def numbers(self, place: int) -> Floats:
        values = np.empty(len(self.rows))
        for row, (number, cells) in enumerate(self.rows):
            try:
                values[row] = read_number(cells[place], self._mark)
            except SceneError as error:
                raise SceneError(f"line {number}, column {place + 1}: {error}") from None
        return values

    def vectors(self, places: Sequence[int | None]) -> Floats:
        """A place that is None gives 0."""
        none = np.zeros(len(self.rows))
        return np.column_stack([none if place is None else self.numbers(place) for place in places])
