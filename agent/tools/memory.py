"""Remembering and forgetting, on the traveller's own word."""
