"""From a brief to dated stops: which towns, in which order, for how many nights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from providers.atlas import airport_size, airports_for, same_landmass, towns_in
from providers.atlas.sights import starter_sights
from providers.flight_times import usual_days_later
from providers.places import Place, PlaceKind
from providers.queries import Mode
from trips.planning import words
from trips.planning.airport_towns import around_own_flights, own_journey
from trips.planning.brief import MAX_DAYS, MAX_STOPS, Brief, Destination, Need
from trips.planning.items import days_on_the_road
from trips.planning.legs import first_night, stated_mode
from trips.planning.plan import Plan, PlanError, Question, Stop
from trips.planning.route import HOME, Halt, Link, Wish, find_route

NIGHTS_PER_PROPOSED_STOP = 3.5
SIGHTS_PER_NIGHT = 6  # puts a starter city on the scale of other towns
ROAD_KM_PER_HOUR = 65  # as the crow flies
NEAR_ENOUGH_KM = 400  # to arrive the same day by any means
LONG_HAUL_KM = 3000
# What these count for in a link's cost.
SEA_CROSSING_KM = 300
AIRPORT_SIZE_KM = 200
OUT_OF_ORDER_KM = 20  # enough to settle a tie in favour of the order given
TOO_LONG = f"Voyager plans trips of up to {MAX_DAYS} days. Shorten this one, or split it in two."
TOO_MANY_STOPS = f"Voyager plans trips of up to {MAX_STOPS} stops. Drop some, or split the trip in two."


def lay_out(plan: Plan) -> tuple[Stop, ...]:
    """The stops for a brief that has destinations, a start, and an end or a length."""
    brief = plan.brief
    assert brief.start is not None
    layout = _layout(plan)
    nights, last_day = layout.length()
    if last_day + 1 > MAX_DAYS:
        raise PlanError(TOO_LONG)
    shares = _share_nights(layout.towns, nights)
    for slack in (2, nights) if any(town.present_on for town in layout.towns) else (0, 2):
        wishes = [
            Wish(
                share, 0 if town.nights else slack, tuple((day - brief.start).days for day in town.present_on)
            )
            for town, share in zip(layout.towns, shares, strict=True)
        ]
        if halts := find_route(wishes, layout.link, last_day=last_day, keep_order=brief.keep_order):
            return tuple(layout.stop(halt, brief.start) for halt in halts)
    dated = [f"{town.place.name} on {words.day(day)}" for town in layout.towns for day in town.present_on]
    if not dated:
        raise Question("Those nights don't fit the dates once the journeys are counted. Which should change?")
    raise Question(f"No order of stops has you in {words.listing(dated)} within the trip. What can move?")


def days_to_first_stop(plan: Plan) -> int:
    """How long after leaving home the first night falls."""
    return _layout(plan).rough_route()[0].arrive


def _layout(plan: Plan) -> "_Layout":
    return _Layout(plan, around_own_flights(plan, towns_for(plan.brief), _rough_nights(plan.brief)))


def _rough_nights(brief: Brief) -> int:
    return (brief.end - brief.start).days if brief.start and brief.end else brief.nights or 0


def towns_for(brief: Brief) -> list[Destination]:
    """The destinations, with stops proposed for each region or country."""
    towns: list[Destination] = []
    for wanted in brief.destinations:
        if wanted.place.is_base:
            towns.append(wanted)
            continue
        nights = wanted.nights or _rough_nights(brief) // len(brief.destinations)
        most = 6 if wanted.place.kind is PlaceKind.COUNTRY else 3
        count = wanted.stop_count or max(1, min(most, int(nights / NIGHTS_PER_PROPOSED_STOP)))
        if count > MAX_STOPS:
            raise PlanError(TOO_MANY_STOPS)
        taken = {other.place.id for other in (*brief.destinations, *towns)}
        taken |= {brief.origin.id} if isinstance(brief.origin, Place) else set()
        places = [town for town in towns_in(wanted.place, count + len(taken)) if town.id not in taken][:count]
        if len(places) < (wanted.stop_count or 1):
            raise Question(f"I know too few towns in {wanted.place.name}. Which would you like to stay in?")
        proposed = [Destination(place=place) for place in places]
        if wanted.nights:
            shares = _share_nights(proposed, wanted.nights)
            proposed = [replace(town, nights=share) for town, share in zip(proposed, shares, strict=True)]
        towns += [
            replace(proposed[0], present_on=wanted.present_on, arrive_by=wanted.arrive_by),
            *proposed[1:],
        ]
    if len(towns) > MAX_STOPS:
        raise PlanError(TOO_MANY_STOPS)
    return towns


def _share_nights(towns: Sequence[Destination], nights: int) -> list[int]:
    """Stated nights stand. The rest go one at a time to whichever town has the most left to see."""
    if len(towns) == 1:
        return [nights]
    shares = [town.nights or 1 for town in towns]
    open_towns = [index for index, town in enumerate(towns) if not town.nights]
    spare = nights - sum(shares)
    if spare < 0 or (spare and not open_towns):
        needed = f"{'at least ' if open_towns else ''}{words.count(sum(shares), 'night')}"
        raise Question(f"Those stops take {needed}, but the trip has {nights}. Which should change?")

    worth = [_nights_worth(town.place) for town in towns]
    for _ in range(spare):
        shares[max(open_towns, key=lambda index: worth[index] / (shares[index] + 0.5))] += 1
    return shares


def _nights_worth(place: Place) -> float:
    """By its sights where they are bundled: size alone would put Osaka above Kyoto."""
    if sights := starter_sights(place):
        return len(sights) / SIGHTS_PER_NIGHT
    return 3.0 if place.kind is PlaceKind.ISLAND else max(1.5, math.log10(place.population + 1) - 3)


@dataclass(frozen=True)
class _Layout:
    plan: Plan
    towns: Sequence[Destination]

    def length(self) -> tuple[int, int]:
        """The nights at the stops, and the day of leaving the last one."""
        brief, route = self.plan.brief, self.rough_route()
        under_way = route[-1].depart - len(route)
        if brief.start is None or brief.end is None:
            return brief.nights or 0, (brief.nights or 0) + under_way
        last_day = (brief.end - brief.start).days
        if last_day < under_way:
            raise Question("Getting there takes longer than those dates allow. Can you stay longer?")
        return last_day - under_way, last_day

    def rough_route(self) -> tuple[Halt, ...]:
        """The best order with a night in each, which shows how many days go on travel."""
        route = find_route([Wish(1)] * len(self.towns), self.link, keep_order=self.plan.brief.keep_order)
        assert route is not None  # every link exists
        return route

    def stop(self, halt: Halt, start: date) -> Stop:
        arrive, depart = start + timedelta(days=halt.arrive), start + timedelta(days=halt.depart)
        return Stop(place=self.towns[halt.wish].place, arrive=arrive, depart=depart)

    def link(self, start: int, end: int) -> Link:
        if HOME not in (start, end):
            way = self._between(self.towns[start].place, self.towns[end].place)
            return replace(way, cost=way.cost + OUT_OF_ORDER_KM * (end < start))
        brief, town = self.plan.brief, self.towns[max(start, end)].place
        if own := own_journey(self.plan, self.towns, 1 if start == HOME else len(self.towns) + 1):
            # Their tickets fix where the trip begins or ends, so the distance from there counts heavily.
            gateway = own.destination if start == HOME else own.origin
            km = gateway.position.km_to(town.position) if gateway and gateway.position else 0
            night = first_night(own)
            return Link(km * 10, (night - own.first_day).days if night and own.first_day else 0)
        if not isinstance(brief.origin, Place) or brief.transport is Need.NOT_NEEDED:
            return Link(0)
        if end == HOME and brief.one_way:
            return Link(0)
        way = self._between(brief.origin, town)
        if way.cost > LONG_HAUL_KM:
            # On a long flight a little more distance matters less than a well-served airport.
            way = replace(way, cost=way.cost / 4 - AIRPORT_SIZE_KM * airport_size(airports_for(town)[0].code))
        return way if start == HOME else Link(way.cost)

    def _between(self, origin: Place, destination: Place) -> Link:
        km = origin.position.km_to(destination.position)
        brief, by_road = self.plan.brief, same_landmass(origin, destination)
        if km < NEAR_ENOUGH_KM:
            days = 0
        elif brief.requirements.no_flying or stated_mode(brief, origin, destination) not in (
            None,
            Mode.FLIGHT,
        ):
            days = days_on_the_road(round(km / ROAD_KM_PER_HOUR * 60)) if km > 1400 and by_road else 0
        else:
            days = usual_days_later(airports_for(origin)[0], airports_for(destination)[0])
        return Link(km + (0 if by_road else SEA_CROSSING_KM), days)
