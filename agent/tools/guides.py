"""What travel guides and calendars say about a place."""
