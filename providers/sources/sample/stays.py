"""Sample stays: made-up properties in real areas, priced by the place, the season and the day of the week."""

import re
from collections.abc import Sequence
from datetime import timedelta

from providers.atlas.costs import price_level
from providers.offers import RoomType, StayOffer
from providers.queries import StayQuery
from providers.sources.base import SourceError, offer_id
from providers.sources.links import stay_search
from providers.sources.sample._chance import between
from providers.sources.sample._prices import RECEIPT, price_in, season_factor
from providers.sources.sample._properties import Property, properties
from providers.sources.sample._terms import free_cancellation_until

_NIGHT_FACTORS = (0.98, 0.98, 0.98, 1.0, 1.1, 1.1, 0.95)  # from Monday
EXTRA_GUEST_SHARE = 0.15  # of a room, for each guest beyond two to a room


class SampleStays:
    name = "sample"
    synthetic = True

    def search(self, query: StayQuery) -> Sequence[StayOffer]:
        if query.check_out <= query.check_in:
            raise SourceError("Check-out must be at least a day after check-in.")
        nights = (query.check_in + timedelta(days=n) for n in range((query.check_out - query.check_in).days))
        demand = sum(
            season_factor(query.place.position, day) * _NIGHT_FACTORS[day.weekday()] for day in nights
        )
        factor = demand * float(price_level(query.place))
        link = stay_search(query)
        return [
            _offer(query, found, factor, link) for found in properties(query.place) if _suits(found, query)
        ]


def _suits(found: Property, query: StayQuery) -> bool:
    if query.party.children and found.allows_children is False:
        return False
    if not set(query.amenities) <= set(found.amenities):
        return False
    # "The Specimen" finds Hotel Specimen; "Specimen Palace" and "Hotel" don't.
    asked = _words(query.name)
    allowed = _words(f"the hotel {found.name} {query.place.name}")
    return not query.name or _words(found.word) <= asked <= allowed


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _offer(query: StayQuery, found: Property, factor: float, link: str) -> StayOffer:
    if found.room_type is RoomType.SHARED_ROOM:
        units: float = query.party.size
    else:
        guests = query.party.size - sum(age is not None and age < 2 for age in query.party.children)
        units = query.rooms + EXTRA_GUEST_SHARE * max(0, guests - 2 * query.rooms)
    identity = (query.place.id, found.name, query.check_in, query.check_out)
    deadline = free_cancellation_until(found.name, query)
    return StayOffer(
        id=offer_id("s", *identity, query.party, query.rooms, query.currency),
        receipt=RECEIPT,
        link=link,
        name=found.name,
        area=found.area,
        position=found.position,
        check_in=query.check_in,
        check_out=query.check_out,
        party=query.party,
        rooms=query.rooms,
        price=price_in(
            query.currency, round(found.dollars * factor * between(0.98, 1.02, *identity)) * units
        ),
        stars=found.stars,
        rating=found.rating,
        amenities=found.amenities,
        room_type=found.room_type,
        allows_pets=found.allows_pets,
        allows_children=found.allows_children,
        step_free=found.step_free,
        refundable=deadline is not None,
        free_cancellation_until=deadline,
    )
