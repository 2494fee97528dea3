"""The kernels that edits need.

`restarts` starts new segments before an edit changes them, `logging` has the log and the loop take
up what it changed, and `overlaps` finds what the disks that it placed lie on.
"""
