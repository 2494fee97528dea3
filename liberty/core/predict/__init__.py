"""Predicting each disk's next event.

`schedule` posts it. The times come from `pairs` for other disks, and from `boundaries` for
obstacles and seams. Each is a function of the segments alone, measured from the latest of their
starts, so it does not matter when or how often it is asked for.

A contact that is closing at that start collides at once, unless an impact or a break has *resolved*
it: left it so, closing too slowly to matter. It then collides when it is a tolerance deeper.
"""
