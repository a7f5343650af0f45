"""What a comment or a vote is about. These keys are stored, so changing one needs a data migration."""

import hashlib
from dataclasses import dataclass
from datetime import date

from providers.offers import Experience, FlightOffer, Offer, StayOffer
from trips.planning import words
from trips.planning.plan import Item, Kind, Plan

_KINDS = {Kind.FLIGHT: "flight", Kind.STAY: "stay", Kind.VISIT: "experience", Kind.MEAL: "experience"}


@dataclass(frozen=True)
class Subject:
    key: str
    kind: str
    title: str
    day_number: int | None
    is_gone: bool = False


def option_key(offer: Offer) -> str:
    """The same whatever the search, the dates or the price. Empty for what takes no votes."""
    match offer:
        case FlightOffer():
            segments = (segment for journey in offer.journeys for segment in journey.segments)
            hops = (f"{each.number} {each.origin.code} {each.destination.code}" for each in segments)
            return _key("flight", offer.cabin, *hops)
        case StayOffer():
            roughly = (round(offer.position.lat), round(offer.position.lon)) if offer.position else ()
            return _key("stay", offer.name.casefold(), *roughly)
        case Experience():
            return _key("experience", offer.name.casefold(), offer.place_id)
    return ""


def item_key(item: Item) -> str:
    """A flight or a stay gets a new id when it is quoted again, and keeps its comments."""
    if isinstance(item.offer, FlightOffer | StayOffer):
        return _key("item", option_key(item.offer), item.journey)
    return _key("item", item.id)


def day_key(day: date) -> str:
    return f"day-{day}"


def subjects_in(plan: Plan) -> dict[str, Subject]:
    numbers: dict[date | None, int] = {day: number for number, day in enumerate(plan.days, 1)}
    days = (
        Subject(day_key(day), "day", f"Day {numbers[day]}, {words.day(day)}", numbers[day])
        for day in plan.days
    )
    items = (
        Subject(item_key(item), _KINDS.get(item.kind, "other"), _title(item), numbers.get(item.first_day))
        for item in (*plan.items, *plan.ideas)
    )
    return {subject.key: subject for subject in (*days, *items)}


def _title(item: Item) -> str:
    if item.kind is Kind.FLIGHT:
        return f"Flight {item.title}" + (f" at {item.starts_at:%H:%M}" if item.starts_at else "")
    if item.placeholder and not item.offer and item.first_day:
        return f"{item.title} on {words.day(item.first_day)}"
    return item.title


def _key(prefix: str, *parts: object) -> str:
    return f"{prefix}-{hashlib.sha256('|'.join(map(str, parts)).encode()).hexdigest()[:20]}"
