"""What a traveller's choices say about the options that they prefer."""
