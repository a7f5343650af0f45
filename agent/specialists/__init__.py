"""Specialists: the same loop as a turn's, with its own prompt, fewer tools and its own cap."""
