"""Choosing an offer: it takes the place of whatever met the same need, and the trip adjusts around it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time

from providers.offers import Experience, FlightOffer, GroundOffer, Offer, StayOffer
from trips.planning import edits, words
from trips.planning.commitments import displaced, refuse_to_strand, replacing
from trips.planning.compare import describe_item, moves
from trips.planning.dating import dated
from trips.planning.draft import draft
from trips.planning.items import activity, items_for
from trips.planning.legs import following_transport, leg_number, legs_of
from trips.planning.needs import Search, is_travellers_own, query_for_nights, stay_query
from trips.planning.plan import Change, Item, Kind, Plan, PlanError, Stop
from trips.planning.requirements import SAME_TOWN_KM, assess
from trips.planning.schedule import schedule
from trips.planning.transfers import with_transfers


def select(
    plan: Plan,
    offer: Offer,
    search: Search,
    now: datetime,
    day: date | None = None,
    clock: time | None = None,
) -> Change:
    if isinstance(offer, Experience):
        if plan.stops and not any(offer.place_id == getattr(stop.place, "id", None) for stop in plan.stops):
            raise PlanError(f"{offer.name} isn't in any of this trip's stops.")
        return edits.add(plan, activity(offer, plan.brief.party), day, clock)
    items = [replace(item, chosen=True) for item in items_for(offer, plan.brief.party)]
    names = words.listing(map(describe_item, items))
    if any(item.offer == offer for item in plan.items):
        return Change(plan, f"Already selected: {names}")
    _refuse_unusable(offer, items, plan, now)
    chosen = replacing(plan, items)
    if not isinstance(offer, StayOffer):
        chosen = around_transport(chosen, items, search, now)
        refuse_to_strand(plan, chosen, booked_only=True)
    if breaks_a_ticket(plan, items):
        chosen = draft(chosen, search, now).plan
    chosen = schedule(chosen, (), fill=False)
    return Change(chosen, f"Selected {names}", tuple(moves(plan.with_items(*items), chosen)))


def is_selected(offer: Offer, plan: Plan) -> bool:
    return any(item.offer and item.offer.id == offer.id for item in plan.items)


def breaks_a_ticket(plan: Plan, items: Sequence[Item]) -> bool:
    """Whether they replace one direction of a return ticket, which leaves the other to be found again."""
    legs = {leg_number(item, plan) for item in items}
    return any(old.is_transport and leg_number(old, plan) not in legs for old in displaced(plan, items))


def around_transport(plan: Plan, items: Sequence[Item], search: Search, now: datetime) -> Plan:
    """Make the dates, the stays and the transfers follow transport that was just put in the plan."""
    booked = (item for item in plan.items if item.booked and item.is_transport)
    brief, days = plan.brief, {leg_number(item, plan): item.first_day for item in (*booked, *items)}
    start = days.get(1) or brief.start
    end = days.get(len(plan.stops) + 1) or (plan.stops[-1].depart if start == brief.start else brief.end)
    if (start, end) != (brief.start, plan.stops[-1].depart):
        nights = None if end else brief.nights
        brief = replace(brief, start=start, arrive=None, end=end, nights=nights).confirming("dates", "length")
        if start and end and end < start:
            raise PlanError("That would put the return before the departure.")
        return draft(dated(replace(plan, brief=brief), now.date()), search, now).plan
    followed = with_transfers(following_transport(plan), search)
    for before, after in zip(plan.stops, followed.stops, strict=True):
        if before != after:
            followed = _with_stay_moved(followed, before, after, search)
    return followed


def _with_stay_moved(plan: Plan, before: Stop, after: Stop, search: Search) -> Plan:
    """The same property, quoted again for the new nights. If it can't be, the checker says what is amiss."""
    stay = next((s for s in plan.of_kind(Kind.STAY) if s.first_day == before.arrive), None)
    query = query_for_nights(plan, after, after.arrive, stay.last_day) if stay and stay.last_day else None
    if not (stay and query) or is_travellers_own(stay):
        return plan
    (result,) = search([query])
    same = next((o for o in result.offers if isinstance(o, StayOffer) and o.name == stay.title), None)
    if same is None:
        return plan
    (requoted,) = items_for(same, plan.brief.party)
    return plan.without([stay]).with_items(replace(requoted, chosen=stay.chosen))


def _refuse_unusable(
    offer: FlightOffer | StayOffer | GroundOffer, items: Sequence[Item], plan: Plan, now: datetime
) -> None:
    edits.require_stops(plan)
    if offer.receipt.expires_at and offer.receipt.expires_at <= now:
        raise PlanError("That offer has expired. Search again for a fresh price.")
    if doubt := next((doubt for item in items for doubt in assess(item, plan) if doubt.broken), None):
        remedy = "Search again." if doubt.requirement == "party" else "Change that in the brief to choose it."
        raise PlanError(f"{doubt.message} {remedy}")
    if isinstance(offer, StayOffer):
        if not any(_is_for(offer, stop, plan) for stop in plan.stops):
            nights = words.span(offer.check_in, offer.check_out)
            raise PlanError(f"{offer.name}, {nights}, doesn't match the trip as it now is. Search again.")
        return
    days = {leg.number: leg.day for leg in legs_of(plan)}
    for item in items:
        number = leg_number(item, plan)
        if number not in days or (1 < (number or 0) <= len(plan.stops) and item.first_day != days[number]):
            raise PlanError(f"{describe_item(item)} isn't one of this trip's journeys now. Search again.")


def _is_for(stay: StayOffer, stop: Stop, plan: Plan) -> bool:
    """All the stop's nights, or all that the traveller's own stays leave."""
    rest = stay_query(plan.without(item for item in plan.items if not is_travellers_own(item)), stop)
    spans = [(stop.arrive, stop.depart), *([(rest.check_in, rest.check_out)] if rest else [])]
    town = stop.place.position
    in_town = not (stay.position and town) or stay.position.km_to(town) <= SAME_TOWN_KM
    return in_town and (stay.check_in, stay.check_out) in spans
