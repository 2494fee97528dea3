"""Hosts the core."""
