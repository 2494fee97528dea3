"""Comparing histories.

`divergence.first_divergence` finds where two runs part, and `audit.audit` checks what is stored
against a recomputation.
"""
