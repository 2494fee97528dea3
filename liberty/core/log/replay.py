"""Reading a chapter: playing its notes onto a copy of its checkpoint."""

from typing import NamedTuple

import numpy as np

from liberty.core.compile.decorators import entry, inline, prefetch, unsigned, wide
from liberty.core.compile.f64x2 import parts, set_twins, twins
from liberty.core.compile.simd import bits
from liberty.core.compile.tables import NONE, Record, Table, record
from liberty.core.log.entries import (
    BEND,
    BOND_LOAD,
    BREAK,
    HIT,
    IMPACT,
    INSTANT,
    STEP,
    TICK,
    apply_note,
)
from liberty.core.model.clock import Time, after, between, is_before, rounded_down, rounded_up
from liberty.core.model.events import MAX_ID
from liberty.core.model.paths import angle_at, path_at, start_of, state_at
from liberty.core.model.state import ABSENT, FIXED, TICKED, Paths

CURSOR = record(note="i8", high="f8", low="f8", lead="f8")

IMPACT_ROW = np.dtype(
    [
        ("time", "f8"),
        ("a", "i8"),
        ("b", "i8"),
        ("obstacle", "i8"),
        ("point", "f8", 2),
        ("normal", "f8", 2),
        ("impulse", "f8"),
    ]
)

# What `read_states` writes for each time. The first three have a row for each disk.
POSITIONS, VELOCITIES, EVERYTHING = 0, 1, 2
TOTALS = 3  # one row: energy, momentum_x, momentum_y
BOND_FORCES = 4  # a row for each bond

# While playing lone impacts, the disks of so many notes later are fetched.
NOTES_AHEAD = 36


class Reading(NamedTuple):
    paths: Paths
    bodies: Table
    loads: Table
    notes: Table
    cursor: Table


@inline
def _is_due(reading: Reading, index: int, limit: Time) -> bool:
    if index == len(reading.notes):
        return False
    note = reading.notes[unsigned(index)]
    return note.kind != INSTANT or not is_before(limit, (note.first, note.second))


@inline
def _play(reading: Reading, note: Record, now: Time) -> Time:
    """Plays one note, and returns the time after it."""
    if note.kind == INSTANT:
        return note.first, note.second
    if note.kind <= BEND:
        apply_note(reading.paths, now, note.kind, note.subject, note.first, note.second)
        if note.kind == STEP:
            reading.paths.status[note.subject].lead = reading.cursor[0].lead
    elif note.kind == TICK:
        reading.cursor[0].lead = note.first
    elif note.kind == BOND_LOAD:
        reading.loads[note.subject].force = note.first
        reading.loads[note.subject].energy = note.second
    elif note.kind == BREAK and note.subject != NONE:
        reading.loads[note.subject].force, reading.loads[note.subject].energy = np.nan, 0.0
    return now


@inline
def _is_bare(paths: Paths) -> bool:
    return len(paths.curves) == 0 and len(paths.turns) == 0


@inline
def _play_bare_impacts(reading: Reading, index: int, limit: Time) -> int:
    """Plays lone impacts between straight paths, as `_play` would but several times faster."""
    notes, motions = reading.notes, reading.paths.motions
    end = len(notes) - NOTES_AHEAD - 2
    while index < end and notes[unsigned(index + 1)].kind == HIT:
        instant = notes[unsigned(index)]
        now = twins(instant, "first")
        if instant.kind != INSTANT or not instant.first < limit[0]:
            break
        prefetch(notes, index + 4 * NOTES_AHEAD)
        for side in (1, 2):
            prefetch(motions, notes[unsigned(index + side + NOTES_AHEAD)].subject)
            note = notes[unsigned(index + side)]
            motion = motions[unsigned(note.subject)]
            high, low = parts(now - twins(motion, "start_high"))
            set_twins(motion, "x", twins(motion, "x") + (high + low) * twins(motion, "vx"))
            set_twins(motion, "vx", twins(note, "first"))
            set_twins(motion, "start_high", now)
        index += 3
    return index


@entry
def play_until(reading: Reading, limit: Time) -> None:
    """Plays all notes up to and at `limit`."""
    cursor, is_bare = reading.cursor[0], _is_bare(reading.paths)
    index, now = cursor.note, (cursor.high, cursor.low)
    while _is_due(reading, index, limit):
        played = _play_bare_impacts(reading, index, limit) if is_bare else index
        if played > index:
            index, now = played, (reading.notes[played - 3].first, reading.notes[played - 3].second)
        else:
            now = _play(reading, reading.notes[unsigned(index)], now)
            index += 1
    cursor.note, cursor.high, cursor.low = index, now[0], now[1]


@inline
def wrapped(coordinate: float, period: float) -> float:
    """A coordinate that may lie just beyond a seam, brought into 0 <= coordinate < period."""
    if period > 0.0 and not 0.0 <= coordinate < period:
        coordinate += period if coordinate < 0.0 else -period
        return coordinate if coordinate < period else 0.0
    return coordinate


@inline
def _placed(paths: Paths, disk: int, x: float, y: float, unwrapped: bool) -> tuple[float, float]:
    if len(paths.wraps) == 0:
        return x, y
    settings, wrap = paths.settings[0], paths.wraps[disk]
    if unwrapped:
        return x + wrap.x * settings.period_x, y + wrap.y * settings.period_y
    return wrapped(x, settings.period_x), wrapped(y, settings.period_y)


@inline
def _write_bare_positions(paths: Paths, time: Time, out: Table) -> None:
    """What `_write_disks` does for the positions of all disks on straight paths, but faster."""
    settings = paths.settings[0]
    period_x, period_y = settings.period_x, settings.period_y
    periods, is_open = twins(settings, "period_x"), len(paths.wraps) == 0
    for disk in range(len(out)):
        motion, row = paths.motions[disk], out[disk]
        place = twins(motion, "x") + between(start_of(motion), time) * twins(motion, "vx")
        row[0], row[1] = parts(place)
        if paths.status[disk].mode == ABSENT:
            row[0] = row[1] = np.nan
        elif not (is_open or bits((place >= 0.0) & (place < periods)) == 0b11):
            row[0], row[1] = wrapped(row[0], period_x), wrapped(row[1], period_y)


@inline
def _write_disks(
    paths: Paths, time: Time, disks: Table, what: int, unwrapped: bool, out: Table
) -> None:
    is_whole = len(disks) == 0 and len(out) == len(paths.motions)
    if is_whole and what == POSITIONS and not unwrapped and len(paths.curves) == 0:
        _write_bare_positions(paths, time, out)
        return
    for row in range(len(out)):
        disk = (disks[row] if len(disks) else row) & MAX_ID
        if disk >= len(paths.motions) or paths.status[disk].mode == ABSENT:
            for column in range(out.shape[1]):
                out[row, column] = np.nan
            continue
        x, y, vx, vy = state_at(paths, disk, time)
        if what == VELOCITIES:
            out[row, 0], out[row, 1] = vx, vy
            continue
        out[row, 0], out[row, 1] = _placed(paths, disk, x, y, unwrapped)
        if what == EVERYTHING:
            angle = angle_at(paths, disk, time)
            out[row, 2], out[row, 3], out[row, 4], out[row, 5] = angle[0], vx, vy, angle[1]


@inline
def _write_totals(reading: Reading, time: Time, out: Table) -> None:
    paths, settings = reading.paths, reading.paths.settings[0]
    energy, momentum_x, momentum_y = (0.0, 0.0), (0.0, 0.0), (0.0, 0.0)
    for disk in range(len(paths.motions)):
        body, status = reading.bodies[disk], paths.status[disk]
        if status.mode == ABSENT or status.mode == FIXED:
            continue
        # A ticked disk's velocity belongs to the middle of its tick, so its height is taken there.
        when = after(start_of(paths.motions[disk]), status.lead) if status.mode == TICKED else time
        x, y, vx, vy = state_at(paths, disk, when)
        x, y = _placed(paths, disk, x, y, True)
        own = body.mass * (
            0.5 * (vx * vx + vy * vy) - settings.gravity_x * x - settings.gravity_y * y
        )
        if body.inverse_inertia > 0.0:
            spin = angle_at(paths, disk, time)[1]
            own += 0.5 * spin * spin / body.inverse_inertia
        energy = _add(energy, own)
        momentum_x, momentum_y = _add(momentum_x, body.mass * vx), _add(momentum_y, body.mass * vy)
    for load in reading.loads:
        energy = _add(energy, load.energy)
    out[0, 0] = energy[0] + energy[1]
    out[0, 1], out[0, 2] = momentum_x[0] + momentum_x[1], momentum_y[0] + momentum_y[1]


@inline
def _add(total: tuple[float, float], term: float) -> tuple[float, float]:
    """A sum with the roundings that it has lost so far."""
    rough = total[0] + term
    share = rough - total[0]
    return rough, total[1] + ((total[0] - (rough - share)) + (term - share))


@entry
def read_states(
    reading: Reading,
    times: Table,
    low: float,
    rows: Table,
    disks: Table,
    what: int,
    unwrapped: bool,
    out: Table,
) -> None:
    """Writes into out[rows[k]] the state at times[k], which ascend, after events to (that, low).

    If `disks` is empty, each row of a frame is for the disk of that id.
    """
    for index in range(len(times)):
        if _is_due(reading, reading.cursor[0].note, (times[index], low)):
            play_until(reading, (times[index], low))
        time, frame = (times[index], 0.0), out[rows[index]]
        if what == TOTALS:
            _write_totals(reading, time, frame)
        elif what == BOND_FORCES:
            for bond in range(len(frame)):
                frame[bond, 0] = reading.loads[bond].force if bond < len(reading.loads) else np.nan
        else:
            _write_disks(reading.paths, time, disks, what, unwrapped, frame)


@inline
def _nearest(apart: float, period: float) -> float:
    return apart - period * (int(apart > 0.5 * period) - int(apart < -0.5 * period))


@inline
def _lone_impact(reading: Reading, index: int, now: Time, row: Record) -> None:
    """Derives the normal and the impulse from the two notes at `index`, before they are played."""
    paths, settings = reading.paths, reading.paths.settings[0]
    hit, struck = reading.notes[index], reading.notes[index + 1]
    a, b = state_at(paths, hit.subject, now), state_at(paths, struck.subject, now)
    dx, dy = _nearest(b[0] - a[0], settings.period_x), _nearest(b[1] - a[1], settings.period_y)
    distance = np.sqrt(dx * dx + dy * dy)
    nx, ny = dx / distance, dy / distance
    row.b, row.obstacle, row.normal[0], row.normal[1] = struck.subject, NONE, nx, ny
    # The lighter disk's velocity keeps more digits of the change.
    mass_a, mass_b = reading.bodies[hit.subject].mass, reading.bodies[struck.subject].mass
    of_a = mass_a * ((a[2] - hit.first) * nx + (a[3] - hit.second) * ny)
    of_b = mass_b * ((struck.first - b[2]) * nx + (struck.second - b[3]) * ny)
    row.impulse = abs(of_a if mass_a <= mass_b else of_b)


@entry
def read_impacts(reading: Reading, limit: Time, backward: bool, out: Table) -> int:
    """Plays on to `limit`, or until `out` is full, and returns how many impacts it wrote there."""
    paths, cursor, count = reading.paths, reading.cursor[0], 0
    settings, index, now = paths.settings[0], cursor.note, (cursor.high, cursor.low)
    while count < len(out) and _is_due(reading, index, limit):
        note = reading.notes[index]
        if note.kind == HIT or note.kind == IMPACT:
            row = out[count]
            row.time, row.a = -rounded_down(now) if backward else rounded_up(now), note.subject
            if note.kind == HIT:
                _lone_impact(reading, index, now, row)
            else:
                partner = reading.notes[index + 1]
                row.b, row.impulse, row.obstacle = partner.subject, partner.first, partner.second
                row.normal[0], row.normal[1] = note.first, note.second
            x, y, _, _ = state_at(paths, note.subject, now)
            radius = paths.motions[note.subject].radius
            row.point[0] = wrapped(x + radius * row.normal[0], settings.period_x)
            row.point[1] = wrapped(y + radius * row.normal[1], settings.period_y)
            count += 1
        now = _play(reading, note, now)
        index += 1
    cursor.note, cursor.high, cursor.low = index, now[0], now[1]
    return count


SEGMENT_ROW = record(disk="i8", mode="i8", high="f8", low="f8")


@inline
def _write_segment(paths: Paths, disk: int, row: Record, coefficients: Table) -> None:
    start = start_of(paths.motions[disk])
    row.disk, row.mode, row.high, row.low = disk, paths.status[disk].mode, start[0], start[1]
    (x, y), angle = path_at(paths, disk, start), angle_at(paths, disk, start)
    for power in range(len(coefficients)):
        coefficients[power, 0], coefficients[power, 1] = x[power], y[power]
        coefficients[power, 2] = angle[power]


@entry
def read_segments(reading: Reading, limit: Time, latest: Table, rows: Table, terms: Table) -> int:
    """Writes the present segments and those that start up to `limit`, and returns their number.

    latest[disk] is NONE for the disks that are left out.
    """
    paths, cursor, count = reading.paths, reading.cursor[0], 0
    index, now = cursor.note, (cursor.high, cursor.low)
    for disk in range(len(paths.motions)):
        if latest[disk] != NONE:
            _write_segment(paths, disk, rows[count], terms[count])
            latest[disk] = count
            count += 1
    while _is_due(reading, index, limit):
        note = reading.notes[index]
        now = _play(reading, note, now)
        index += 1
        disk = wide(note.subject)
        if HIT <= note.kind <= BEND and latest[disk] != NONE:
            if (rows[latest[disk]].high, rows[latest[disk]].low) != now:
                latest[disk] = count
                count += 1
            _write_segment(paths, disk, rows[latest[disk]], terms[latest[disk]])
    cursor.note, cursor.high, cursor.low = index, now[0], now[1]
    return count
