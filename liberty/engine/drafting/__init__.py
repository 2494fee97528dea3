"""Writes a plan and its edits into the core's tables.

`draft.Draft` is a checkpoint that is being changed. `edits` has a function for each edit, with
`disks`, `pieces`, `devices`, `fields` and `constraining` beneath. After the edits, `modes` says how
each disk moves on, and `placement` checks where they are.
"""
