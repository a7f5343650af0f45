"""Handing a job to a specialist."""
