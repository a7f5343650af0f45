"""Single changes to a trip, each with what it would save or cost. Nothing is saved or previewed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from providers.money import Money
from providers.offers import FlightOffer, Offer, RoomType, StayOffer
from providers.queries import Cabin, FlightQuery
from trips import listings
from trips.planning import flexible, words
from trips.planning.budget import budget_of
from trips.planning.concessions import economies, lengthened
from trips.planning.needs import Search
from trips.planning.plan import Kind, Plan
from trips.planning.savings import savings
from trips.planning.search_words import name_of

TICKETS_NAMED = 2
MINUTES_WORTH_PAYING_FOR = 45

_RANKS: dict[str, int] = {cabin: rank for rank, cabin in enumerate(Cabin)}  # mixed counts as economy


@dataclass(frozen=True)
class Tradeoff:
    change: str
    difference: Money  # to the trip's total


@dataclass(frozen=True)
class _Swap:
    held: Offer
    offer: Offer
    difference: Money

    @property
    def gain(self) -> tuple[float, ...]:
        """Above zero if it is better than what is held."""
        match self.held, self.offer:
            case StayOffer() as old, StayOffer() as new:
                return (new.stars or 0) - (old.stars or 0), (new.rating or 0) - (old.rating or 0)
            case FlightOffer() as old, FlightOffer() as new:
                cabins = _RANKS.get(new.cabin, 0) - _RANKS.get(old.cabin, 0)
                return cabins, int((old.minutes - new.minutes) / MINUTES_WORTH_PAYING_FOR)
        return 0, 0

    @property
    def tradeoff(self) -> Tradeoff:
        verb = "Stay at" if isinstance(self.offer, StayOffer) else "Fly with"
        return Tradeoff(f"{verb} {_named(self.offer)} instead of {_named(self.held)}", self.difference)


def ways_to_save(plan: Plan, search: Search, now: datetime) -> list[Tradeoff]:
    """The largest saving first."""
    found = []
    for swaps in _swaps(plan, search, now):
        no_worse = [swap for swap in swaps if swap.gain[0] >= 0]
        found += [
            min(some, key=lambda swap: swap.difference.amount).tradeoff for some in (swaps, no_worse) if some
        ]
    for label, cheaper in economies(plan, search, now):
        found += _whole(label, plan, cheaper)
    penniless = replace(plan, brief=replace(plan.brief, budget=Money.of(0, plan.currency)))
    tickets = [
        Tradeoff(f"Skip {item.title}", cost * -1)
        for item in savings(penniless)
        if item.price and (cost := plan.convert(item.price))
    ]
    found += tickets[:TICKETS_NAMED]
    return sorted(
        (one for one in dict.fromkeys(found) if one.difference.amount < 0),
        key=lambda one: one.difference.amount,
    )


def upgrades(plan: Plan, most: Money | None, search: Search, now: datetime) -> list[Tradeoff]:
    """The best of each kind that costs no more than `most`, the cheapest first."""
    found = []
    for swaps in _swaps(plan, search, now, dearer_cabin=True):
        better = [swap for swap in swaps if swap.gain > (0, 0) and not (most and most < swap.difference)]
        if better:
            found.append(max(better, key=lambda swap: (swap.gain, -swap.difference.amount)).tradeoff)
    if longer := lengthened(plan, 1, search, now):
        found += [
            one for one in _whole("one more night", plan, longer) if not (most and most < one.difference)
        ]
    return sorted(found, key=lambda one: one.difference.amount)


def _whole(label: str, plan: Plan, other: Plan) -> list[Tradeoff]:
    """Nothing where the other plan has more that is unpriced, which would pass for a saving."""
    before, after = budget_of(plan), budget_of(other)
    if len(after.unpriced) + len(after.unconverted) > len(before.unpriced) + len(before.unconverted):
        return []
    return [Tradeoff(label[0].upper() + label[1:], after.total - before.total)]


def _swaps(
    plan: Plan, search: Search, now: datetime, *, dearer_cabin: bool = False
) -> Iterator[Sequence[_Swap]]:
    """For each ticket and stay that could still change, the suitable offers that could take its place."""
    queries = list(flexible.shifts(plan, search, now.date())[0].queries)
    if dearer_cabin and not plan.brief.requirements.cabin:
        queries += [replace(q, cabin=Cabin.PREMIUM_ECONOMY) for q in queries if isinstance(q, FlightQuery)]
    for query, result in zip(queries, search(queries), strict=True):
        if held := _held(plan, query):
            yield [
                _Swap(held, option.offer, option.difference)
                for option in listings.candidates(result.offers, query, plan)
                if option.difference
                and option.suits
                and not option.selected
                and _is_fair(option.offer, held, now)
            ]


def _held(plan: Plan, query: flexible.Dated) -> Offer | None:
    for item in plan.of_kind(Kind.FLIGHT, Kind.STAY):
        if isinstance(query, FlightQuery):
            if item.kind is Kind.FLIGHT and item.first_day == query.legs[0].day:
                return item.offer
        elif item.kind is Kind.STAY and item.first_day == query.check_in:
            return item.offer
    return None


def _is_fair(offer: Offer, held: Offer, now: datetime) -> bool:
    """On sale, and not a bed in a dormitory set against a room."""
    shared = [isinstance(one, StayOffer) and one.room_type is RoomType.SHARED_ROOM for one in (offer, held)]
    return shared != [True, False] and not (offer.receipt.expires_at and offer.receipt.expires_at <= now)


def _named(offer: Offer) -> str:
    if isinstance(offer, FlightOffer):
        stops = sum(journey.stops for journey in offer.journeys)
        cabin = "" if offer.cabin is Cabin.ECONOMY else f"{words.label(offer.cabin)}, "
        way = words.count(stops, "stop") if stops else "nonstop"
        return f"{words.listing(offer.airlines)} ({cabin}{way}, {words.duration(offer.minutes)} in all)"
    if isinstance(offer, StayOffer):
        marks = [
            words.count(offer.stars, "star") if offer.stars else "",
            f"rated {offer.rating:g}" if offer.rating else "",
        ]
        return f"{offer.name} ({', '.join(filter(None, marks))})" if any(marks) else offer.name
    return name_of(offer)
