"""Duffel Stays: each property's cheapest rate, within a radius."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from django.utils import timezone

from providers.facts import Fact
from providers.geo import Position, in_zone
from providers.money import Money
from providers.offers import Receipt, StayOffer
from providers.places import Place, PlaceKind
from providers.queries import Party, StayQuery
from providers.sources import inventory, links, lodging
from providers.sources.base import SourceError, offer_id
from providers.sources.duffel import _api
from providers.sources.inventory import Json, listed, part, text

TOWN_RADIUS_KM = 5
NAMED_RADIUS_KM = 15  # a hotel that is asked for may be on the outskirts
ISLAND_RADIUS_KM = 40
MOST_OFFERS = 60
FEES_UNKNOWN = "The property may charge taxes or fees on top. The seller doesn't say."

_PROBED = Place(id="", name="Bath", country="GB", position=Position(51.381, -2.359), zone="Europe/London")


class DuffelStays:
    name = _api.NAME

    @property
    def synthetic(self) -> bool:
        return _api.in_test_mode()

    def search(self, query: StayQuery) -> Sequence[StayOffer | Fact]:
        if query.check_out <= query.check_in:
            raise SourceError("Check-out must be at least a day after check-in.")
        found = _api.call("POST", "/stays/search", data=_search(query))
        if not isinstance(found, dict) or not isinstance(found.get("results"), list):
            raise inventory.misshapen(_api.TITLE)
        offers, unreadable = inventory.read_each(found["results"], partial(_offer, query), _api.TITLE)
        answers = lodging.answering(query, inventory.cheapest_first(offers))
        if len(answers) > MOST_OFFERS:
            # A city has hundreds. Even steps keep every price range, and the cheapest.
            answers = [answers[step * len(answers) // MOST_OFFERS] for step in range(MOST_OFFERS)]
        return [*answers, *inventory.skipped(unreadable)]

    def probe(self) -> str:
        day = timezone.localdate() + timedelta(days=45)
        night = StayQuery(
            place=_PROBED, check_in=day, check_out=day + timedelta(1), party=Party(), currency="GBP"
        )
        count = sum(isinstance(offer, StayOffer) for offer in self.search(night))
        return f"Found {count} {'test' if self.synthetic else 'live'} stays in {_PROBED.name}."


def _search(query: StayQuery) -> Json:
    centre, radius = query.place.position, NAMED_RADIUS_KM if query.name else TOWN_RADIUS_KM
    children = ({"type": "child", "age": age} for age in inventory.ages(query.party))
    return {
        "check_in_date": str(query.check_in),
        "check_out_date": str(query.check_out),
        "rooms": query.rooms,
        "guests": [*[{"type": "adult"}] * query.party.adults, *children],
        "location": {
            "radius": radius if query.place.kind is PlaceKind.TOWN else ISLAND_RADIUS_KM,
            "geographic_coordinates": {"latitude": centre.lat, "longitude": centre.lon},
        },
    }


def _offer(query: StayQuery, result: Json) -> StayOffer:
    house = result["accommodation"]
    if not (name := text(house["name"])):
        raise ValueError("A property needs a name.")
    description, desk = text(house.get("description"), 300), part(house, "check_in_information")
    position = inventory.position(part(house, "location", "geographic_coordinates"))
    due = inventory.money(
        result.get("cheapest_rate_due_at_accommodation_amount"),
        result.get("cheapest_rate_due_at_accommodation_currency") or result.get("cheapest_rate_currency"),
    )
    has = lodging.labels(amenity.get("type") for amenity in listed(house.get("amenities")))
    stars, score = (
        inventory.number(house.get("rating"), 1, 5),
        inventory.number(house.get("review_score"), 1, 10),
    )
    identity = (text(house.get("id")) or (name, position), query.check_in, query.check_out)
    price = inventory.price(result.get("cheapest_rate_total_amount"), result.get("cheapest_rate_currency"))
    refundable, deadline = _cancellation(house, price, query.place.zone)
    offer = StayOffer(
        id=offer_id("s", _api.NAME, *identity, query.party, query.rooms),
        receipt=Receipt(
            source=_api.NAME,
            expires_at=_api.instant(result.get("expires_at")),
            synthetic=_api.in_test_mode(),  # results don't say which mode they are from
        ),
        link=links.stay_search(query, name),
        reference=text(result.get("id")),
        remarks=(*(() if due else (FEES_UNKNOWN,)), *inventory.assumed_ages(query.party)),
        name=name,
        description=description,
        position=position,
        check_in=query.check_in,
        check_out=query.check_out,
        check_in_time=lodging.desk_time(desk.get("check_in_after_time"), StayOffer.check_in_time),
        check_out_time=lodging.desk_time(desk.get("check_out_before_time"), StayOffer.check_out_time),
        party=query.party,
        rooms=query.rooms,
        price=price,
        due_at_property=due,
        stars=int(stars) if stars else None,
        rating=round(score / 2, 1) if score else None,
        amenities=lodging.amenities(has),
        allows_pets="pets allowed" in has or None,
        allows_children=False if "adult only" in has else None,
        step_free="accessibility mobility" in has or None,
        refundable=refundable,
        free_cancellation_until=deadline,
    )
    return lodging.as_hotel(offer)


def _cancellation(house: Json, price: Money | None, zone: str) -> tuple[bool | None, datetime | None]:
    """Whether the rate at that price refunds anything, and until when it refunds all. Few results say."""
    timelines = (
        rate.get("cancellation_timeline")
        for room in listed(house.get("rooms"))
        for rate in listed(room.get("rates"))
        if price and inventory.price(rate.get("total_amount"), rate.get("total_currency")) == price
    )
    if not price or not isinstance(timeline := next(timelines, None), list):
        return None, None
    refunds = [
        (refund, _api.instant(step.get("before")))
        for step in timeline
        if (refund := inventory.price(step.get("refund_amount"), step.get("currency") or price.currency))
    ]
    free = [in_zone(before, zone) for refund, before in refunds if before and refund == price]
    return bool(refunds), max(free, default=None)
