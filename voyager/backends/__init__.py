"""Django's and Channels' backends, made to ride out an outage of Redis or PostgreSQL."""
