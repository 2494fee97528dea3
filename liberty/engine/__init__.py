"""Hosts the core: turns a plan into its tables, and supplies what it runs short of.

- `engine.Engine` runs a checkpoint forward. `tuning` picks its neighbour search, `searches` and
  `lattices` build that, `solvers` supplies the solvers, and `stalls` words the error for a stall.
- `start.start_engine` has `drafting` apply the edits that are due, and starts an engine on the
  result.
- `stored` rebuilds what a saved run leaves out. `resuming` goes on from a state that another
  physics revision computed.
"""
