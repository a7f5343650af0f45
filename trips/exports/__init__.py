"""A trip in the forms in which it leaves Voyager."""
