"""The neighbour searches, which list the disks that a disk may meet.

`interface.Search` is all that the rest of the core knows of them. Behind it are `all_pairs`,
`lists` and `cells`. A search only rules pairs out, so none of this feeds the motion, and all of
it can be thrown away and rebuilt. Each is compiled when a run first uses it.
"""
