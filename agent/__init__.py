"""Conversations: engines, tools, and the loop that runs a turn."""
