"""A cell list, for disks that are spread evenly and move on lines or parabolas.

A disk has a *home cell*: the one that its centre was last found in. It takes a slot there and, if
it is large, in `spread` rings of cells about it. It moves on before any part of it is more than
the lattice's `extent` beyond those cells. That is less than half a cell, so all that a disk of no
spread may touch have slots in a *block*: the four cells, or eight, round one corner of its home.
Along an axis that does not wrap, the outermost cells go on for ever.

In open space the lattice may *flow*: drift, fall and grow with a cloud, so that few disks change
cells. Places are then given as they were when it was laid.

`cell_list` is the search. `lattice` has the tables, `slots` shares out the room in the cells,
`homes` moves disks between them, and `proxies` writes their paths there. A disk makes one of the
`queries`, `filter` tests the slots against that, and `listing` names the candidates.
"""
