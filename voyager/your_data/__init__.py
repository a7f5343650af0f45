"""Taking one's data away, and deleting one's account. See docs/using/your-data.md."""
