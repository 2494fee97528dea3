"""Impacts among free, rolling and fixed disks: from the event to the log.

`quick.quick_impact` takes the usual one, of two plain disks alone. `general.impact` takes any:
`gather` finds all that touches, `response` gives the velocities, and `fate` says which contacts
will last. Those are left to the solver. `pinch` turns a point back in a cusp.
"""
