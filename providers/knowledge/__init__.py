"""Documents to answer from, and retrieval over them."""
