"""The compiled engine. It knows tables only, allocates nothing, and returns when it needs anything.

Start at `loop`. CONTRIBUTING.md has the map of these folders, and follows an impact through them.
"""
