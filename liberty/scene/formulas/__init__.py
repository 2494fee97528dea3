"""Formulas: text that is parsed, never executed.

`parser.parse` turns the text into the operations of an `algebra.Algebra`, and `programs` makes of
those what the core runs: a field's force, and its potential. `conditions` reads comparisons.
"""
