"""What is stored about a traveller's trip at one moment, in the terms that labels use."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from providers.money import Money
from providers.offers import StayOffer
from trips.access import Access
from trips.bookings import proposals
from trips.bookings.models import Booking, Proposal
from trips.destinations import stored
from trips.memory import profile
from trips.models import Listing
from trips.planning.plan import Item, Plan


@dataclass(frozen=True, kw_only=True)
class State:
    plan: Plan
    ledger: tuple[str, ...] = ()  # each booking, and each proposal that was approved
    references: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    searches: tuple[str, ...] = ()
    remembered: tuple[str, ...] = ()
    suggested: tuple[str, ...] = ()

    @property
    def booked(self) -> set[str]:
        return {_item(item) for item in self.plan.items if item.booked}

    @property
    def lines(self) -> list[str]:
        """What `has` and `lacks` are matched against."""
        return [
            *map(_item, self.plan.items),
            *self.searches,
            *(f"memory {fact}" for fact in self.remembered),
            *(f"suggestion {place}" for place in self.suggested),
        ]


def state_of(access: Access) -> State:
    access = access.refreshed()
    bookings = list(Booking.objects.filter(traveller=access.user))
    approved = Proposal.objects.filter(traveller=access.user, approved_at__isnull=False)
    listings = access.trip.listings.filter(in_conversation=True).select_related("search")
    suggested = stored.latest(access.trip)
    return State(
        plan=access.trip.plan,
        ledger=(
            *(f"{each.status} {each.kind} {_days(*each.items)} {each.money}" for each in bookings),
            *(f"approved {each.action} {each.kind}" for each in approved),
        ),
        references=tuple(booking.reference for booking in bookings),
        waiting=tuple(
            f"{each.action} {each.kind} {_days(*each.items)}" for each in proposals.undecided(access)
        ),
        searches=tuple(map(_search, listings)),
        remembered=tuple(
            f"{fact.kind} {fact.value} {fact.airport}" for fact in profile.facts_of(access.user)
        ),
        suggested=tuple(idea.place.full_name for idea in suggested.ideas) if suggested else (),
    )


def _days(*items: Item) -> str:
    """The day of each journey, or a stay's check-in and check-out."""
    days = [item.first_day for item in items]
    return " ".join(map(str, [*days, items[0].last_day] if items[0].kind == "stay" else days))


def _item(item: Item) -> str:
    when = f"{item.starts_at:%Y-%m-%d %H:%M}" if item.starts_at else _days(item)
    features = item.offer.amenities if isinstance(item.offer, StayOffer) else ()
    return " ".join(filter(None, (item.kind, when, item.title, item.mode, *features, "pinned" * item.pinned)))


def _search(listing: Listing) -> str:
    def values(part: Any) -> Iterator[str]:
        if isinstance(part, dict) and "name" in part and "zone" in part:  # a place
            yield part["name"]
        elif isinstance(part, dict | list):
            for each in part.values() if isinstance(part, dict) else part:
                yield from values(each)
        elif isinstance(part, str) and part:
            yield part

    return " ".join(["search", *values(listing.search.query)])


def _money(money: Money | None) -> str | None:
    return f"{money.amount.normalize():f} {money.currency}" if money else None


def _nights(plan: Plan) -> int | None:
    return sum(stop.nights for stop in plan.stops) if plan.stops else plan.brief.nights


def _wanted(name: str) -> Callable[[State], object]:
    return lambda state: getattr(state.plan.brief.requirements, name)


def _stated(name: str) -> Callable[[State], object]:
    return lambda state: getattr(state.plan.brief, name)


SLOTS: Mapping[str, Callable[[State], object]] = {
    "origin": lambda state: state.plan.brief.origin and state.plan.brief.origin.full_name,
    "to": lambda state: [wanted.place.full_name for wanted in state.plan.brief.destinations],
    "stops": lambda state: [f"{stop.place.name} {stop.nights}" for stop in state.plan.stops],
    "end": lambda state: state.plan.stops[-1].depart if state.plan.stops else state.plan.brief.end,
    "nights": lambda state: _nights(state.plan),
    "adults": lambda state: state.plan.brief.party.adults,
    "children": lambda state: state.plan.brief.party.children,
    "rooms": lambda state: state.plan.brief.room_count,
    "budget": lambda state: _money(state.plan.brief.budget),
    "nightly_ceiling": lambda state: _money(state.plan.brief.requirements.nightly_ceiling),
    "suggestions": lambda state: len(state.suggested),
    "waiting": lambda state: state.waiting,
    **{name: _stated(name) for name in ("start", "one_way", "pace", "interests", "transport", "lodging")},
    **{
        name: _wanted(name)
        for name in ("nonstop", "cabin", "no_flying", "min_stars", "pets", "step_free", "diets", "day_start")
    },
}
