"""Solving an island's rows: Gauss-Seidel sweeps with conjugate-gradient momentum.

A *row* is one contact or bond. Its impulse pushes its two bodies apart along the normal. Up to four
rows that share no body make a *pack*, and are solved at once.

`rows` has what a tick fills in, `packs` gathers that, and `sweeps` solves it.
"""
