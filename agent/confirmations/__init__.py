"""Reading a pasted booking confirmation into forms. docs/own-bookings.md describes it."""
