"""The degrees of freedom that rods take away from each disk."""

import numpy as np

from liberty.core.language import NONE
from liberty.errors import SceneError
from liberty.scene.bonds import connected
from liberty.scene.plan import BondKind, Disks, Floats, Ids
from liberty.scene.shapes import norm
from liberty.timeline import queries
from liberty.timeline.queries import probe
from liberty.timeline.queries.loads import lines_between
from liberty.timeline.timeline import Timeline

# The shares of bodies up to this many disks are worked out anew for each pose.
SMALL_BODY = 16
# A body with loops needs a dense matrix, with a row for each coordinate.
MOST_COORDINATES = 4000
# A motion that its rods resist by less than this share of the stiffest is free.
FREE = 1e-12


class Rods:
    """Each rod takes one degree of freedom, unless it is redundant. A taut rope counts as a rod."""

    def __init__(self, timeline: Timeline, follows_poses: bool) -> None:
        """Without `follows_poses`, only each body's sum is right after the first time."""
        self._timeline, self._follows_poses, plan = timeline, follows_poses, timeline.plan
        self._disks, self._weights = plan.disks, _weights_of(plan.disks)
        self._may_stick = bool(plan.disks.sticky.any())
        self._is_none = not (self._may_stick or (plan.bonds.kind >= BondKind.ROD).any())
        self._last, self._taken = b"", np.zeros(plan.count)

    def taken(self, t: float) -> Floats:
        if self._is_none:
            return self._taken
        ends, disks = self._ends(t), self._timeline.plan.disks_at(t)
        is_new = ends.tobytes() != self._last or disks is not self._disks
        if disks is not self._disks:
            self._disks, self._weights = disks, _weights_of(disks)
        if is_new or self._follows_poses:
            self._last = ends.tobytes()
            a, b = ends[:, self._weights[ends].any(axis=0)]
            self._share_out(t, a, b, is_new)
        return self._taken

    def _ends(self, t: float) -> Ids:
        bonds = self._timeline.plan.bonds
        forces = queries.bond_forces(self._timeline, np.array([t]))[0]
        is_taut = np.where(bonds.kind == BondKind.ROPE, forces > 0, ~np.isnan(forces))
        ends = np.array([bonds.a, bonds.b], np.int64)[:, is_taut & (bonds.kind >= BondKind.ROD)]
        if not self._may_stick:
            return ends
        formed = probe.bonds(self._timeline, t)
        return np.hstack([ends, np.array([formed["a"], formed["b"]])[:, formed["bond"] == NONE]])

    def _share_out(self, t: float, a: Ids, b: Ids, is_new: bool) -> None:
        plan, weights = self._timeline.plan, self._weights
        lines = lines_between(plan, queries.positions(self._timeline, np.array([t]))[0], a, b)
        # A rod to a fixed disk counts as a loop from its other end to itself.
        near, far = np.where(weights[a] > 0, a, b), np.where(weights[b] > 0, b, a)
        labels = connected(plan.count, near, far)
        disks, rods = (np.bincount(own, minlength=plan.count) for own in (labels, labels[near]))
        anchors = np.bincount(labels[near], near == far, plan.count)
        is_tree = (rods - anchors == disks - 1) & (anchors <= 1)
        is_simple = is_tree & ((rods == 1) | (disks > SMALL_BODY))
        if is_new:
            self._taken = np.zeros(plan.count)
            own = is_simple[labels[near]]
            for end in (a[own], b[own]):
                np.add.at(self._taken, end, weights[end] / (weights[a] + weights[b])[own])
        for label in np.flatnonzero((rods > 0) & ~is_simple & (is_new | (disks <= SMALL_BODY))):
            members, own = np.flatnonzero(labels == label), labels[near] == label
            if len(members) * plan.dimensions > MOST_COORDINATES:
                raise SceneError(
                    f"{plan.label(int(label))} is in a braced body of {len(members):,} disks, and "
                    f"the limit for counting freedoms is {MOST_COORDINATES // plan.dimensions:,}"
                )
            self._taken[members] = _held_shares(members, a[own], b[own], lines[own], weights)


def _weights_of(disks: Disks) -> Floats:
    return np.where(disks.fixed, 0.0, 1 / disks.mass)


def _held_shares(members: Ids, a: Ids, b: Ids, lines: Floats, weights: Floats) -> Floats:
    """Returns each disk's share of the motions that the rods forbid, by equipartition.

    The motions are measured as m^½·v.
    """
    rows = np.zeros((len(a), len(members), lines.shape[1]))
    for end, sign in ((a, -1), (b, 1)):
        own = np.flatnonzero(weights[end])
        shares = np.sqrt(weights[end] / (weights[a] + weights[b])) / norm(lines)
        rows[own, np.searchsorted(members, end[own])] = sign * (shares[:, None] * lines)[own]
    rows = np.nan_to_num(rows.reshape(len(a), -1))
    stiffnesses, motions = np.linalg.eigh(rows.T @ rows)
    held = motions[:, stiffnesses > FREE * stiffnesses[-1]]
    return np.square(held).reshape(len(members), -1).sum(axis=1)
