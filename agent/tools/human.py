"""Asking for a person."""
