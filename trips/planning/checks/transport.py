"""no_transport, and wrong_place for legs that start or end in the wrong town or on the wrong day."""

from collections.abc import Iterator

from trips.planning import words
from trips.planning.brief import Need
from trips.planning.checks.common import distance, ids, search_again
from trips.planning.checks.course import TOWN_KM, Course
from trips.planning.checks.hops import REACH_KM, Hop, Somewhere, km_apart
from trips.planning.findings import Finding, Level, Remedy, Repair, Rule
from trips.planning.plan import Item, Kind

LOCAL_KM = 100  # a gap that local transport covers, as from Kyoto to its airport
HOME_AIRPORT_KM = 400
_FIND_ONE = Repair(Remedy.REDRAFT, "Find a way")


def missing_or_astray(course: Course) -> Iterator[Finding]:
    if not course.hops:
        return
    outward, *between, homeward = course.hops
    for hop in between:
        if not hop.legs and hop.origin and hop.destination and not _goes_nowhere(hop):
            route = f"from {hop.origin.name} to {hop.destination.name}"
            yield _missing(f"No way {route} on {words.span(hop.first_day, hop.first_day)}.")
    yield from _from_and_to_home(course, outward, homeward)
    for hop in course.hops:
        yield from _gaps(hop, course)
        yield from _wrong_day(hop, course)
    for leg in course.outings:
        yield from _stray(leg, course)


def _missing(message: str) -> Finding:
    return Finding(Rule.NO_TRANSPORT, Level.WARNING, message, repair=_FIND_ONE)


def _goes_nowhere(hop: Hop) -> bool:
    if not (hop.origin and hop.destination):
        return False
    here, there = hop.origin.position, hop.destination.position
    return here.km_to(there) <= TOWN_KM if here and there else hop.origin.name == hop.destination.name


def _from_and_to_home(course: Course, outward: Hop, homeward: Hop) -> Iterator[Finding]:
    brief, first, last = course.plan.brief, course.plan.stops[0], course.plan.stops[-1]
    ways = {}
    if not outward.legs and not _goes_nowhere(outward):
        ways["there"] = f"to {first.place.name} for {words.span(first.arrive, first.arrive)}"
    if not homeward.legs and not _goes_nowhere(homeward) and not brief.one_way:
        ways["home"] = f"home on {words.span(last.depart, last.depart)}"
    if not ways or brief.transport is Need.NOT_NEEDED:
        return
    if brief.transport is Need.ARRANGED:
        message = f"You have arranged your way {words.listing(ways)}. Add its times to have them checked."
        yield Finding(Rule.NO_TRANSPORT, Level.UNCHECKED, message)
    elif brief.origin is None and not (outward.legs or homeward.legs):
        message = (
            f"The trip doesn't say where you start from, so the way {words.listing(ways)} isn't checked."
        )
        yield Finding(Rule.NO_TRANSPORT, Level.UNCHECKED, message)
    else:
        yield from (_missing(f"No way {way}.") for way in ways.values())


def _gaps(hop: Hop, course: Course) -> Iterator[Finding]:
    """Each leg must start where the last one ended."""
    for index, leg in enumerate(hop.legs):
        before = hop.legs[index - 1].destination if index else hop.origin
        yield from _gap(leg, "leaves from", leg.origin, before, not index and hop is course.hops[0], course)
    if hop.legs:
        leg = hop.legs[-1]
        yield from _gap(leg, "ends at", leg.destination, hop.destination, hop is course.hops[-1], course)
        vague = [leg for leg in hop.legs if km_apart(leg.origin, leg.destination) is None]
        if vague and not (hop.reaches(hop.legs[-1]) and hop.leaves(hop.legs[0])):
            message = (
                f"Voyager can't tell where {vague[0].title} starts and ends, so its route isn't checked."
            )
            yield Finding(Rule.NO_TRANSPORT, Level.UNCHECKED, message, ids(vague))


def _gap(
    leg: Item, verb: str, end: Somewhere | None, place: Somewhere | None, is_home: bool, course: Course
) -> Iterator[Finding]:
    km = km_apart(end, place)
    if km is None or end is None or place is None or km <= (HOME_AIRPORT_KM if is_home else LOCAL_KM):
        return
    fault = f"{leg.title} {verb} {end.name}, {distance(km)} from {place.name}"
    if km > REACH_KM:
        message = f"{fault}, and nothing takes you between them."
        yield Finding(
            Rule.WRONG_PLACE, Level.ERROR, message, (leg.id,), search_again(leg, "Find another way")
        )
    elif not any(other.first_day in (leg.first_day, leg.last_day) for other in course.outings):
        message = f"{fault}. No transfer is planned."
        yield Finding(Rule.NO_TRANSPORT, Level.WARNING, message, (leg.id,), _FIND_ONE)


def _wrong_day(hop: Hop, course: Course) -> Iterator[Finding]:
    """Legs that all miss the day of the move. Just after midnight still counts as the evening before."""
    for leg in hop.legs if all(map(hop.days_off, hop.legs)) else ():
        clocks = (instant for instant in (leg.starts_at, leg.ends_at) if instant)
        if leg.first_day is None or (hop.days_off(leg) == 1 and any(clock.hour < 6 for clock in clocks)):
            continue
        if hop is course.hops[0] and hop.destination:
            planned = f"your time in {hop.destination.name} starts on {words.day(hop.last_day)}"
        else:
            planned = (
                f"your time in {hop.origin.name if hop.origin else ''} ends on {words.day(hop.first_day)}"
            )
        message = f"{leg.title} leaves on {words.day(leg.first_day)}, but {planned}."
        repair = search_again(leg, "Search for the right day")
        yield Finding(Rule.WRONG_PLACE, Level.WARNING, message, (leg.id,), repair)


def _stray(leg: Item, course: Course) -> Iterator[Finding]:
    """A leg that is part of no move must start where the traveller is, or where another took them."""
    if leg.first_day is None or leg.origin is None or leg.origin.position is None:
        return
    day = leg.first_day
    places = [sojourn.place for sojourn in course.sojourns if sojourn.first_day <= day <= sojourn.last_day]
    places += [other.destination for other in course.outings if other is not leg]
    if all((km_apart(leg.origin, place) or 0) > REACH_KM for place in places):
        message = f"{leg.title} leaves from {leg.origin.name} on {words.day(day)}, when you aren't there."
        yield Finding(
            Rule.WRONG_PLACE, Level.ERROR, message, (leg.id,), search_again(leg, "Find another way")
        )
    elif (leg.kind is Kind.FLIGHT or (km_apart(leg.origin, leg.destination) or 0) > REACH_KM) and not any(
        (km_apart(leg.destination, other.origin) or 0) <= REACH_KM
        or (km_apart(leg.origin, other.destination) or 0) <= REACH_KM
        for other in course.outings
        if other is not leg
    ):
        message = (
            f"{leg.title} on {words.day(day)} doesn't lead to your next stop, and nothing brings you back."
        )
        yield Finding(
            Rule.WRONG_PLACE, Level.ERROR, message, (leg.id,), search_again(leg, "Find another way")
        )
