"""When a gap closes: the solver behind every shape.

A gap *closes* where it becomes at most 0 while shrinking. That is at a root, or where an overlap
that was opening turns back.

`closed_forms` serve lines and parabolas. `finder.RootFinder` is the interface for the rest, with
`polynomial` behind it for paths that never end and `series` for those that do. Both cut the time
into stretches on which the gap is monotonic, and `newton` finds the root in one. `shortcuts`
spare `series` that work for most pairs of disks.
"""
