"""The cell list."""
