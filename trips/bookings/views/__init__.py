"""The pages of bookings. Only `approval` can commit, and nothing that draws may import it."""
