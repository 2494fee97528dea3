"""The message that tells the player what the scene holds."""

import math
from collections.abc import Container
from typing import Any

import numpy as np

from liberty.scene.checks import MATERIALS
from liberty.scene.edits.catalog import label_of
from liberty.scene.formats.to_dict import obstacle_entry
from liberty.scene.formulas.programs import programs_of
from liberty.scene.obstacles.angles import Turn, obstacle_turns
from liberty.scene.obstacles.geometry import trace
from liberty.scene.plan import (
    PLACES,
    Box,
    Field,
    FlatGate,
    FormulaField,
    Mesh,
    Obstacle,
    Plan,
    Plane,
    Ring,
    Thermostat,
    pivot_of,
)
from liberty.timeline.timeline import Timeline
from liberty.view import palette, staging
from liberty.view.kinds import kind_colors, kinds_in_order
from liberty.view.marks import MARKS, RAIL
from liberty.view.outlines import core_of
from liberty.view.player.clips.tracks import tracked_sizes
from liberty.view.player.wire import Message
from liberty.view.poses import common_traits, unit
from liberty.view.scales import mass_range
from liberty.view.surfaces.sketches import Sketch, sketches_of
from liberty.view.surfaces.spin_marks import spokes_around

# What an edit can change of a disk.
TRAITS = ("radius", "mass", "inertia", "fixed", *MATERIALS)
BOND_COLUMNS = ("kind", "a", "b", "stiffness", "damping", "breaks_at")
JOINT_FIELDS = ("over", "limits", "most_force")


def version_of(timeline: Timeline, against: Timeline | None) -> int:
    """It rises with each edit of either run."""
    return timeline.version + (against.version if against else 0)


def arguments_of(shape: Obstacle) -> Message:
    """Those that would make it, but for a mesh's arrays, which may be huge."""
    bare = Obstacle(**common_traits(shape)) if isinstance(shape, Mesh) else shape
    arguments = {key: value for key, value in obstacle_entry(0, bare).items() if key != "id"}
    return arguments | (
        {"vertices": shape.vertices.tolist()} if isinstance(shape, FlatGate) else {}
    )


def _obstacle(
    placed: staging.Placed, turns: list[Turn], sketch: Sketch | None, warmth: float
) -> Message:
    """All that is thin comes as the points along it, or in space as the key of its sketch."""
    shape = placed.shape
    message: Message = {"id": placed.id, "since": placed.since, "until": placed.until}
    message |= {"noun": shape.noun, "given": arguments_of(shape)}
    message |= {"shake": shape.shake, "surfaceSpeed": shape.surface_speed}
    message |= palette.stroke_of(shape, warmth)._asdict()
    if turns:
        pivot = sketch.pivot if sketch else pivot_of(shape)
        message |= {"turns": [turn._asdict() for turn in turns], "pivot": pivot}
    if turns and isinstance(shape, Plane) and len(shape.normal) == 3:
        message["spokes"] = spokes_around(shape.normal).tolist()
    if isinstance(shape, Mesh) and shape.noun == "mesh":
        message["triangleCount"] = len(shape.triangles)
    if sketch:
        message["sketch"] = sketch.key
    if sketch and not isinstance(shape, Ring):
        return message | {"kind": "surface"}
    if not isinstance(shape, Plane | Box | Ring):
        return message | {"kind": "line", "points": trace(shape).tolist()}
    own = {name: getattr(shape, name, None) for name in (*PLACES, "radius")}
    message |= {name: value for name, value in own.items() if value is not None}
    normal = {"normal": unit(shape.normal)} if isinstance(shape, Plane) else {}
    return message | normal | {"kind": shape.noun}


def _field(plan: Plan, id: int, field: Field) -> Message:
    def time_of(do: str, usual: float) -> float:
        return next((e.time for e in plan.edits if e.do == do and e.values["id"] == id), usual)

    message: dict[str, Any] = {"noun": field.noun, **vars(field)}
    if isinstance(field, FormulaField):
        force, potential = programs_of(message.pop("formulas"))
        for name, program in (("force", force), ("potential", potential)):
            operations = [(own.code, own.a, own.b, own.number) for own in program.operations]
            message[name] = {"operations": operations, "results": program.results}
    return message | {
        "since": time_of("add_field", -math.inf),
        "until": time_of("remove_field", math.inf),
    }


def _hulls(plan: Plan) -> Message:
    """The different shapes of rigid bodies, and each disk's index among them, or -1."""
    bodies = plan.disks.bodies
    if len(bodies) == 0:
        return {}
    hulls = {hull.corners: hull for hull in plan.disks.hull[bodies]}
    places, index = {corners: place for place, corners in enumerate(hulls)}, np.full(plan.count, -1)
    index[bodies] = [places[hull.corners] for hull in plan.disks.hull[bodies]]
    shapes = [{"corners": h.corners, "reach": h.reach, "core": core_of(h)} for h in hulls.values()]
    return {"hulls": shapes, "hull": index}


def _joints(plan: Plan) -> Message:
    """By id, the bonds that do more than join two centres; and how they are marked."""
    joints = {
        bond: {name: getattr(plan.bonds.joint[bond], name) for name in JOINT_FIELDS}
        for bond in np.flatnonzero(staging.anchored_bonds(plan)).tolist()
    }
    return {"joints": joints, "marks": MARKS, "rail": RAIL} if joints else {}


def _bodies(plan: Plan) -> Message:
    """All that ghosts need. A material that no disk states is left out."""
    traits = {name: getattr(plan.disks, name) for name in TRAITS}
    changes = []
    for edit in plan.edits:
        if edit.do == "set_disk":
            disk, disks = edit.values["disk"], plan.disks_at(edit.time)
            own = {name: getattr(disks, name)[disk] for name in TRAITS}
            changes.append({"since": edit.time, "disk": disk, "traits": own})
    return {
        "dimensions": plan.dimensions,
        "count": plan.count,
        "traits": {
            name: values
            for name, values in traits.items()
            if changes or not np.isnan(values).all() or name not in MATERIALS
        },
        "changes": changes,
        "periodic": plan.settings.periodic,
        **_hulls(plan),
        **({"tracked": tracked} if (tracked := tracked_sizes(plan)) else {}),
    }


def _kinds(plan: Plan) -> Message:
    kinds = kinds_in_order(plan)
    return {"kinds": kinds, "kindColors": kind_colors(len(kinds))} if kinds else {}


def _settings(plan: Plan) -> Message:
    changes = {name: plan.changes_of(name) for name in ("gravity", "restitution", "friction")}
    times = [-np.inf, *(edit.time for edit in plan.edits if edit.do.endswith("_field"))]
    changes["drag"] = [(time, sum(staging.drags_at(plan, time).values())) for time in times]
    return {name: [{"since": t, "value": v} for t, v in own] for name, own in changes.items()}


def describe_scene(
    timeline: Timeline, against: Timeline | None, known: Container[str] = ()
) -> Message:
    """`known` has the keys of the sketches that the player has already."""
    plan = timeline.plan
    paints, warmth = palette.own_paints(plan), palette.warmth_of(plan)
    color_texts, color_index = palette.color_texts(plan)
    turns, sketches = obstacle_turns(plan), sketches_of(plan)
    forced, since, terms = staging.force_changes(plan)
    return {
        "version": version_of(timeline, against),
        **_bodies(plan),
        "ghosts": against and _bodies(against.plan),
        "typicalRadius": staging.typical_radius(plan),
        "massRange": mass_range(plan),
        "canSpin": staging.can_spin(plan),
        "isTable": staging.is_table(plan),
        "solid": palette.solid_disks(plan),
        "paint": paints.index,
        "paints": paints.colors,
        **_kinds(plan),
        "names": plan.disks.names,
        "color": color_index,
        "colors": color_texts,
        "obstacles": [
            _obstacle(placed, turns.get(placed.id, []), sketches.get(placed.id), warmth)
            for placed in staging.placed_obstacles(plan)
        ],
        "sketches": {own.key: own.arrays for own in sketches.values() if own.key not in known},
        "fields": [  # a thermostat has no force and no energy
            _field(plan, id, field)
            for id, field in enumerate(plan.fields)
            if not isinstance(field, Thermostat)
        ],
        "hasOtherFields": not all(map(staging.is_plain_drag, plan.fields)),
        "settings": _settings(plan),
        "forces": {"disk": forced, "since": since, "terms": terms},
        "bonded": staging.is_bonded(plan),
        "sticky": bool(plan.disks.sticky.any()),
        "bonds": {name: getattr(plan.bonds, name) for name in BOND_COLUMNS},
        **_joints(plan),
        "edits": [{"time": edit.time, "label": label_of(edit, plan)} for edit in plan.edits],
        "reversible": timeline.reversible,
    }
