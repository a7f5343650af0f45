"""Turning the public link on and off. The agent can't reach this."""

from trips.access import Access, Role
from trips.sharing.members import holding
from trips.sharing.models import PublicLink


def turn_on(access: Access) -> PublicLink:
    with holding(access, Role.OWNER) as trip:
        return PublicLink.objects.get_or_create(trip=trip)[0]


def turn_off(access: Access) -> None:
    """For good: turning it on again makes another address."""
    with holding(access, Role.OWNER) as trip:
        PublicLink.objects.filter(trip=trip).delete()
