"""Whether an item meets what the traveller requires. It filters offers as well as checking plans."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import datetime, time, timedelta

from providers.offers import Diet, Experience, FlightOffer, GroundOffer, StayOffer
from providers.queries import Mode
from trips.planning import words
from trips.planning.brief import Requirements
from trips.planning.matching import is_avoided, is_named, name_key
from trips.planning.plan import Endpoint, Item, Kind, Plan

SMALL_HOURS_END = time(5)
SAME_TOWN_KM = 60
AIRPORT_REACH_KM = 150


@dataclass(frozen=True)
class Doubt:
    requirement: str  # a field of Requirements, or "party"
    broken: bool  # False where the data can't confirm it either way
    message: str


def assess(item: Item, plan: Plan) -> tuple[Doubt, ...]:
    """Every requirement that the item breaks or can't be shown to meet. It needn't be in the plan yet."""
    if item.is_transport:
        doubts = [*_mode(item, plan), *_times(item, plan), *_flight(item, plan), *_party(item, plan)]
    elif item.kind is Kind.STAY:
        doubts = [*_stay(item, plan), *_ceiling(item, plan), *_party(item, plan)]
    elif item.is_activity:
        doubts = [*_activity(item, plan), *_meal(item, plan), *_day_hours(item, plan)]
    else:
        doubts = []
    return tuple(doubts)


def is_doubtful_stay(item: Item, plan: Plan) -> bool:
    """An unrated hostel doesn't meet "three stars" by saying nothing. Few say that they take children."""
    return item.kind is Kind.STAY and any(doubt.requirement != "children" for doubt in assess(item, plan))


def describe(requirements: Requirements) -> dict[str, str]:
    """A short label for each requirement that is set, by its field's name."""
    values = {field.name: getattr(requirements, field.name) for field in fields(requirements)}
    return {name: _label(name, value) for name, value in values.items() if value}


_LABELS = {
    "nonstop": "Nonstop",
    "no_overnight_flights": "No overnight flights",
    "earliest_departure": "Leave no earlier than {}",
    "latest_departure": "Leave by {}",
    "latest_arrival": "Arrive by {}",
    "cabin": "{} class",
    "no_flying": "No flying",
    "no_driving": "No driving",
    "mode": "Travel by {}",
    "nightly_ceiling": "At most {} a night",
    "min_stars": "{}-star or better",
    "room_types": "{}",
    "amenities": "{}",
    "pets": "Pets allowed",
    "children": "Children welcome",
    "step_free": "Step-free",
    "diets": "{}",
    "cuisines": "{} food",
    "must_see": "Must see {}",
    "avoid": "Avoid {}",
    "day_start": "Days start at {} or later",
    "day_end": "Days end by {}",
}


def _label(name: str, value: object) -> str:
    if isinstance(value, tuple):
        text = words.listing(map(words.label, value), "or" if name in ("room_types", "cuisines") else "and")
    else:
        text = f"{value:%H:%M}" if isinstance(value, time) else words.label(str(value))
    label = _LABELS[name].format("air" if value is Mode.FLIGHT else text)
    return label[:1].upper() + label[1:]


def _judge(requirement: str, met: bool | None, item: Item, fault: str, question: str) -> Iterator[Doubt]:
    """`fault` and `question` each finish a sentence that starts with the item's title."""
    if met is None:
        yield Doubt(requirement, False, f"Confirm that {item.title} {question}.")
    elif not met:
        yield Doubt(requirement, True, f"{item.title} {fault}.")


def _mode(item: Item, plan: Plan) -> Iterator[Doubt]:
    wanted = plan.brief.requirements
    mode = Mode.FLIGHT if item.kind is Kind.FLIGHT else item.mode
    if wanted.no_flying and mode is Mode.FLIGHT:
        yield Doubt("no_flying", True, f"{item.title} is a flight, and you asked not to fly.")
    if wanted.no_driving:
        met = mode is not Mode.CAR if mode else None
        yield from _judge("no_driving", met, item, "is a drive, and you asked not to drive", "is no drive")
    start, end = (point.position if point else None for point in (item.origin, item.destination))
    stated = _mode_into(item.destination, mode, plan) or plan.brief.mode_between(start, end)
    if stated and not item.transfer:
        by = "by air" if stated is Mode.FLIGHT else f"by {stated}"
        met = mode is stated if mode or stated is Mode.FLIGHT else None
        yield from _judge("mode", met, item, f"doesn't go {by}, as you asked", f"goes {by}")


def _mode_into(end: Endpoint | None, mode: Mode | None, plan: Plan) -> Mode | None:
    """The mode stated for the place at which a leg ends."""
    destinations = plan.brief.destinations
    if end is None or not any(destination.arrive_by for destination in destinations):
        return None
    if end.position is None:
        return next((d.arrive_by for d in destinations if name_key(d.place.name) == name_key(end.name)), None)
    here = end.position
    nearest = min(destinations, key=lambda destination: here.km_to(destination.place.position))
    km = here.km_to(nearest.place.position)
    home = plan.brief.origin.position if plan.brief.origin else None
    if home and here.km_to(home) < km:
        return None
    return nearest.arrive_by if km <= (AIRPORT_REACH_KM if mode is Mode.FLIGHT else SAME_TOWN_KM) else None


def _times(item: Item, plan: Plan) -> Iterator[Doubt]:
    if item.transfer:
        return  # its time follows from the flight's
    wanted, leaves, arrives = plan.brief.requirements, item.starts_at, item.ends_at
    if limit := wanted.earliest_departure:
        met = leaves.time() >= limit if leaves else None
        fault, question = f"leaves before {limit:%H:%M}", f"leaves no earlier than {limit:%H:%M}"
        yield from _judge("earliest_departure", met, item, fault, question)
    if limit := wanted.latest_departure:
        met = _into_day(leaves.time()) <= _into_day(limit) if leaves else None
        fault, question = f"leaves after {limit:%H:%M}", f"leaves by {limit:%H:%M}"
        yield from _judge("latest_departure", met, item, fault, question)
    if limit := wanted.latest_arrival:
        met = _into_day(arrives.time()) <= _into_day(limit) if arrives else None
        fault, question = f"arrives after {limit:%H:%M}", f"arrives by {limit:%H:%M}"
        yield from _judge("latest_arrival", met, item, fault, question)


def _into_day(clock: time) -> tuple[bool, time]:
    """Sorts the small hours after the evening: 00:30 is later than 22:00."""
    return clock < SMALL_HOURS_END, clock


def _flight(item: Item, plan: Plan) -> Iterator[Doubt]:
    if item.kind is not Kind.FLIGHT:
        return
    wanted = plan.brief.requirements
    journey = item.flown
    if wanted.nonstop:
        fault = f"has {words.count(journey.stops if journey else 0, 'stop')}, and you asked for nonstop"
        yield from _judge("nonstop", not journey.stops if journey else None, item, fault, "is nonstop")
    if wanted.cabin:
        cabin = words.label(wanted.cabin)
        met = all(segment.cabin is wanted.cabin for segment in journey.segments) if journey else None
        yield from _judge("cabin", met, item, f"isn't in {cabin} all the way", f"is in {cabin}")
    if wanted.no_overnight_flights:
        met = not _is_overnight(item.starts_at, item.ends_at) if item.starts_at and item.ends_at else None
        yield from _judge("no_overnight_flights", met, item, "is an overnight flight", "flies by day")


def _is_overnight(leaves: datetime, arrives: datetime) -> bool:
    """Under way in the dead of night: by the clock left behind, or by the next if it lands in the morning."""

    def spans_night(start: datetime, end: datetime) -> bool:
        night = start.replace(hour=3, minute=0)
        return (night if night >= start else night + timedelta(days=1)) <= end

    if spans_night(leaves, arrives):
        # Flying west, the home clock runs into the night while the sun is still up.
        return arrives.date() != leaves.date() or leaves.time() < SMALL_HOURS_END or arrives.hour < 12
    return arrives.hour < 12 and spans_night(leaves.astimezone(arrives.tzinfo), arrives) and leaves.hour >= 12


def _party(item: Item, plan: Plan) -> Iterator[Doubt]:
    offer, brief = item.offer, plan.brief
    if not isinstance(offer, FlightOffer | StayOffer | GroundOffer):
        return
    if offer.party.size != brief.party.size:
        quoted = f"{item.title} is priced for {words.party(offer.party)}"
        yield Doubt("party", True, f"{quoted}, but the trip is for {words.party(brief.party)}.")
    elif isinstance(offer, StayOffer) and offer.rooms < brief.room_count:
        rooms = words.count(offer.rooms, "room")
        yield Doubt("party", True, f"{item.title} is priced for {rooms}, but you need {brief.room_count}.")


def _stay(item: Item, plan: Plan) -> Iterator[Doubt]:
    wanted = plan.brief.requirements
    stay = item.offer if isinstance(item.offer, StayOffer) else None
    if stars := wanted.min_stars:
        met = stay.stars >= stars if stay and stay.stars is not None else None
        yield from _judge(
            "min_stars", met, item, f"has fewer than {stars} stars", f"has {stars} stars or more"
        )
    if wanted.room_types:
        rooms = words.listing(map(words.label, wanted.room_types), "or")
        met = stay.room_type in wanted.room_types if stay and stay.room_type else None
        yield from _judge("room_types", met, item, f"offers no {rooms}", f"offers the {rooms} you want")
    if missing := [need for need in wanted.amenities if not stay or need not in stay.amenities]:
        names = words.listing(map(words.label, missing))
        met = False if stay and stay.amenities else None  # an empty list says nothing
        yield from _judge("amenities", met, item, f"doesn't list {names}", f"offers {names}")
    if wanted.pets:
        met = stay.allows_pets if stay else None
        yield from _judge("pets", met, item, "doesn't take pets", "takes pets")
    if wanted.children or plan.brief.party.children:
        met = stay.allows_children if stay else None
        yield from _judge("children", met, item, "doesn't take children", "takes children")
    if wanted.step_free:
        met = stay.step_free if stay else None
        yield from _judge("step_free", met, item, "isn't step-free", "is step-free")


def _ceiling(item: Item, plan: Plan) -> Iterator[Doubt]:
    if not (ceiling := plan.brief.requirements.nightly_ceiling):
        return
    nights = (item.last_day - item.first_day).days if item.first_day and item.last_day else 0
    total = plan.rates.convert(item.price, ceiling.currency) if item.price else None
    nightly = total / nights if total and nights > 0 else None
    fault = f"costs {nightly} a night, over your limit of {ceiling}"
    met = nightly <= ceiling if nightly else None
    yield from _judge("nightly_ceiling", met, item, fault, f"costs at most {ceiling} a night")


def _activity(item: Item, plan: Plan) -> Iterator[Doubt]:
    wanted = plan.brief.requirements
    if wanted.step_free:
        met = item.offer.step_free if isinstance(item.offer, Experience) else None
        yield from _judge("step_free", met, item, "isn't step-free", "is step-free")
    avoided = next((text for text in wanted.avoid if is_avoided(item, [text])), None)
    # "No museums, but we must see the Louvre": the name outranks the kind.
    if avoided and not any(is_named(item, name) for name in wanted.must_see):
        yield Doubt("avoid", True, f"{item.title} is in the plan, and you asked to avoid {avoided}.")


def _meal(item: Item, plan: Plan) -> Iterator[Doubt]:
    if item.kind is not Kind.MEAL:
        return
    wanted = plan.brief.requirements
    venue = item.offer if isinstance(item.offer, Experience) else None
    confirmed = set(venue.diets if venue else ())
    if Diet.VEGAN in confirmed:
        confirmed.add(Diet.VEGETARIAN)
    if missing := [diet for diet in wanted.diets if diet not in confirmed]:
        diets = words.listing(diet.replace("_", "-") for diet in missing)
        yield Doubt("diets", False, f"Confirm that {item.title} has {diets} food.")
    if wanted.cuisines:
        served = set(map(name_key, venue.cuisines if venue else ()))
        met = any(name_key(cuisine) in served for cuisine in wanted.cuisines) if served else None
        food = f"{words.listing(wanted.cuisines, 'or')} food"
        yield from _judge("cuisines", met, item, f"doesn't serve {food}", f"serves {food}")


def _day_hours(item: Item, plan: Plan) -> Iterator[Doubt]:
    wanted, starts, ends = plan.brief.requirements, item.starts_at, item.ends_at
    if wanted.day_start and starts and _into_day(starts.time()) < (False, wanted.day_start):
        fault = f"starts at {starts:%H:%M}, before your day does at {wanted.day_start:%H:%M}"
        yield Doubt("day_start", True, f"{item.title} {fault}.")
    if wanted.day_end and ends and _into_day(ends.time()) > _into_day(wanted.day_end):
        fault = f"ends at {ends:%H:%M}, after your day does at {wanted.day_end:%H:%M}"
        yield Doubt("day_end", True, f"{item.title} {fault}.")
