"""Taking one's data away, and deleting one's account. See docs/your-data.md."""
