"""Flexible dates: the whole trip moved by a few days, priced at its cheapest suitable fares and stays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import StrEnum

from providers.money import Money
from providers.offers import FlightOffer, Offer, RoomType, StayOffer
from providers.queries import FlightQuery, StayQuery
from providers.results import Result, Status
from trips.planning import words
from trips.planning.briefing import update_brief
from trips.planning.items import items_for
from trips.planning.legs import first_night, leg_number
from trips.planning.needs import Search, is_travellers_own, passages, stay_query
from trips.planning.plan import Item, Kind, Plan
from trips.planning.requirements import assess, is_doubtful_stay
from trips.planning.updates import BriefUpdate
from trips.planning.worth import cost_of

MAX_SHIFT = 3
Dated = FlightQuery | StayQuery


class State(StrEnum):
    PRICED = "priced"
    UNASKED = "unasked"
    FAILED = "failed"
    SPENT = "spent"
    EMPTY = "empty"
    UNSUITABLE = "unsuitable"  # there are offers, and each breaks a requirement
    UNPRICED = "unpriced"
    EXPIRED = "expired"


@dataclass(frozen=True)
class Shift:
    days: int  # negative is earlier
    start: date
    end: date
    queries: tuple[Dated, ...] = ()
    obstacle: str = ""  # why the trip can't move there, in which case nothing is searched for

    @property
    def label(self) -> str:
        length = words.count(abs(self.days), "day")
        return f"{length} {'earlier' if self.days < 0 else 'later'}" if self.days else "Your dates"

    @property
    def update(self) -> BriefUpdate:
        return BriefUpdate(start=self.start, end=self.end)


@dataclass(frozen=True)
class Part:
    """One fare or one stay."""

    query: Dated
    state: State
    result: Result | None = None
    offer: Offer | None = None
    cost: Money | None = None
    lands_on_another_day: bool = False  # than the one from which its stay was priced


@dataclass(frozen=True)
class Priced:
    shift: Shift
    parts: Sequence[Part]
    total: Money | None  # only where every part has a price
    difference: Money | None  # against the flights and stays now chosen

    @property
    def was_searched(self) -> bool:
        return any(part.result for part in self.parts)


def moved(plan: Plan, days: int) -> Shift:
    """Only its dates. The plan must have stops."""
    step = timedelta(days=days)
    return Shift(days, (plan.brief.start or plan.stops[0].arrive) + step, plan.stops[-1].depart + step)


def shifts(plan: Plan, search: Search, today: date) -> list[Shift]:
    """The nearest first. `search` is asked only for estimates over land, which cost nothing."""
    if not plan.stops:
        return []
    bare = plan.without(item for item in plan.items if not is_travellers_own(item))
    over_land = {leg_number(item, plan) for item in plan.of_kind(Kind.GROUND)}
    flown = [way.flights for way in passages(bare, search) if way.legs[0].number not in over_land]

    def shift(days: int) -> Shift:
        dates, step = moved(plan, days), timedelta(days=days)
        if dates.start < today:
            return replace(dates, obstacle="That day has passed.")
        if days and (problem := update_brief(plan, dates.update, today).problem):
            return replace(dates, obstacle=problem)
        flights = [
            replace(query, legs=tuple(replace(leg, day=leg.day + step) for leg in query.legs))
            for query in filter(None, flown)
        ]
        stops = [replace(stop, arrive=stop.arrive + step, depart=stop.depart + step) for stop in plan.stops]
        return replace(dates, queries=(*flights, *filter(None, (stay_query(bare, stop) for stop in stops))))

    return [shift(days) for days in sorted(range(-MAX_SHIFT, MAX_SHIFT + 1), key=abs)]


def cost_now(plan: Plan, needed: Sequence[Dated]) -> Money | None:
    """Of the flights and stays that would move; None while one is missing or has no price."""
    items = [item for item in plan.of_kind(Kind.FLIGHT, Kind.STAY) if not is_travellers_own(item)]
    costs = [item.price and plan.convert(item.price) for item in items]
    if len({item.offer.id for item in items if item.offer}) < len(needed) or not (costs and all(costs)):
        return None
    return Money.sum(filter(None, costs), plan.currency)


def priced(shift: Shift, results: Mapping[Dated, Result], plan: Plan, now: datetime) -> Priced:
    parts = [cheapest(query, results.get(query), plan, now) for query in shift.queries]
    parts = [replace(part, lands_on_another_day=_lands_apart(part.offer, shift, plan)) for part in parts]
    costs = [part.cost for part in parts]
    total = Money.sum(filter(None, costs), plan.currency) if costs and all(costs) else None
    current = cost_now(plan, shift.queries)
    return Priced(shift, parts, total, total - current if total and current else None)


def cheapest(query: Dated, result: Result | None, plan: Plan, now: datetime) -> Part:
    if result is None:
        return Part(query, State.UNASKED)
    if not result.offers:
        states = {Status.FAILED: State.FAILED, Status.SPENT: State.SPENT}
        return Part(query, states.get(result.status, State.EMPTY), result)

    def items(offer: Offer) -> Sequence[Item]:
        return items_for(offer, plan.brief.party)

    suitable = [o for o in result.offers if not any(d.broken for i in items(o) for d in assess(i, plan))]
    live = [offer for offer in suitable if not offer.receipt.expires_at or offer.receipt.expires_at > now]
    costed = [(offer, cost) for offer in live if (cost := cost_of(offer, plan))]
    if not costed:
        return Part(
            query, State.UNPRICED if live else State.EXPIRED if suitable else State.UNSUITABLE, result
        )
    offer, cost = min(costed, key=lambda one: (_is_a_step_down(one[0], query, plan), one[1].amount))
    return Part(query, State.PRICED, result, offer, cost)


def _is_a_step_down(offer: Offer, query: Dated, plan: Plan) -> bool:
    """A dormitory's price, set against a hotel's, would pass for a saving made by the dates."""
    if not (isinstance(offer, StayOffer) and isinstance(query, StayQuery)):
        return False
    stays = (item.offer for item in plan.items if isinstance(item.offer, StayOffer))
    spans = [(stop.arrive, stop.depart) for stop in plan.stops if stop.place == query.place]
    now = next((stay for stay in stays if any(first <= stay.check_in < last for first, last in spans)), None)
    shares = offer.room_type is RoomType.SHARED_ROOM and not (now and now.room_type is RoomType.SHARED_ROOM)
    fewer_stars = now is not None and (offer.stars or 0) < (now.stars or 0)
    return shares or fewer_stars or is_doubtful_stay(items_for(offer, plan.brief.party)[0], plan)


def _lands_apart(offer: Offer | None, shift: Shift, plan: Plan) -> bool:
    if not isinstance(offer, FlightOffer) or not any(isinstance(q, StayQuery) for q in shift.queries):
        return False
    nights = {number: stop.arrive + timedelta(days=shift.days) for number, stop in enumerate(plan.stops, 1)}
    return any(
        first_night(item) != nights[number]
        for item in items_for(offer, plan.brief.party)
        if (number := leg_number(item, plan)) in nights
    )
