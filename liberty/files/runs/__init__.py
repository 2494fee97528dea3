"""Saved runs, as docs/run-format.md describes them.

`saved_runs` is the face. The file's own format is `container`, `header` and `schema`, which know
nothing of the core, and `format1` migrates the first release's files to it. `conversion` maps it
to the core's tables and back, and `validation` checks what comes in.
"""
