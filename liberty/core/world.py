"""All that the event loop works on."""

from typing import NamedTuple

from liberty.core.compile.tables import Table, record
from liberty.core.log.writer import Journal
from liberty.core.model.state import Paths
from liberty.core.queue.calendar import Queue
from liberty.core.search.cells.slots import Lattice
from liberty.core.search.lists.grid import Search
from liberty.core.shapes.obstacles import Obstacles

# What a look has found for a disk, for the decision that follows. See `schedule`.
OUTLOOK = record(
    padded=True,
    stay="f8",  # the time until it needs a new shell or berth
    covered="f8",  # the time up to which all that it may meet are listed
    count="i8",  # how many those are
    sightings="i8",
    high="f8",  # its next event of lasting contact
    low="f8",
    rank="i8",
)


class World(NamedTuple):
    paths: Paths
    lattice: Lattice
    rests: Table
    bodies: Table
    loads: Table
    links: Table
    obstacles: Obstacles
    journal: Journal
    search: Search
    queue: Queue
    outlooks: Table
    scratch: Table  # the root finder's
    members: Table  # of the cluster being solved
    touches: Table
