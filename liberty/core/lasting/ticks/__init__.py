"""One tick of an island, by the midpoint rule: drift, kick, drift.

A tick is the kink in the middle of a stretch of time, all of whose forces it applies. A velocity
is true at the stretch's end, which is a disk's `lead` ahead, and that is where energy is counted.

- `tick` is the face. It loads an `island`, its `fields` and `devices`.
- `exits` says if that may leave the ticks.
- `needs` and `tick_length` choose the next stretch.
- `constraints` and `springs` set up the rows that `solver` solves.
- `balance` takes out any energy that this has made, and `push` then removes overlap.
- `sleep` tests whether the island has come to rest, and `clear` spares the predictions that follow.
"""
