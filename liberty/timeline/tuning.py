"""Choosing how the engine looks for neighbours. The choice changes the cost, never the motion."""

from typing import NamedTuple

from liberty.core.state import State
from liberty.errors import SceneError
from liberty.timeline.searches import (
    Finder,
    all_pairs,
    crowd_of,
    images_of,
    lattice_of,
    layout_for,
    neighbour_lists,
    present_disks,
)

# Up to this many candidates, testing them all is cheaper than any search.
FEW_CANDIDATES = 14
# Below this many disks, lists are cheaper than a lattice.
FEWEST_IN_LATTICE = 40
MAX_ENTRIES = 2**31 - 1


class Effort(NamedTuple):
    """The counts of a stretch of work."""

    predictions: int
    renewals: int  # of shells or berths
    tests: int  # in those predictions, roughly in pair tests


class Tuner:
    """Builds the search, and replaces it when another would cost less.

    Lists and berths must be renewed as disks travel, even if they never meet again. Testing all
    pairs costs once. Each way is given up when it has cost as much more as a change would.
    """

    # One renewal costs about as much as this many pair tests.
    RENEWAL = 150
    # Without a near horizon, a curved pair needs solving.
    CURVED = 20
    # A lattice whose predictions take more tests than this does not fit the scene.
    LATTICE_TESTS = 30
    # The density is judged anew after this many predictions a disk, or this many renewals more
    # than other predictions: those are disks that fly apart.
    PATIENCE, FLIGHT = 150, 3

    def __init__(self, state: State) -> None:
        self.disks = len(present_disks(state))
        self.candidates = self.disks * len(images_of(state)) + len(state["pieces"])
        self.searches = self.candidates > FEW_CANDIDATES
        self.has_lattice = False
        self._room = 24 * self.disks + 1024
        self._area = 0.0  # of the crowd that the search was built for
        self._barred = 0  # for so many reviews, no lattice is tried
        self._failures = 0
        self._regret = self._misfit = self._waited = 0.0

    def build(self, state: State) -> Finder:
        self._regret = self._misfit = self._waited = 0.0
        self.has_lattice = False
        if not self.searches:
            return all_pairs(state)
        crowd = crowd_of(state)
        layout = layout_for(state, crowd) if self._may_use_lattice() else None
        self._area, self.has_lattice = crowd.area, layout is not None
        if layout is None:
            return neighbour_lists(state, crowd, self._room)
        return lattice_of(state, layout)

    def ran_short(self) -> None:
        """The search could not hold a disk. The next one will have more room."""
        if self.has_lattice:
            self._bar_lattice()
            return
        self._room *= 2
        if self._room > MAX_ENTRIES:
            raise SceneError("too many disks overlap each other: check the radii")

    def wants_change(self, state: State, effort: Effort) -> bool:
        if self.candidates <= FEW_CANDIDATES:
            return False
        if not self.searches:
            self._regret += effort.predictions
            self.searches = self._regret > 3 * self.disks + 64
            return self.searches
        return (
            self._gives_up_searching(state, effort)
            or self._gives_up_lattice(effort)
            or self._reviews(state, effort)
        )

    def _may_use_lattice(self) -> bool:
        return self.disks >= FEWEST_IN_LATTICE and self._barred == 0

    def _bar_lattice(self) -> None:
        self._failures += 1
        self._barred = 2**self._failures

    def _gives_up_searching(self, state: State, effort: Effort) -> bool:
        curved = len(state["drives"]) > 0 or (len(state["curves"]) > 0 and len(state["pieces"]) > 4)
        scan = self.candidates * (self.CURVED if curved else 1)
        saving = effort.renewals * self.RENEWAL - (effort.predictions - effort.renewals) * scan
        self._regret = max(self._regret + saving, 0.0)
        self.searches = self._regret <= self.disks * (scan + 2 * self.RENEWAL)
        return not self.searches

    def _gives_up_lattice(self, effort: Effort) -> bool:
        excess = effort.tests - self.LATTICE_TESTS * effort.predictions
        self._misfit = max(self._misfit + excess, 0.0) if self.has_lattice else 0.0
        if self._misfit <= self.disks * self.RENEWAL:
            return False
        self._bar_lattice()
        return True

    def _reviews(self, state: State, effort: Effort) -> bool:
        """From time to time, says whether the density has changed or a lattice has come to suit."""
        flights = max(2 * effort.renewals - effort.predictions, 0) if self.has_lattice else 0
        self._waited += effort.predictions / self.PATIENCE + flights / self.FLIGHT
        if self._waited < self.disks + 1000:
            return False
        self._waited, self._barred = 0.0, max(self._barred - 1, 0)
        crowd = crowd_of(state)
        suits = self._may_use_lattice() and layout_for(state, crowd) is not None
        return suits != self.has_lattice or not 0.7 * self._area <= crowd.area <= 1.4 * self._area
