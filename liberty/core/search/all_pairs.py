"""No search at all: every disk is always every other's neighbour."""

from liberty.core.language import Record, Table, one, record, rows
from liberty.core.maths.clock import FOREVER, Time
from liberty.core.model.paths import path_at
from liberty.core.search.filter import filter_list
from liberty.core.search.interface import Search, split_neighbour

EVERYONE_HEAD = record(count="i8")


class AllPairs(Search):
    everyone: Table = rows("i4")  # all disks as neighbours, and then WIDTH spare rows
    head: Record = one(EVERYONE_HEAD)

    def renew(self, disk: int, now: Time) -> bool:
        self.queue.pending[disk].near = len(self.obstacles.pieces) + len(self.state.wraps) > 0
        return True

    def remove(self, disk: int) -> None:
        kept = 0
        for neighbour in self.everyone[: self.head.count]:
            self.everyone[kept] = neighbour
            kept += int(split_neighbour(neighbour)[0] != disk)
        self.head.count = kept

    def find(
        self, side: int, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
    ) -> bool:
        self.candidates[side].stay = FOREVER
        path, size = path_at(self.state, disk, now), self.head.count
        return filter_list(
            self, side, disk, path, self.everyone, size, skipped, roundoff, horizon, now
        )
