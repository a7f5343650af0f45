"""What decides the next step of a turn: Claude, or rules. Both use the same tools."""
