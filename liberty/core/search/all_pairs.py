"""No search at all: every disk is everyone's neighbour, for good."""

from liberty.core.compile import Table, rows
from liberty.core.compile.f64x4 import WIDTH
from liberty.core.model.clock import FOREVER, Time
from liberty.core.model.paths import path_at
from liberty.core.search.filter import filter_list
from liberty.core.search.interface import Search


class AllPairs(Search):
    everyone: Table = rows("i4")  # as neighbours, and then WIDTH more rows

    def renew(self, disk: int, now: Time) -> bool:
        self.queue.pending[disk].near = len(self.obstacles.pieces) + len(self.state.wraps) > 0
        return True

    def find(
        self, side: int, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
    ) -> bool:
        self.candidates[side].stay = FOREVER
        path, size = path_at(self.state, disk, now), len(self.everyone) - WIDTH
        return filter_list(
            self, side, disk, path, self.everyone, size, skipped, roundoff, horizon, now
        )
