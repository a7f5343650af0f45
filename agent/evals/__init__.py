"""Labelled conversations, run through the real loop and scored by code. See docs/evaluation.md."""
