"""Reading a pasted booking confirmation into forms. docs/using/own-bookings.md describes it."""
