"""What members say about items and days, and how they vote on options."""
