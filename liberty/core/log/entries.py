"""The log of a chapter: notes that say how the state changed, and nothing that can be derived.

A note that starts a segment gives only the new velocity. Its position follows from the segment
before, by the arithmetic of `paths`. An impact between two disks takes three notes.
"""

from liberty.core.compile.decorators import inline
from liberty.core.compile.tables import record
from liberty.core.model.clock import Time, between
from liberty.core.model.paths import cross_seam, fit_curve, restart, start_of
from liberty.core.model.state import ROLLING, TICKED, Paths

NOTE = record(kind="u1", subject="i4", first="f8", second="f8")

# Each kind, with its subject and its two numbers. From HIT to BEND the subject is a disk.
INSTANT = 0  # -, high, low: the time of the notes that follow
HIT = 1  # vx, vy: a new segment, after a lone impact with the next note's disk
STRUCK = 2  # vx, vy: that other disk's
STEP = 3  # vx, vy: a new segment, from a tick
VELOCITY = 4  # vx, vy: a new segment
CROSS = 5  # across_x, across_y: a new segment beyond the seam
MODE = 6  # mode, -: a new segment in another mode
SPIN = 7  # spin, and when rolling the angle's term in t²: amends the new segment
BEND = 8  # x2, y2: amends a new rolling segment
TICK = 9  # -, lead, -: the lead of the steps that follow
IMPACT = 10  # a, normal_x, normal_y
PARTNER = 11  # b, impulse, obstacle: completes the impact before; one of b and obstacle is NONE
BOND_LOAD = 12  # bond, force, energy
BREAK = 13  # bond, a, b


@inline
def apply_note(paths: Paths, now: Time, kind: int, disk: int, first: float, second: float) -> None:
    """Does to a disk what a note from HIT to BEND says."""
    motion = paths.motions[disk]
    if kind <= MODE:
        if kind >= VELOCITY and paths.status[disk].mode == TICKED:
            paths.status[disk].lead -= between(start_of(motion), now)
        restart(paths, disk, now)
    if kind <= VELOCITY:
        motion.vx, motion.vy = first, second
    elif kind == CROSS:
        cross_seam(paths, disk, int(first), int(second))
    elif kind == MODE:
        paths.status[disk].mode, paths.status[disk].lead = int(first), 0.0
        fit_curve(paths, disk)
    elif kind == SPIN:
        paths.turns[disk].spin = first
        if paths.status[disk].mode == ROLLING:
            paths.turns[disk].angle2 = second
    else:
        paths.curves[disk].x2, paths.curves[disk].y2 = first, second
