"""Builders: whole bodies of disks and bonds in one call."""

from __future__ import annotations  # so that `help` shows short signatures

import inspect
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from liberty.errors import SceneError
from liberty.scene import checks, shapes
from liberty.scene.adding import Adding
from liberty.scene.checks import POSITIVE, SIZE
from liberty.scene.fields import AddingFields
from liberty.scene.obstacles import geometry
from liberty.scene.obstacles.adding import AddingObstacles
from liberty.scene.plan import Ids
from liberty.scene.turning import turned

ANCHORS = {None: [], "start": [0], "end": [-1], "both": [0, -1]}
DISK_KEYWORDS = inspect.signature(Adding.add_disks).parameters.keys() - {
    "self",
    "positions",
    "velocities",
    "radius",
}


class Body(NamedTuple):
    """The ids of what a builder made."""

    disks: Ids
    bonds: Ids


def _atom_size(radius: Any, spacing: Any) -> tuple[float, float]:
    if spacing is None:
        radius = checks.number(radius, "radius", POSITIVE)
        return radius, shapes.SPACING * radius
    return checks.number(radius, "radius", SIZE), checks.number(spacing, "spacing", POSITIVE)


class Building(AddingFields, AddingObstacles):
    """Every builder bonds with rods, or with springs if it is given a `stiffness`.

    `damping`, `law` and `breaks_at` go to each bond. `angle`, `spin` and `torque` act on the body
    as a whole. `velocity` and all other keywords, such as `mass` and `color`, hold for each disk.
    """

    def add_chain(
        self, start: ArrayLike, end: ArrayLike, count: int | None = None, *, radius: float,
        anchor: str | None = None, stiffness: float | None = None, **options: Any,
    ) -> Body:  # fmt: skip
        """Adds a line of `count` disks with centres from `start` to `end`, each bonded to the next.

        By default there are enough to leave no gap. `anchor` fixes the "start", the "end" or
        "both". The bonds are rods, or springs of `stiffness`. `options` are `damping`, `law`,
        `breaks_at`, `velocity` and the keywords of `add_disks`. Of those, `angle`, `spin` and
        `torque` turn the whole body about its centre of mass, or its anchor.
        """
        with checks.naming("add_chain"):
            shape = shapes.chain(
                checks.vector(start, "start", self._dimensions),
                checks.vector(end, "end", self._dimensions),
                None if count is None else checks.whole(count, "count", 2, shapes.MOST_ATOMS),
                checks.number(radius, "radius", SIZE),
            )
            if not isinstance(anchor, str | None) or anchor not in ANCHORS:
                raise SceneError(
                    f'anchor must be None, "start", "end" or "both", got {checks.show(anchor)}'
                )
            if anchor is not None:
                if "fixed" in options:
                    raise SceneError("give anchor or fixed, not both")
                options["fixed"] = np.zeros(len(shape.positions), bool)
                options["fixed"][ANCHORS[anchor]] = True
        return self._add_body("add_chain", shape, stiffness, **options)

    def add_block(
        self, lower: ArrayLike, upper: ArrayLike, *, radius: float, spacing: float | None = None,
        stiffness: float | None = None, **options: Any,
    ) -> Body:  # fmt: skip
        """Fills a rectangle or a cuboid with a cross-braced grid, row by row from `lower`.

        They are at most `spacing` apart; the default, 1.4 radii, leaves no gap. The other
        arguments are those of `add_chain`.
        """
        with checks.naming("add_block"):
            corners = geometry.corners(lower, upper, self._dimensions)
            shape = shapes.block(*corners, *_atom_size(radius, spacing))
        return self._add_body("add_block", shape, stiffness, **options)

    def add_polygon(
        self, vertices: ArrayLike, *, radius: float, spacing: float | None = None,
        stiffness: float | None = None, **options: Any,
    ) -> Body:  # fmt: skip
        """Fills a polygon, convex or not, with triangulated disks. See `add_block`."""
        with checks.naming("add_polygon"):
            checks.require_plane(self._dimensions, "use add_block")
            corners = checks.obey(checks.points(vertices, "vertices", 2), "vertices")
            shape = shapes.polygon(corners, *_atom_size(radius, spacing))
        return self._add_body("add_polygon", shape, stiffness, **options)

    def add_ragdoll(
        self, position: ArrayLike, *, height: float = 1.8, stiffness: float | None = None,
        **options: Any,
    ) -> Body:  # fmt: skip
        """Adds a jointed figure that stands on `position`. Its first disk is the head.

        The other arguments are those of `add_chain`.
        """
        with checks.naming("add_ragdoll"):
            checks.require_plane(self._dimensions, "use add_block and add_chain")
            feet = checks.vector(position, "position", 2)
            shape = shapes.ragdoll(feet, checks.number(height, "height", POSITIVE))
        return self._add_body("add_ragdoll", shape, stiffness, **options)

    def _add_body(
        self, builder: str, shape: shapes.Shape, stiffness: float | None, /, *,
        damping: float = 0.0, law: str = "linear", breaks_at: float | None = None,
        velocity: ArrayLike | None = None, **options: Any,
    ) -> Body:  # fmt: skip
        if stiffness is None and (np.any(damping) or law != "linear"):
            raise SceneError("damping and law belong to springs; give a stiffness too")
        for name in options.keys() - DISK_KEYWORDS:
            hint = checks.suggestion(name, [*DISK_KEYWORDS, "damping", "breaks_at", "velocity"])
            raise TypeError(f"{builder}() got an unexpected keyword argument {name!r}{hint}")
        with checks.naming(builder):
            given, torque = turned(shape.positions, {"velocities": velocity, **options})
        with self._call():
            disks = self.add_disks(**given, radius=shape.radius)
            a, b = disks[shape.links].T
            each: dict[str, Any] = {"breaks_at": breaks_at, "torque": torque / max(len(a), 1)}
            if stiffness is None:
                return Body(disks, self.add_rods(a, b, **each))
            bonds = self.add_springs(a, b, stiffness=stiffness, damping=damping, law=law, **each)
            return Body(disks, bonds)
