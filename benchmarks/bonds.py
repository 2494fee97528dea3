"""Bonds: a mesh of springs dropped on a floor, against pymunk and against its own size."""

import math
from functools import partial
from statistics import median
from unittest import mock

import numpy as np
from _common import compare, cpu, judge, parser_for, run_sections, seconds_to, show
from _pymunk import LOOKS, OVERLAP, Twin, add_options, plane_overlap, race

from liberty import Scene, Simulation

G = 9.81
# A run is stable while its energy stays below this multiple of the start's.
STABLE = 1.1


def mesh(stiffness, rows, columns):
    """Unit masses with springs along the rows, the columns and both diagonals; and their ends."""
    scene = Scene((0, -G), restitution=0.5, friction=0.3)
    scene.add_plane((0, 0), (0, 1))
    ids = np.arange(rows * columns).reshape(rows, columns)
    row, column = np.divmod(ids.ravel(), columns)
    scene.add_disks(np.column_stack([0.2 * column, 0.2 * row + 1.1]), radius=0.1)
    pairs = [(ids[:, :-1], ids[:, 1:]), (ids[:-1], ids[1:])]
    pairs += [(ids[:-1, :-1], ids[1:, 1:]), (ids[:-1, 1:], ids[1:, :-1])]
    a, b = (np.concatenate([pair[end].ravel() for pair in pairs]) for end in (0, 1))
    scene.add_springs(a, b, stiffness=stiffness)
    return scene, a, b


def dropped(options, stiffness):
    """The mesh, its springs' ends and the time to run, after a report of Liberty's accuracy."""
    side, until = (5, 0.6) if options.quick else (20, 1.0)
    scene, a, b = mesh(stiffness, side, side)
    sim, times, plan = Simulation(scene), np.arange(until * LOOKS + 1) / LOOKS, scene._plan()
    worst = max(plane_overlap(plan, positions) for positions in sim.positions(times))
    energy = sim.energy(times)
    print(f"  k/m = {stiffness:.0e}, {side} × {side} disks for {until:g} s")
    judge("Liberty's overlap, % of the radius", 100 * worst, most=100 * OVERLAP)
    judge("Liberty's greatest energy / first", energy.max() / energy[0], most=STABLE)
    return scene, a, b, until


def against_pymunk(options, stiffness, most):
    scene, a, b, until = dropped(options, stiffness)
    plan = scene._plan()
    start = plan.disks.position
    rest = np.hypot(*(start[a] - start[b]).T)
    springs = [(*spring, stiffness) for spring in zip(a, b, rest, strict=True)]

    def error(twin):
        positions, velocities = twin.read("position"), twin.read("velocity")
        stretch = np.hypot(*(positions[a] - positions[b]).T) - rest
        energy = 0.5 * (velocities**2).sum() + 0.5 * stiffness * (stretch**2).sum()
        is_stable = energy + G * positions[:, 1].sum() <= STABLE * G * start[:, 1].sum()
        return plane_overlap(plan, positions) if is_stable else math.inf

    return race(options, scene, partial(Twin, plan, springs=springs), error, until, most)


def soft(options):
    """soft springs, for which there is no goal"""
    for stiffness in (1e2, 1e4):
        against_pymunk(options, stiffness, most=None)


def stiff(options):
    """stiff springs, against pymunk at the largest stable step that holds 1% of overlap"""
    against_pymunk(options, 1e6, most=1)
    bound = against_pymunk(options, 1e8, most=1)
    # pymunk's stable step shrinks as 1/√k, so these would take it from minutes to hours.
    for stiffness in (1e10, 1e12):
        scene, _, _, until = dropped(options, stiffness)
        seconds = [seconds_to(scene, until) for _ in range(options.rounds)]
        show("Liberty", seconds, "s")
        if bound:
            judge("Liberty / pymunk at k/m = 1e8", median(seconds) / bound, most=1)


def size(options):
    """the cost a bond of a drop at k/m = 1e6, for a mesh that is wider, or wider and taller"""
    shapes = [(6, 6), (6, 54), (17, 17)] if options.quick else [(17, 17), (17, 155), (51, 51)]
    seconds_to(mesh(1e6, 3, 3)[0], 0.7)

    def cost(scene, bonds):
        return seconds_to(scene, 0.7) / bonds

    sides = {}
    for rows, columns in shapes:
        scene, a, _ = mesh(1e6, rows, columns)
        sides[f"{len(a):,} ({rows} × {columns})"] = partial(cost, scene, len(a))
    compare(sides, options.rounds, "µs a bond", 1e6, most=2)


def chain(options):
    """the cost of a tick of a chain of rods that swings for 5 s, against one a tenth as long"""
    counts, until = ((140, 280), 0.2) if options.quick else ((100, 1000), 5.0)

    def cost(count):
        scene = Scene((0, -G))
        scene.add_chain((0, 0), (0.1 * (count - 1), 0), count, radius=0.05, anchor="start", group=0)
        with mock.patch("liberty.engine.drafting.draft.MOST_BONDED", 0):  # the short one ticks too
            sim = Simulation(scene)
            return cpu(sim.advance, until) / (sim.stats.segments / (count - 1))

    cost(counts[0])
    sides = {f"{count:,} disks": partial(cost, count) for count in counts}
    compare(sides, options.rounds, "µs a tick", 1e6, most=15)


if __name__ == "__main__":
    parser = parser_for(__doc__)
    add_options(parser)
    run_sections(parser, [stiff, size, soft, chain], rounds=3)
