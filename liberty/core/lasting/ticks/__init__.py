"""One tick of an island, by the midpoint rule: drift, kick, drift.

A tick is the kink in the middle of a stretch of time, all of whose forces it applies. A velocity
is true at the stretch's end, which is a disk's `lead` ahead, and that is where energy is counted.

- `tick` is the face. It has `loading` fill an `island`, with its `fields` and `devices`.
- `exits` says if that may go back to series.
- `needs` and `tick_length` choose the next stretch, and judge it once it has been solved.
- `rows` and `springs` set up the system for the solver. `gain` checks the result, and `push` then
  removes overlap.
- `sleep` tests whether the island has come to rest, `stepping` starts its new segments, and `clear`
  spares the predictions that follow.
"""
