"""Obstacles that have a device: they move, slide, heat, absorb, or let some disks pass.

- `handover` is the face. `meeting` predicts for such an obstacle, in its own `frames`.
- `conditions` says who passes, `heat` draws thermal velocities, `pistons` moves a free one, and
  `removal` takes an absorbed disk out of the run.
- `crossings` and `offsets` are query kernels. A gate is known to `crossings` alone.
"""
