"""Recording what was spent, and who owes what."""
