"""The log of a chapter: what changed, and nothing that can be derived.

`entries` says what an entry means, and `writer` appends them. `playback` plays them onto a copy
of the checkpoint. On top of that, the kernels of `states` and `spans` answer queries.
"""
