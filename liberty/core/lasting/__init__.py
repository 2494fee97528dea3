"""Lasting contact and bonds: the solver that the event loop hands over to.

Disks that links join form an *island*, which advances in *ticks* and sleeps once it is still.

- `handover` is the face. `contacts` has the one kernel that Python calls.
- `settling` turns an impact's contacts into links, through `linking`; or starts `rolling`.
- `guards` predicts for linked disks, and `hits` handles their events between ticks.
- `tick` loads an `island`, picks a `tick_length`, sets up `constraints` from contacts, rods and
  `springs`, solves them by `gauss_seidel`, and tests for `sleep`.
"""
