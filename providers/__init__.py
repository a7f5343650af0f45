"""The outside world. Knows no trips."""
