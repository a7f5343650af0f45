"""Where to go, for a traveller who doesn't know yet."""
