"""Series segments: exact motion under fields, and of small bodies.

Disks that bonds or attraction join form a *group*. Each segment is the Taylor series of the group's
motion, and ends where its error would reach a rounding. The log gets all its terms.

- `handover` is the face. `readings` has the one kernel that Python calls.
- `restart` loads a `group`, has `expansion` compute the terms and `steps` pick the duration, lets
  `endings` cut that short, and logs the result.
- The forces come term by term from `fields`, `formulas`, `bonds` and `table`, by `recurrences`.
- `rods` solves for what rods and ropes carry, and `impacts` brings them into an impact.
"""
