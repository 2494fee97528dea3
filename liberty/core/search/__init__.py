"""The neighbour searches."""
