"""Labelled conversations, run through the real loop and scored. See docs/architecture/evaluation.md."""
