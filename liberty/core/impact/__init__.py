"""Impacts among free, rolling and fixed disks: from the event to the log.

`quick.quick_impact` handles the usual case: a binary impact of two smooth disks. `general.impact`
handles any impact. There, `gather` finds the impact island, `response` gives the velocities, and
`fate` says which contacts will last. Those are left to the solver.

`rods` holds bodies rigid during an impact, `settling` turns contacts into constraints, `crush`
detects a crushed disk, and `pinch` turns a point particle back in a cusp.
"""
