"""Who the traveller is: signing in, preferences and rate limits."""
