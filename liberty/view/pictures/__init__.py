"""Plots, still pictures and movies, drawn with Matplotlib.

Start at `painter.py`, which draws one moment. `plot.py` puts that on a user's axes, `stills.py` in
a file, `frames.py` in an array, and `movies.py` in each frame of a GIF or an MP4.
"""
