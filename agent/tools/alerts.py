"""Watching a price."""
