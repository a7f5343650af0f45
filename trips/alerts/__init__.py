"""Watching a price, and telling the traveller when it drops."""
