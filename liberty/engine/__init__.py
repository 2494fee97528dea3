"""Hosts the core: turns a plan into its tables, and supplies what it runs short of.

- `engine.Engine` runs a checkpoint forward. `tuning` picks its neighbour search, `searches`
  builds that, `series` supplies that solver, and `stalls` words a stall.
- `draft.Draft` is a checkpoint that is being changed. `edits` has a function for each edit, with
  `disks`, `pieces`, `devices`, `fields` and `linking` beneath. `start.start_engine` applies them,
  has `modes` say how each disk moves on, and checks the `placement`.
- `stored` rebuilds what a saved run leaves out. `resuming` goes on from a state of other physics.
"""
