"""The people on a ticket. Their details are encrypted, and no model sees them."""
