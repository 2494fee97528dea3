"""The forms of obstacle."""
