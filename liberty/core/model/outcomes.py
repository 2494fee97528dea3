"""Why the event loop returned."""

ARRIVED = 1
BUDGET_SPENT = 2
CHAPTER_FULL = 3

# It goes on once Python has supplied this.
SHORT_OF_SOLVER = 4
SHORT_OF_LOG = 5
SHORT_OF_NEIGHBOURS = 6
SHORT_OF_CLUSTER = 7
SHORT_OF_LINKS = 8
SHORT_OF_ISLAND = 9
SHORT_OF_GROUP = 10

# Only between the core's own functions.
GOING = 0
BROKEN = -1  # a rod has broken, and the event must be predicted again
UNFIT = -2  # for series
ORDINARY = -3  # a device leaves the event to be handled as any other is

# Stalls.
JAMMED = 11
RATTLING = 12
CRUSHED = 13
OVERFLOWED = 14
SINGULAR = 15


def is_stall(outcome: int) -> bool:
    return outcome >= JAMMED
