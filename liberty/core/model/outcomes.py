"""Why the event loop returned."""

GOING = 0  # only between its own functions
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

# Stalls.
JAMMED = 10
RATTLING = 11
CRUSHED = 12
OVERFLOWED = 13


def is_stall(outcome: int) -> bool:
    return outcome >= JAMMED
