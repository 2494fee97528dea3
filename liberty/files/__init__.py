"""Saved runs and exports."""
