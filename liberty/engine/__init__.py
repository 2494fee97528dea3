"""Hosts the core: turns a plan into its tables, and supplies what it runs short of.

- `engine.Engine` runs a checkpoint forward. `tuning` picks its neighbour search, `searches`
  builds that, `series` supplies that solver, and `stalls` words a stall.
- `start.start_engine` has `drafting` apply the edits that are due, and starts an engine on that.
- `stored` rebuilds what a saved run leaves out. `resuming` goes on from a state of other physics.
"""
