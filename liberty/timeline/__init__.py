"""A scene's timeline: what has been computed, what is kept, and the answers from it.

`timeline.Timeline` holds a `history` for each direction of time, and the playhead. `queries`
answer from it, and `compare` sets two histories side by side.
"""
