"""The geometry of rigid bodies: where two things touch, and when they next will.

A body, a disk and a piece of an obstacle are all made of *parts*, which a radius rounds outward. A
*pairing* is one part of each of two things. A contact joins two *features*: a corner, a side, or a
round face.

- `geometry` has the tables, and `poses` says where each thing is and how it moves.
- `convex` finds the axis that separates two convex parts, and `curved` deals with rings and arcs.
- `features` lists a pairing's contact points, and `advancement` finds its next time of impact.
"""
