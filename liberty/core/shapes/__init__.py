"""The forms that a piece of an obstacle can have, one to a file: `plane`, `wall` and so on.

`shape.Shape` is their interface, and `obstacles` finds the pieces near a path. No other file of
the core knows a form by name, and a form is compiled only for scenes that have it.
"""
