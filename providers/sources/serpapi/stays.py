"""Google Hotels. It has no idea of rooms, so one is priced for its share of the party."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time

from providers.facts import Fact
from providers.geo import local_time
from providers.offers import Receipt, RoomType, StayOffer
from providers.queries import Amenity, Party, StayQuery
from providers.sources import inventory, links, lodging
from providers.sources.base import SourceError, offer_id
from providers.sources.inventory import Json, listed, part, text
from providers.sources.serpapi import _api
from providers.sources.serpapi._api import Page

MOST_GUESTS = 6  # in one search
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SEARCH_WORDS = {
    Amenity.BEACHFRONT: "beach access",
    Amenity.BREAKFAST: "free breakfast",
    Amenity.WIFI: "free Wi-Fi",
    Amenity.AIR_CONDITIONING: "air conditioning",
}


class SerpApiStays:
    name = _api.NAME
    synthetic = False

    def search(self, query: StayQuery) -> Sequence[StayOffer | Fact]:
        if query.check_out <= query.check_in:
            raise SourceError("Check-out must be at least a day after check-in.")
        query = replace(query, rooms=max(query.rooms, math.ceil(query.party.size / MOST_GUESTS)))
        page = _api.search(_params(query), query.currency)
        offers, unreadable = inventory.read_each(
            _properties(page), lambda entry: _offer(query, entry, page.currency), _api.TITLE
        )
        return [*lodging.answering(query, list(filter(None, offers))), *inventory.skipped(unreadable)]

    def probe(self) -> str:
        return _api.describe_account()


def _params(query: StayQuery) -> Json:
    guests = _fullest_room(query)
    wishes = " and ".join(_SEARCH_WORDS.get(wish, wish.value) for wish in sorted(set(query.amenities)))
    wanted = f"{query.name}," if query.name else f"Hotels with {wishes} in" if wishes else "Hotels in"
    return {
        "engine": "google_hotels",
        "q": f"{wanted} {query.place.full_name}",
        "check_in_date": str(query.check_in),
        "check_out_date": str(query.check_out),
        "adults": guests.adults,
        "children": len(guests.children) or None,
        "children_ages": ",".join(str(min(17, max(1, age))) for age in inventory.ages(guests)) or None,
    }


def _fullest_room(query: StayQuery) -> Party:
    adults = math.ceil(query.party.adults / query.rooms)
    children = math.ceil(query.party.size / query.rooms) - adults
    return Party(adults, tuple(sorted(inventory.ages(query.party), reverse=True)[:children]))


def _properties(page: Page) -> list[Json]:
    found = page.body.get("properties")
    if found is None:
        # When the words name one hotel, its fields are the reply's own.
        return [page.body] if "name" in page.body else []
    if not isinstance(found, list):
        raise inventory.misshapen(_api.TITLE)
    return found


def _offer(query: StayQuery, entry: Json, currency: str) -> StayOffer | None:
    if not (name := text(entry["name"])):
        raise ValueError("A property needs a name.")
    description = text(entry.get("description"), 300)
    has, lacks = (lodging.labels(listed(entry.get(key))) for key in ("amenities", "excluded_amenities"))
    essentials = "\n".join(text(fact).casefold() for fact in listed(entry.get("essential_info")))
    rental = entry.get("type") == "vacation rental"
    stars = inventory.number(entry.get("extracted_hotel_class"), 1, 5)
    identity = (text(entry.get("property_token")) or name, query.check_in, query.check_out)
    free = _free_cancellation(entry)
    offer = StayOffer(
        id=offer_id("s", _api.NAME, *identity, query.party, query.rooms, query.currency),
        receipt=Receipt(source=_api.NAME),
        link=inventory.link(entry.get("link")) or links.stay_search(query, name),
        reference=text(entry.get("property_token")),
        remarks=inventory.assumed_ages(query.party),
        name=name,
        description=description,
        position=inventory.position(part(entry, "gps_coordinates")),
        check_in=query.check_in,
        check_out=query.check_out,
        check_in_time=lodging.desk_time(entry.get("check_in_time"), StayOffer.check_in_time),
        check_out_time=lodging.desk_time(entry.get("check_out_time"), StayOffer.check_out_time),
        party=query.party,
        rooms=query.rooms,
        # With taxes and fees. The nightly rate is rounded, and doesn't multiply up to it.
        price=inventory.price(part(entry, "total_rate").get("extracted_lowest"), currency),
        stars=int(stars) if stars else None,
        rating=inventory.number(entry.get("overall_rating"), 1, 5),
        amenities=lodging.amenities(has),
        allows_pets=_whether(has, lacks, "pet friendly"),
        allows_children=_whether(has, lacks, "child friendly", "kid friendly"),
        step_free=_whether(has, lacks, "accessible", "wheelchair accessible"),
        refundable=bool(free) or None,
        free_cancellation_until=_deadline(free, query),
    )
    offer = replace(offer, room_type=_rental_type(essentials)) if rental else lodging.as_hotel(offer)
    if query.rooms == 1:
        return offer
    if rental and not (
        _count(r"sleeps (\d+)", essentials) >= query.party.size
        and _count(r"(\d+) bedroom", essentials) >= query.rooms
    ):
        return None  # there is only one of it
    return _for_everyone(offer, _fullest_room(query).size, rental)


def _free_cancellation(entry: Json) -> Json:
    """The seller at the price shown, if it cancels for free. A dearer one's terms aren't this offer's."""
    lowest = _nightly(entry)
    for seller in listed(entry.get("prices")):
        is_free = isinstance(seller, dict) and seller.get("free_cancellation") is True
        # Google rounds the property's rate and its seller's differently.
        if is_free and lowest and (rate := _nightly(seller)) and abs(rate - lowest) <= 1:
            return dict(seller)
    return {}


def _nightly(entry: Json) -> float | None:
    return inventory.number(part(entry, "rate_per_night").get("extracted_lowest"), 0, math.inf)


def _deadline(seller: Json, query: StayQuery) -> datetime | None:
    """Google writes "Mar 13", with no year. Without an hour, the start of that day is the safe reading."""
    try:
        month, number = text(seller.get("free_cancellation_until_date")).casefold().split()
        in_year = _MONTHS.index(month) + 1, int(number)
        day = date(query.check_in.year - (in_year > (query.check_in.month, query.check_in.day)), *in_year)
    except inventory.UNREADABLE:
        return None
    clock = lodging.desk_time(seller.get("free_cancellation_until_time"), time(0))
    return local_time(day, clock, query.place.zone)


def _for_everyone(offer: StayOffer, guests: int, rental: bool) -> StayOffer:
    if not offer.price:
        return offer
    if rental:
        price, said = offer.price, f"The whole place, as priced for {guests}. More guests may cost more."
    else:
        price = offer.price * offer.rooms
        said = (
            f"An estimate: {offer.rooms} times the price of a room for {guests}. Check that enough are free."
        )
    receipt = replace(offer.receipt, estimated=True)
    return replace(offer, price=price, receipt=receipt, remarks=(*offer.remarks, said))


def _rental_type(essentials: str) -> RoomType | None:
    kinds = {"entire": RoomType.ENTIRE_PLACE, "private room": RoomType.PRIVATE_ROOM}
    return next((kind for words, kind in kinds.items() if words in essentials), None)


def _whether(has: set[str], lacks: set[str], *names: str) -> bool | None:
    if has.intersection(names):
        return True
    return False if any(f"not {name}" in lacks for name in names) else None


def _count(form: str, essentials: str) -> int:
    return int(match[1]) if (match := re.search(form, essentials)) else 0
