"""Collision response: the velocities after an impact. It knows nothing of paths or of time.

`impact_island` has the tables that it works on. `pair.resolve_pair` handles one contact point, and
`reflections.resolve_island` handles many at once.
"""
