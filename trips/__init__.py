"""A trip and all that can be done to it. Knows no language model."""
