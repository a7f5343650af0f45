"""What the members have said, and how they voted."""
