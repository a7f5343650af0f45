"""What Voyager remembers of a traveller from trip to trip. It is theirs alone."""
