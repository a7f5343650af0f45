"""What was really spent, by whom and for whom, and who owes what."""
