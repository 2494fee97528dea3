"""The messages that tell the player how to start, what the scene holds, and how the run stands."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from liberty.core.compile.background import compiler
from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.editor import label_of
from liberty.scene.obstacles.geometry import trace
from liberty.scene.plan import BondKind, Box, Floats, Plan, Plane, Ring
from liberty.scene.shapes import norm
from liberty.timeline.timeline import Timeline
from liberty.view import palette, space, staging
from liberty.view.look import Look, one_of, option, playback_rate
from liberty.view.player.wire import Message
from liberty.view.readings import SHORT_OF_A_STALL, Activity, accelerations_at, obstacles_at

PALETTE = {
    "themes": palette.THEMES,
    "speed": palette.SPEED,
    "mass": palette.MASS,
    "values": palette.VALUES,
    "compression": palette.COMPRESSION,
    "tension": palette.TENSION,
}

# Points of the impact count that a status carries: about one for each bar of the timeline.
ACTIVITY_KNOTS = 400
CHARTS = ("energy", "position", "speed", "distance")


def choose_charts(options: Mapping[str, Any], look: Look) -> list[str]:
    given = option(options, "charts", ["distance"] if look.against else [])
    names = [
        one_of(name, "charts", CHARTS) for name in (given if checks.is_many(given) else [given])
    ]
    if "distance" in names and not look.against:
        raise SceneError('the chart "distance" needs another run: give against=')
    return names


def describe_setup(
    timeline: Timeline, look: Look, options: Mapping[str, Any], time: float, preview: Floats
) -> Message:
    """`preview` holds the states at `time` and at some times after it."""
    plan = timeline.plan
    bounds = look.bounds or staging.frame_scene(plan, obstacles_at(timeline, time), preview)
    scales = staging.choose_scales(plan, bounds, accelerations_at(timeline, time), preview[0])
    masses = plan.disks.mass[~plan.disks.fixed]
    return {
        "look": {**vars(look), "against": None, "values": look.values and look.values._asdict()},
        "charts": choose_charts(options, look),
        "palette": PALETTE,
        "bounds": bounds,
        "upright": space.upright(plan).tolist() if plan.dimensions == 3 else None,
        "time": time,
        "rate": playback_rate(options, scales.rate),
        "title": str(option(options, "title", "Liberty")),
        "scales": {
            "speed": scales.speed,
            "acceleration": scales.acceleration,
            "arrow": scales.arrow,
            "leastForce": scales.least_force,
            "topSpeed": staging.top_speed(plan, preview),
            "radius": staging.typical_radius(plan)
            or (bounds[-1] - bounds[plan.dimensions - 1]) / 25,
            "mass": np.median(masses) if len(masses) else 1.0,
        },
    }


def _describe_obstacle(placed: staging.Placed, warmth: float) -> Message:
    """All that is thin comes as the points along it."""
    shape = placed.shape
    message: Message = {"id": placed.id, "since": placed.since, "until": placed.until}
    message |= {"shake": shape.shake, "surfaceSpeed": shape.surface_speed}
    message |= palette.stroke_of(shape, warmth)._asdict()
    if not isinstance(shape, Plane | Box | Ring):
        return message | {"kind": "line", "points": trace(shape).tolist()}
    own = {name: getattr(shape, name, None) for name in (*staging.PLACES, "radius")}
    message |= {name: value for name, value in own.items() if value is not None}
    normal = {"normal": staging.unit(shape.normal)} if isinstance(shape, Plane) else {}
    return message | normal | {"kind": shape.noun}


def version_of(timeline: Timeline, against: Timeline | None) -> int:
    """It rises with each edit of either run."""
    return timeline.version + (against.version if against else 0)


def _describe_bodies(plan: Plan) -> Message:
    """All that ghosts need."""
    return {
        "dimensions": plan.dimensions,
        "count": plan.count,
        "radius": plan.disks.radius,
        "fixed": plan.disks.fixed,
        "periodic": plan.settings.periodic,
    }


def _describe_settings(plan: Plan) -> Message:
    changes = {name: plan.changes_of(name) for name in ("gravity", "restitution", "friction")}
    times = [-np.inf, *(edit.time for edit in plan.edits if edit.do.endswith("_field"))]
    changes["drag"] = [(time, sum(staging.drags_at(plan, time).values())) for time in times]
    return {name: [{"since": t, "value": v} for t, v in own] for name, own in changes.items()}


def _has_plain_energy(plan: Plan) -> bool:
    """Whether the browser can work it out from a frame in which no disk is ticked."""
    has_gravity = any(any(gravity) for _, gravity in plan.changes_of("gravity"))
    return not (
        plan.fields
        or (plan.bonds.kind < BondKind.ROD).any()
        or any(getattr(obstacle, "mass", None) for obstacle in plan.obstacles)
        or (has_gravity and any(plan.settings.periodic))
        or (plan.dimensions == 3 and staging.can_spin(plan))
    )


def describe_scene(timeline: Timeline, against: Timeline | None) -> Message:
    plan = timeline.plan
    disks, bonds = plan.disks, plan.bonds
    paints, warmth = palette.own_paints(plan), palette.warmth_of(plan)
    color_texts, color_index = palette.color_texts(plan)
    forced, since, terms = staging.force_changes(plan)
    apart = norm(disks.position[bonds.a] - disks.position[bonds.b])
    return {
        "version": version_of(timeline, against),
        **_describe_bodies(plan),
        "ghosts": against and _describe_bodies(against.plan),
        "typicalRadius": staging.typical_radius(plan),
        "mass": disks.mass,
        "massRange": staging.mass_range(plan),
        "inertia": disks.inertia,
        "hasPlainEnergy": _has_plain_energy(plan),
        "solid": palette.solid_disks(plan),
        "paint": paints.index,
        "paints": paints.colors,
        "names": disks.names,
        "color": color_index,
        "colors": color_texts,
        "obstacles": [
            _describe_obstacle(placed, warmth) for placed in staging.placed_obstacles(plan)
        ],
        "hasOtherFields": not all(map(staging.is_plain_drag, plan.fields)),
        "settings": _describe_settings(plan),
        "forces": {"disk": forced, "since": since, "terms": terms},
        "bonded": staging.is_bonded(plan),
        "loaded": staging.is_loaded(plan),
        "breakable": bool(np.isfinite(bonds.breaks_at).any()),
        "bonds": {
            "kind": bonds.kind,
            "breaksAt": bonds.breaks_at,
            "length": np.where(np.isnan(bonds.length) & bonds.initial, apart, bonds.length),
        },
        "edits": [{"time": edit.time, "label": label_of(edit, plan)} for edit in plan.edits],
        "reversible": timeline.reversible,
    }


def _past_failure(timeline: Timeline) -> Message | None:
    """The stall met before time 0, if any, with the earliest time that can be shown."""
    if timeline.backward and timeline.backward.failure:
        (time, _), error = timeline.backward.failure
        return {"time": -time * SHORT_OF_A_STALL**2, "message": str(error)}
    return None


def _edited_until(timeline: Timeline) -> float:
    """An edit sets the frontier back to a checkpoint, but what lies between may still be held."""
    oldest, newest = timeline.window
    return newest if oldest < newest else 0.0


def describe_status(timeline: Timeline) -> Message:
    stats, failure = timeline.stats, timeline.failure
    activity = Activity(timeline)
    count = len(activity.times)
    knots = np.linspace(0, count - 1, min(count, ACTIVITY_KNOTS)).round().astype(np.int64)
    return {
        "frontier": max(timeline.frontier, _edited_until(timeline)),
        "window": timeline.window,
        "failure": failure and {"time": failure[0], "message": str(failure[1])},
        "pastFailure": _past_failure(timeline),
        "memory": timeline.memory,
        "lookahead": timeline.lookahead,
        "impacts": stats.impacts,
        "segments": stats.segments,
        "bytes": stats.bytes,
        "speed": stats.speed,
        "compiling": compiler.is_busy,
        "activity": {"times": activity.times[knots], "impacts": activity.impacts[knots]},
    }
