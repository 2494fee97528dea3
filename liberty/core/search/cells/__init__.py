"""A cell list, for disks that are spread evenly in the plane and move on lines or parabolas.

A disk has a *home cell*: the one that its centre was last found in, with some leeway round it.
It takes a slot there and, if it is large, in `spread` rings of cells about it. Disks can touch
only if they have slots in the same or adjacent cells. The lattice of cells repeats, so along an
axis that does not wrap, distant disks may share a cell; that only costs tests.

In open space the lattice may *flow*: drift and grow with a cloud, so that few disks change cells.
Places are then given as they were when it was laid.

`cell_list` is the search. `slots` has the tables, `homes` moves disks between cells, `proxies`
writes their paths into the slots, and `filter` tests those.
"""
