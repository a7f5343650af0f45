"""Booking, changing and cancelling. Anyone may stage a proposal; only `commit` acts on one."""
