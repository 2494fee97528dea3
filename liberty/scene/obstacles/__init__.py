"""Obstacles: `adding` has the methods, whose arguments `geometry` and `behaviour` check.

`region` finds the part of space that they enclose, with `loops` for curved outlines.
"""
