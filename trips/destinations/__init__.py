"""Where to go, for a traveller who has no place in mind. See docs/using/destinations.md."""
