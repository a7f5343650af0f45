"""Answering from the operator's policies."""
