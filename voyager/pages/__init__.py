"""The pages that join everything, and what every page is drawn with."""
