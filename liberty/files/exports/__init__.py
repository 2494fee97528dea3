"""Frames and impacts as data files, with a writer for each format. Start at `export`."""
