"""A database backend: Django finds it in `base`."""
