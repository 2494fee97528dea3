"""Predicting events."""
