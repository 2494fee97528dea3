"""Collision response: the velocities after an impact. It knows nothing of paths or of time.

`impact island` has the tables that it works on. `pair.resolve_pair` serves one contact, and
`reflections.resolve_cluster` many at once.
"""
