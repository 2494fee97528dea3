"""The state, time and paths."""
