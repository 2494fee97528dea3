"""Writing the shapes of rigid bodies into a draft."""

import math
from collections.abc import Sequence

import numpy as np

from liberty.core.language import Table, table
from liberty.core.language.tables import table_of
from liberty.core.language.vectors import vector
from liberty.core.maths.geometry import length, perpendicular
from liberty.core.model.records.hulls import CONVEX, CORNER, HULL, PART
from liberty.core.obstacles.shape import Part
from liberty.engine.drafting.draft import Draft
from liberty.scene.plan import Hull, Ids, Point
from liberty.scene.polygons.plates import area_of, perimeter_of

# A capsule counts as at least this share of its reach thick, or a needle would have no size.
THINNEST = 1.0 / 16.0


def part_tables(parts: Sequence[Part], first: int) -> tuple[Table, Table]:
    """Returns rows for `parts` and `corners`, given the row at which those corners will start."""
    counts = [len(part.corners) for part in parts]
    described = table(PART[2], len(parts), corners=counts, first=first + np.cumsum(counts) - counts)
    for field in ("form", "centre", "reach"):
        described[field] = [getattr(part, field) for part in parts]
    rows = [
        (point, normal, length(part.corners[(index + 1) % len(part.corners)][0] - point))
        for part in parts
        for index, (point, normal) in enumerate(part.corners)
    ]
    corners = table(CORNER[2], len(rows))
    corners["point"], corners["normal"], corners["extent"] = zip(*rows, strict=True)
    return described, corners


def _convex_part(outline: Sequence[Point]) -> Part:
    points = [vector(*point) for point in outline]
    ways = [after - point for point, after in zip(points, [*points[1:], points[0]], strict=True)]
    centre = vector(*(math.fsum(axis) / len(points) for axis in zip(*outline, strict=True)))
    normals = [-perpendicular(way / length(way)) for way in ways]
    reach = max(length(point - centre) for point in points)
    return Part(CONVEX, list(zip(points, normals, strict=True)), centre, reach)


def size_of(hull: Hull, rounding: float) -> float:
    """Returns the radius of a disk that is about as thick as the body."""
    thickness = 2.0 * area_of(hull, rounding) / perimeter_of(hull, rounding)
    return max(thickness, THINNEST * hull.reach) if len(hull.corners) == 2 else thickness


def use_levers(draft: Draft) -> None:
    """Turns on what anything with lever arms needs."""
    if len(draft.tables["hulls"]) == 0:
        draft.change("hulls", 1)
    if len(draft.tables["turns"]) < draft.count:
        draft.use("turns")


def describe_hulls(draft: Draft, ids: Ids) -> None:
    """Adds the shapes of those of these disks that are bodies. Equal shapes share their parts."""
    given = draft.plan.disks
    bodies = np.intersect1d(ids, given.bodies) if len(given.bodies) else given.bodies
    if len(bodies) == 0:
        return
    firsts: dict[tuple[tuple[Point, ...], ...], int] = {}
    sizes: dict[tuple[int, float], float] = {}
    parts, rows, known = list[Part](), [], len(draft.tables["parts"])
    for hull, rounding in zip(given.hull[bodies], given.radius[bodies].tolist(), strict=True):
        if hull.parts not in firsts:
            firsts[hull.parts] = known + len(parts)
            parts += map(_convex_part, hull.parts)
        key = firsts[hull.parts], rounding
        sizes[key] = sizes.get(key) or size_of(hull, rounding)
        rows.append(dict(first=key[0], parts=len(hull.parts), rounding=rounding, size=sizes[key]))
    draft.change("hulls", int(bodies.max()) + 1)[bodies] = table_of(HULL, rows)
    added = part_tables(parts, len(draft.tables["corners"]))
    for name, values in zip(("parts", "corners"), added, strict=True):
        first = len(draft.tables[name])
        draft.change(name, first + len(values))[first:] = values
