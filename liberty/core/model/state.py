"""The tables that hold a run's state. The motion depends on nothing else.

`STATE` drives allocation, checkpoints and files. A table with no rows is a feature not in use.
"""

from typing import NamedTuple

import numpy as np

from liberty.core.compile.tables import Table, record

# Raised by any change that moves a fingerprint.
PHYSICS_REVISION = 1

# A disk's mode.
ABSENT = 0
FREE = 1  # on its exact path under the applied forces
TICKED = 2  # in lasting contact or bonded: straight from tick to tick
ASLEEP = 3  # its island is at rest, or drifts as one with no force on it
ROLLING = 4  # alone on a straight obstacle, sliding or rolling, on an exact path
FIXED = 5

SETTINGS = record(
    gravity_x="f8",
    gravity_y="f8",
    period_x="f8",  # 0 along an axis that does not wrap
    period_y="f8",
    restitution="f8",
    friction="f8",
    max_overlap="f8",
    max_tick="f8",
    length="f8",  # the smallest radius above 0, or a stand-in for it
    cramped="f8",  # impacts after less travel than this count as rattling
    rattle_limit="i8",
    degree="i8",  # the highest power of t in any path or angle
    plain="i8",  # whether all disks are smooth, not sticky, and of the scene's restitution
)

CLOCK = record(
    now_high="f8",
    now_low="f8",
    impacts="i8",
    segments="i8",
    rattle="i8",  # rises with cramped impacts, falls with others
    edits="i8",  # how many of the plan's edits have been applied
    free_link="i8",  # the first unused row of `links`
    links_used="i8",  # rows from here on have never been used
)

# The present segment's terms in 1 and t, with all else that an impact reads: one cache line.
MOTION = record(
    x="f8",
    y="f8",
    vx="f8",
    vy="f8",
    start_high="f8",
    start_low="f8",
    radius="f8",
    inverse_mass="f8",  # 0 if fixed
)

# Its terms in t² to t⁵.
CURVE = record(x2="f8", y2="f8", x3="f8", y3="f8", x4="f8", y4="f8", x5="f8", y5="f8")

TURN = record(angle="f8", spin="f8", angle2="f8", angle3="f8", angle4="f8", angle5="f8")

# How often the disk has crossed each seam.
WRAP = record(x="i4", y="i4")

STATUS = record(
    mode="i1",
    lead="f8",  # from a ticked segment's start to the time up to which it has had its forces
)

BODY = record(
    mass="f8",
    inverse_inertia="f8",  # 0 if it cannot be turned
    restitution="f8",  # NaN where not stated
    friction="f8",
    sticky="f8",
)

# Force over mass and torque over inertia, by powers of (t - since); torque counts from `born`.
DRIVE = record(
    since="f8",
    born="f8",
    x0="f8",
    x1="f8",
    x2="f8",
    x3="f8",
    y0="f8",
    y1="f8",
    y2="f8",
    y3="f8",
    angle0="f8",
    angle1="f8",
    angle2="f8",
    angle3="f8",
)

# What each of the scene's bonds carries. The force is NaN while it is absent.
LOAD = record(force="f8", energy="f8")

# A piece's shape. A box is four planes, and a wall has a piece in each periodic image.
GONE = 0
PLANE = 1  # through (x, y) at time `since`; the unit vector (ux, uy) points to the disks
WALL = 2  # from (x, y) to (end_x, end_y), which is `extent` along the unit vector (ux, uy)
RING = 3  # about (x, y), of radius `extent`

PIECE = record(
    x="f8",
    y="f8",
    ux="f8",
    uy="f8",
    extent="f8",
    end_x="f8",
    end_y="f8",
    vx="f8",
    vy="f8",
    since="f8",
    restitution="f8",
    friction="f8",
    obstacle="i4",
    form="i4",
)

# A link's kind. Bonds come first, in the order of the scene's `BondKind`.
LINEAR = 0
INVERSE = 1
ROD = 2
ROPE = 3
GHOST = 4  # overlapping neighbours in one solid, which pass through each other
CONTACT = 5

# A lasting contact or a bond. Each movable end keeps its links in a chain.
LINK = record(
    a="i4",
    b="i4",  # a disk, or NONE
    piece="i4",  # or NONE
    kind="i4",
    next_a="i4",
    next_b="i4",
    turns_x="i4",  # periods to add to b's unwrapped position to bring it beside a's
    turns_y="i4",
    length="f8",  # of a bond; for a contact, the gap (below 0 if it came deep) that counts as 0
    force="f8",  # pushing the ends apart, at the last tick
    friction_force="f8",
    kick="f8",  # the time for which those forces acted
    idle="f8",  # for how long it has carried nothing
    friction="f8",
    stiffness="f8",
    damping="f8",
    breaks_at="f8",
    bond="i8",  # the scene's id, or NONE
)

# A disk's share of its island's state.
REST = record(
    due_high="f8",  # its next tick, or the end of its present way of rolling
    due_low="f8",
    push_x="f8",  # the part of its velocity that only removes overlap
    push_y="f8",
    ticked_high="f8",  # its last tick
    ticked_low="f8",
    natural_tick="f8",  # from the forces or speeds, whatever `max_tick` is
    calm_tick="f8",  # the longest that gives few guard events; 0 before the first tick
    fine_tick="f8",  # the longest that follows bonds and rings closely
    tick="f8",  # the length of its last tick
    pose_x="f8",  # where it has stayed, and for how long
    pose_y="f8",
    pose_angle="f8",
    still="f8",
    first_link="i4",
    bonds="i4",
    rows="i4",  # the island's size at its last tick
    piece="i4",  # what it rolls on
    leader="i4",  # the disk that counts the island's guard events
    guards="i4",
    calm="i2",  # ticks in a row with few guard events
    coarse="i2",  # ticks in a row at which `fine_tick` could have been twice as long
    wakes="i4",  # whether it holds an event for `due`; at least one disk of each island does
)

STATE: dict[str, np.dtype] = {
    "settings": SETTINGS,
    "clock": CLOCK,
    "motions": MOTION,
    "curves": CURVE,
    "turns": TURN,
    "wraps": WRAP,
    "status": STATUS,
    "bodies": BODY,
    "drives": DRIVE,
    "loads": LOAD,
    "pieces": PIECE,
    "links": LINK,
    "rests": REST,
}

State = dict[str, Table]


class Paths(NamedTuple):
    """The part of the state that gives every disk's present segment."""

    settings: Table
    motions: Table
    curves: Table
    turns: Table
    wraps: Table
    status: Table
    drives: Table


def paths_of(state: State) -> Paths:
    return Paths._make(map(state.__getitem__, Paths._fields))


def changing_tables(state: State) -> tuple[str, ...]:
    """The tables that running can change. Only edits change the others."""
    names = ("clock", "motions", "turns", "wraps")
    if len(state["rests"]):
        return (*names, "curves", "status", "loads", "links", "rests")
    return (*names, "curves") if state["settings"]["degree"][0] > 2 else names
