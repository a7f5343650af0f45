"""The plan as a value, and pure functions of it. No ORM, no network."""
