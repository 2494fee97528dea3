"""The solver of ticks, for islands that series can't follow: piles, and large or stiff bodies.

Such an island advances in `ticks`, and sleeps once it is at rest.

- `handover` is the face. `contacts` has the one kernel that Python calls.
- `guards` predicts for ticked disks, and `hits` handles their events between ticks. `yielding`
  says how the forces that a disk has had ahead of time bear on such a hit.
"""
