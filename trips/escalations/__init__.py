"""Asking the install's staff, and what they answer."""
