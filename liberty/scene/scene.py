"""The description of what is to be simulated."""

from __future__ import annotations  # so that `help` shows short signatures

import os
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.adding import Disk
from liberty.scene.building import Building
from liberty.scene.contents import FROM_THE_START, Contents
from liberty.scene.editor import Editor
from liberty.scene.formats import from_dict, scene_files, to_dict
from liberty.scene.plan import AXES, Floats, Plan, Point, Settings

# Beyond a tenth of a radius, lasting contact no longer looks like contact.
OVERLAP_SHARE = (*checks.POSITIVE, checks.Rule(lambda x: x <= 0.1, "at most 0.1"))


def _periods(periodic: Any, dimensions: int) -> tuple[float | None, ...]:
    if periodic is None:
        return (None,) * dimensions
    if not checks.is_many(periodic) or len(periodic) != dimensions:
        raise SceneError(
            f"periodic must be None, or a length or None for each of the {dimensions} dimensions, "
            f"got {checks.show(periodic)}"
        )
    return tuple(
        checks.optional(period, f"periodic {axis}", checks.POSITIVE)
        for period, axis in zip(periodic, AXES, strict=False)
    )


@checks.naming_calls
class Scene(Building):
    """Disks, obstacles, bonds, fields and timed edits, in any consistent units.

    `restitution`, `friction`, `rolling_resistance` and `tangential_restitution` hold for contacts
    in which neither side states its own.
    `periodic=(Lx, Ly)` wraps the region from the origin; either length may be None. `max_overlap`,
    a share of the smallest radius, and `max_tick`, a time, bound the error of lasting contact.
    With `dimensions=3` the disks are spheres, and every vector has three numbers.
    `seed` fixes the draws of thermal walls.

    >>> scene = Scene(gravity=(0, -9.81))
    >>> scene.add_box((0, 0), (10, 10))
    0
    >>> ball = scene.add_disk((2, 8), (3, 0), radius=0.5)
    >>> scene.at(4).kick(ball, (0, 5))
    """

    def __init__(
        self,
        gravity: ArrayLike | None = None,
        *,
        restitution: float = 1.0,
        friction: float = 0.0,
        periodic: Sequence[float | None] | None = None,
        max_overlap: float = 0.008,
        max_tick: float | None = None,
        rolling_resistance: float = 0.0,
        tangential_restitution: float = 0.0,
        dimensions: int = 2,
        seed: int = 0,
    ) -> None:
        given, dimensions = locals(), checks.whole(dimensions, "dimensions", 2, 3)
        settings = Settings(
            dimensions=dimensions,
            gravity=checks.vector_or_0(gravity, "gravity", dimensions),
            **{
                name: checks.number(given[name], name, rules)
                for name, rules in checks.MATERIALS.items()
            },
            seed=checks.whole(seed, "seed", 0, checks.LARGEST_WHOLE),
            periodic=_periods(periodic, dimensions),
            max_overlap=checks.number(max_overlap, "max_overlap", OVERLAP_SHARE),
            max_tick=checks.optional(max_tick, "max_tick", checks.POSITIVE),
        )
        super().__init__(Contents(settings), FROM_THE_START)

    def __repr__(self) -> str:
        sizes = [item for item in self._contents.sizes()._asdict().items() if item != ("fields", 0)]
        return (
            f"<Scene: {', '.join(f'{n:,} {kind[: -1 if n == 1 else None]}' for kind, n in sizes)}>"
        )

    def at(self, time: float) -> Editor:
        """An editor whose changes happen at `time`, which is at least 0."""
        return Editor(self, time)

    @property
    def count(self) -> int:
        """The number of disks ever added, by edits too."""
        return self._contents.disks.count

    @property
    def radii(self) -> Floats:
        """A read-only row for every disk, as it was added."""
        return self._contents.disks.columns["radius"].view()

    @property
    def masses(self) -> Floats:
        """A read-only row for every disk, as it was added."""
        return self._contents.disks.columns["mass"].view()

    @property
    def names(self) -> tuple[str | None, ...]:
        """Every disk's name, or None."""
        return tuple(self._contents.labels("name").tolist())

    @property
    def colors(self) -> tuple[str | None, ...]:
        """Every disk's colour, or None."""
        return tuple(self._contents.labels("color").tolist())

    @property
    def dimensions(self) -> int:
        return self._contents.settings.dimensions

    @property
    def seed(self) -> int:
        return self._contents.settings.seed

    @property
    def gravity(self) -> Point:
        """Gravity before any edit."""
        return self._contents.settings.gravity

    @property
    def restitution(self) -> float:
        return self._contents.settings.restitution

    @property
    def friction(self) -> float:
        return self._contents.settings.friction

    @property
    def rolling_resistance(self) -> float:
        return self._contents.settings.rolling_resistance

    @property
    def tangential_restitution(self) -> float:
        return self._contents.settings.tangential_restitution

    @property
    def periodic(self) -> tuple[float | None, ...] | None:
        """The periods, or None if no axis wraps."""
        periods = self._contents.settings.periodic
        return periods if any(periods) else None

    @property
    def max_overlap(self) -> float:
        return self._contents.settings.max_overlap

    @property
    def max_tick(self) -> float | None:
        return self._contents.settings.max_tick

    def copy(self) -> Scene:
        """An independent scene. It is cheap: the two share their read-only arrays."""
        twin = object.__new__(type(self))
        Building.__init__(twin, self._contents.copy(), FROM_THE_START)
        return twin

    def __copy__(self) -> Scene:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Scene:
        return self.copy()

    def to_dict(self) -> dict[str, Any]:
        """The scene as plain dicts, lists and numbers, in the layout of the scene file."""
        return to_dict.describe(self._contents)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Scene:
        """The reverse of `to_dict`. A round trip keeps every bit and every id."""
        scene = cls(**from_dict.settings(data))
        from_dict.fill(scene, data)
        return scene

    @staticmethod
    def load(
        path: str | os.PathLike[str], *, box: ArrayLike | None = None,
        gravity: ArrayLike | None = None, restitution: float | None = None,
        friction: float | None = None, periodic: Sequence[float | None] | None = None,
        radius: float | None = None, decimal: str | None = None, frame: int = -1,
        dimensions: int | None = None, encoding: str | None = None,
    ) -> Scene:  # fmt: skip
        """Reads a scene file, a table, a particle file, or a frame of another program's file.

        `gravity`, `restitution`, `friction` and `periodic` replace the file's. `box` adds a box,
        as (lower, upper) or its sides. `radius` stands in for a table's missing column or cell, and
        replaces a frame's sizes. `decimal` is "." or "," where the numbers leave it open. A file
        whose z is 0 throughout is planar, unless `dimensions` is 3. Text may be gzipped, and
        `encoding` names its encoding if that is not Unicode or Windows-1252.
        """
        given = dict(gravity=gravity, restitution=restitution, friction=friction, periodic=periodic)
        given["dimensions"] = dimensions
        settings = {key: value for key, value in given.items() if value is not None}
        return scene_files.load(
            Scene,
            path,
            settings,
            box=box,
            radius=radius,
            decimal=decimal,
            frame=frame,
            encoding=encoding,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the scene file, which is JSON. A failure leaves any old file whole."""
        scene_files.save(self.to_dict(), path)

    # For the other layers

    def _plan(self) -> Plan:
        return self._contents.plan()

    def _disk_id(self, disk: Disk) -> int:
        return self._contents.disk_id(disk)
