"""From a plan and candidates to a plan with days: what may move, what may be picked, and for how much."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta

from providers.offers import Experience
from providers.places import Place
from trips.planning.budget import budget_of
from trips.planning.items import activity
from trips.planning.matching import is_named, name_key
from trips.planning.plan import Allowance, Item, Kind, Plan, days_between
from trips.planning.schedule.clock import of_clock
from trips.planning.schedule.day import LIMITS
from trips.planning.schedule.stretches import Stretch, stretches
from trips.planning.schedule.town import Town, price_of
from trips.planning.schedule.wishes import Claim, Wish, is_ruled_out, is_worth_offering
from trips.planning.settle import daily_allowance
from trips.planning.taste import NO_TASTE, Taste

FURTHEST_KM = 200  # from a stop, for something to be visited from it
_LONGEST_APPOINTMENT = timedelta(hours=12)  # anything longer is a pass or a hire, and blocks nothing
_NIGHTS_FOR_A_DAY_TRIP = 5
_SHORTLIST = 1.5  # candidates weighed, for each visit that the days could hold
_SHORTEST_SHORTLIST = 40
_RESTAURANTS_A_DAY = 2  # weighed apart from the sights, which they would otherwise crowd out


def schedule(
    plan: Plan,
    candidates: Sequence[Experience],
    *,
    days: Collection[date] | None = None,
    fill: bool = True,
    afresh: bool = False,
    wet: Collection[tuple[str, date]] = (),
    taste: Taste = NO_TASTE,
) -> Plan:
    """The plan with its visits and meals arranged, on `days` alone if they are given.

    What is pinned or booked never moves. What is already planned stays where it is if it can, and becomes an
    idea if it fits nowhere. `fill=False` picks nothing new; `afresh=True` first forgets earlier picks.
    `wet` holds a place's id and a day for each forecast of rain.
    """
    loose = [item for item in plan.items if _is_loose(plan, item, days)]
    meals = [item for item in loose if _is_own_meal(item)]
    forgotten = [item for item in loose if _is_own_pick(item) and (afresh or not _place_of(plan, item))]
    pool = [
        *(candidates if fill else ()),
        *(item.offer for item in forgotten if isinstance(item.offer, Experience)),
    ]
    rest = plan.without([*meals, *forgotten])
    gone = {item.id for item in (*meals, *forgotten)}
    movable = [item for item in loose if item.id not in gone]
    fresh = _unplanned(rest, pool)
    must_sees = [activity(experience, plan.brief.party) for experience in _must_sees(rest, fresh)]
    fresh = [experience for experience in fresh if all(item.id != experience.id for item in must_sees)]

    towns = _towns(rest, [*movable, *must_sees], fresh, days, wet, taste.likings(fresh, plan))
    for town in towns:
        town.settle()
    usual_meals = {
        meal.id: of_clock(meal.starts_at.time()) for meal in meals if meal.starts_at and not afresh
    }
    if fresh:
        settled = [item for town in towns for item in town.planned]
        _fill(towns, _money_left(rest.without(movable).with_items(*settled)))
    timed = {item.id: item for town in towns for item in town.items(usual_meals)}

    left_out = [item for item in (*movable, *(must_sees if days is None else ())) if item.id not in timed]
    replaced = {item.id for item in loose}
    items = [timed.pop(item.id, item) for item in plan.items if item.id in timed or item.id not in replaced]
    return replace(plan, items=(*items, *timed.values())).shelved(*left_out)


def _is_loose(plan: Plan, item: Item, days: Collection[date] | None) -> bool:
    if not item.is_activity or item.is_fixed:
        return False
    if item.first_day is None:
        return True
    unlisted = any(
        item.first_day in days_between(stop.arrive, stop.depart)
        for stop in plan.stops
        if not isinstance(stop.place, Place)
    )
    if unlisted and not _is_own_meal(item) and not (_is_own_pick(item) and _place_of(plan, item)):
        return False
    return days is None or item.first_day in days


def _is_own_meal(item: Item) -> bool:
    return (
        item.kind is Kind.MEAL
        and item.placeholder
        and item.id.startswith(("lunch-", "dinner-"))
        and not item.chosen
    )


def _is_own_pick(item: Item) -> bool:
    return isinstance(item.offer, Experience) and not item.chosen and item.starts_at is not None


def takes_time(item: Item) -> bool:
    if item.kind is Kind.OTHER and item.starts_at and item.ends_at:
        return item.ends_at - item.starts_at <= _LONGEST_APPOINTMENT
    return item.starts_at is not None and (item.is_activity or item.kind is Kind.OTHER)


def _place_of(plan: Plan, item: Item) -> Place | None:
    """The stop from which it is visited."""
    stops = [(stop, stop.place) for stop in plan.stops if isinstance(stop.place, Place)]
    if isinstance(item.offer, Experience):
        own = next((place for _, place in stops if place.id == item.offer.place_id), None)
        if own or _is_own_pick(item):
            return own
    if position := item.position:
        stops = [pair for pair in stops if position.km_to(pair[1].position) <= FURTHEST_KM]
        stops.sort(key=lambda pair: position.km_to(pair[1].position))
    else:
        stops.sort(key=lambda pair: (pair[0].arrive != item.first_day, -pair[0].nights))
    day = item.first_day
    that_day = [place for stop, place in stops if day and stop.arrive <= day <= stop.depart]
    return next(iter(that_day or [place for _, place in stops]), None)


def _unplanned(plan: Plan, pool: Iterable[Experience]) -> list[Experience]:
    """Once each, and none that the trip has or had, even from another source. The order given is ignored."""
    towns = {stop.place.id for stop in plan.stops if isinstance(stop.place, Place)}
    known = [item for item in (*plan.items, *plan.ideas) if item.is_activity]
    ids = {*plan.declined, *(item.id for item in known)}
    names = {
        (item.offer.place_id if isinstance(item.offer, Experience) else None, name_key(item.title))
        for item in known
    }
    fresh = []
    for experience in sorted(pool, key=lambda experience: (-experience.prominence, experience.id)):
        called = [name_key(name) for name in (experience.name, *experience.aliases)]
        repeats = any((place, name) in names for name in called for place in (experience.place_id, None))
        if experience.place_id in towns and experience.id not in ids and not repeats:
            fresh.append(experience)
            ids.add(experience.id)
            names.add((experience.place_id, called[0]))
    return fresh


def _must_sees(plan: Plan, fresh: Sequence[Experience]) -> list[Experience]:
    """The most prominent match for each name that the plan lacks."""
    found: list[Experience] = []
    for name in plan.brief.requirements.must_see:
        planned = any(is_named(item, name) for item in plan.items if item.is_activity)
        match = next((experience for experience in fresh if is_named(experience, name)), None)
        if match and not planned and match not in found:
            found.append(match)
    return found


def _towns(
    plan: Plan,
    movable: Sequence[Item],
    fresh: Sequence[Experience],
    days: Collection[date] | None,
    wet: Collection[tuple[str, date]],
    likings: Mapping[str, float],
) -> list[Town]:
    free: dict[str, list[Stretch]] = {}
    for stretch in stretches(plan):
        if days is None or stretch.day in days:
            free.setdefault(stretch.place.id, []).append(stretch)
    wishes: dict[str, list[Wish]] = {place_id: [] for place_id in free}
    for item in movable:
        asked_for = item.chosen or any(is_named(item, name) for name in plan.brief.requirements.must_see)
        unwanted = isinstance(item.offer, Experience) and is_ruled_out(item.offer, plan.brief)
        if (place := _place_of(plan, item)) and place.id in free and (asked_for or not unwanted):
            wishes[place.id].append(Wish(item, Claim.ASKED_FOR if asked_for else Claim.PLANNED))
    moving = {item.id for item in movable}
    fixed = [item for item in plan.items if takes_time(item) and item.id not in moving]
    money = _money_left(plan)
    towns = []
    for place_id, own in free.items():
        first, last = own[0].day, own[-1].day
        wishes[place_id] += [
            Wish(item, Claim.FIXED)
            for item in fixed
            if item.first_day and item.first_day <= last and (item.last_day or item.first_day) >= first
        ]
        local = [one for one in fresh if one.place_id == place_id]
        wishes[place_id] += _shortlist(plan, own, local, money, likings)
        towns.append(Town(plan, own, wishes[place_id], {day for at, day in wet if at == place_id}))
    return towns


def _shortlist(
    plan: Plan,
    free: Sequence[Stretch],
    fresh: Sequence[Experience],
    money: float,
    likings: Mapping[str, float],
) -> list[Wish]:
    """The best candidates that can be afforded, with free ones in reserve and few day trips."""
    brief, place = plan.brief, free[0].place
    wishes = [
        Wish(activity(one, brief.party), Claim.CANDIDATE, likings.get(one.id, 1.0))
        for one in fresh
        if is_worth_offering(one, brief)
    ]
    wishes = [wish for wish in wishes if price_of(plan, wish.item) <= money]
    wishes.sort(key=lambda wish: -wish.worth(brief))
    nights = max(stop.nights for stop in plan.stops if stop.place == place)
    taken = sum(
        isinstance(item.offer, Experience) and item.offer.day_trip and item.offer.place_id == place.id
        for item in plan.items
    )
    day_trips = max(0, (nights - 1) // (_NIGHTS_FOR_A_DAY_TRIP - 1) - taken)
    size = max(_SHORTEST_SHORTLIST, int(len(free) * LIMITS[brief.pace].visits * _SHORTLIST))
    in_town = [wish for wish in wishes if not wish.is_day_trip and wish.item.kind is not Kind.MEAL]
    reserve = [wish for wish in in_town[size:] if money < math.inf and not price_of(plan, wish.item)]
    return [
        *[wish for wish in wishes if wish.is_day_trip][:day_trips],
        *in_town[:size],
        *reserve[: size // 2],
        *_everyday_restaurants(plan, wishes)[: _RESTAURANTS_A_DAY * len(free)],
    ]


def _everyday_restaurants(plan: Plan, wishes: Sequence[Wish]) -> list[Wish]:
    """A meal that costs more than the whole day's food is for the traveller to choose."""
    daily = plan.convert(daily_allowance(plan, Allowance.FOOD) * plan.brief.party.size)
    most = daily.minor_units if daily else math.inf
    return [wish for wish in wishes if wish.item.kind is Kind.MEAL and price_of(plan, wish.item) <= most]


def _money_left(plan: Plan) -> float:
    remaining = budget_of(plan).remaining
    return math.inf if remaining is None else max(0, remaining.minor_units)


def _fill(towns: Sequence[Town], money: float) -> None:
    """Money goes to every town's landmarks first, then by days. What one town leaves, the others may use."""
    for index, town in enumerate(towns):
        share = money
        if money < math.inf:
            landmarks = sum(later.landmarks_price for later in towns[index:])
            days = sum(len(later.days) for later in towns[index:])
            share = town.landmarks_price * min(1, money / (landmarks or 1))
            share += max(0, money - landmarks) * len(town.days) / days
        town.fill(money if town is towns[-1] else share)
        money -= town.spent
    for town in towns[:-1] if money < math.inf else ():
        money += town.spent
        town.fill(money, quickly=True)
        money -= town.spent
