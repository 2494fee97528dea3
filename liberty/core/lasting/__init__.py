"""Lasting contact, and bodies that are unfit for series: the solver that the loop hands over to.

Disks that links join form an *island*, which advances in `ticks` and sleeps once it is still.

- `handover` is the face. `contacts` has the one kernel that Python calls.
- `settling` turns an impact's contacts into links, through `linking`; or starts `rolling`.
- `guards` predicts for linked disks, and `hits` handles their events between ticks. `yielding`
  says how a body's springs take such a hit.
"""
