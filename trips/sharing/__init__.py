"""Who else is on a trip: members, invitations and the public link."""
