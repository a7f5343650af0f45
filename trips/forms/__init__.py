"""The forms with which a traveller starts and changes a trip."""
