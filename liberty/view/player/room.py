"""Whether there is room for disks where a gesture would put them."""

import numpy as np

from liberty.errors import SceneError
from liberty.scene.obstacles.geometry import trace
from liberty.scene.plan import Box, Floats, Gate, Ids, Obstacle, Plane, Ring
from liberty.scene.shapes import norm
from liberty.timeline import queries
from liberty.timeline.timeline import Timeline
from liberty.view.readings import bonds_at, obstacles_at
from liberty.view.staging import nearest_image

# A disk may sink in by this share of its radius, which is more than one at rest in a pile does.
GIVE = 0.02


def _distance(shape: Obstacle, place: Floats) -> float:
    """From its surface; negative outside a container."""
    if isinstance(shape, Plane):
        return float((place - shape.point) @ shape.normal)
    if isinstance(shape, Box):
        return float(np.minimum(place - shape.lower, shape.upper - place).min())
    if isinstance(shape, Ring):
        return shape.radius - float(np.linalg.norm(place - shape.center))
    points = trace(shape)
    sides, offsets = np.diff(points, axis=0), place - points[:-1]
    shares = np.clip((offsets * sides).sum(axis=1) / (sides * sides).sum(axis=1), 0, 1)
    return float(norm(offsets - shares[:, None] * sides).min())


def require_room(timeline: Timeline, time: float, ids: Ids, places: Floats, radii: Floats) -> None:
    """A disk must be clear of what can't give way, and no disk may cover another's centre.

    The engine itself refuses a centre that lies outside a container, or on that of another disk.
    """
    plan, disks = timeline.plan, timeline.plan.disks_at(time)
    others = queries.positions(timeline, np.array([time]))[0]
    bonds = bonds_at(timeline, time)
    bonds = bonds[np.isin(bonds["a"], ids) | np.isin(bonds["b"], ids)]
    others[[*ids[ids < plan.count], *bonds["a"], *bonds["b"]]] = np.nan
    shapes = [s for s in obstacles_at(timeline, time) if not (isinstance(s, Gate) or s.passes)]
    for disk, place, radius in zip(ids.tolist(), places, radii.tolist(), strict=True):
        problem = f"there is no room there for a disk of radius {radius:.4g}"
        is_fixed = disk < plan.count and disks.fixed[disk]
        for shape in () if is_fixed else shapes:
            if 0 <= _distance(shape, place) < (1 - GIVE) * radius:
                raise SceneError(f"{problem}, since it would cut into the {shape.noun}")
        distances = norm(nearest_image(plan, others - place))
        is_hard = (disks.fixed != is_fixed) & (disks.radius > 0)
        least = np.where(
            is_hard, disks.radius + (1 - GIVE) * radius, np.maximum(radius, disks.radius)
        )
        in_the_way = (
            (distances > 0)
            & (distances < least)
            & ~(disks.fixed & (is_fixed | (disks.radius == 0)))
        )
        if in_the_way.any():
            raise SceneError(
                f"{problem}, since {plan.label(int(in_the_way.argmax()))} is in the way"
            )
