"""Lazy, filtered views of a stored run."""
