"""The compiled engine. It knows only tables, and allocates nothing.

When it needs more room or another solver, it returns to Python. Start reading at `loop`.
CONTRIBUTING.md has the map of these folders, and follows an impact through them.
"""
