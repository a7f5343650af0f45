"""The times of the traveller's own flights and trains. Whatever they leave unsaid comes from the trip."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any

from agent.engines.offline import days, names
from agent.engines.offline.occasion import CLOCK, clock
from agent.engines.offline.reading import Call, Reading, Setting
from agent.engines.offline.text import WORD, Message
from agent.engines.offline.vocabulary import ORDINARY
from providers import atlas
from providers.geo import Position
from providers.places import Place
from providers.queries import Mode
from trips.planning.brief import Need
from trips.planning.legs import Leg, is_home_leg, leg_number, legs_of
from trips.planning.plan import Plan

MOST_JOURNEYS = 6
_SURELY_FLOWN_KM = 1000
_NEAR_KM = 150  # for a station or an airport to stand for a town

_LANDING = r"land(?:s|ing)?|arriv\w{1,3}|get(?:s|ting)? (?:in|into|there)|fl(?:y|ying|ies) into"
_LEAVING = r"leav\w{1,3}|depart\w{0,3}|tak(?:e|es|ing) off|fly(?:ing)?|flies|flights?"
_HOMEWARD = r"return\w{0,3}|back|home"
_OVER_LAND = {Mode.TRAIN: r"trains?|eurostar|shinkansen", Mode.BUS: r"bus|coach", Mode.FERRY: r"ferry"}
_VEHICLE = "|".join(_OVER_LAND.values())
_ABOARD = (  # "we're on the 08:16", but not "the 7pm cruise"
    r"(?:booked on|on|tak(?:e|ing)|catch(?:ing)?|get(?:ting)?) "
    r"the(?= \d\S{2,6}(?:$|(?<=,)| (?:out|there|home|back|on|from|and)\b))"
)
_A_LIMIT = r"before|after|by|until|than|around|about"
_NEXT_DAY = r"(?:the )?(?:next|following) (?:day|morning)"
_CLAUSE_END = re.compile(r"(?<![ap]\.m)[,;.] (?:and |then )?| and | then ")
_SAY_MORE = {
    True: "Which airports and day? Say it like this: “LHR to BCN on 10 May, 08:00 to 11:05”.",
    False: "Which journey is that? Say where it goes and on which day, with its time.",
}


@dataclass(frozen=True)
class _End:
    start: int
    end: int
    name: str
    position: Position


@dataclass
class _Said:
    """One journey, as far as the message tells it."""

    homeward: bool
    ends: dict[str, _End] = field(default_factory=dict)
    times: dict[str, str] = field(default_factory=dict)
    dates: dict[str, days.Mention] = field(default_factory=dict)
    next_day: bool = False


def read(message: Message, setting: Setting, reading: Reading) -> None:
    """Such as "we land at Haneda at 10:30 on 28 March", or "the train back is at 16:28"."""
    if not (mode := _mode(message, setting)):
        return
    parts: list[_Said] = []
    for start, end in _spans(message, setting)[:MOST_JOURNEYS]:
        part = Message(message.text[start:end])
        parts.append(_said(part, setting, reading))
        parts[-1].homeward |= _leaves_afterwards(message.text[:start], part.text, setting)
        _take(message, start, part, setting)
    journeys: list[dict[str, Any]] = []
    try:
        for said in parts:
            journeys.append(_completed(said, mode, journeys[0] if journeys else None, setting))
    except days.NoSuchDayError as error:
        reading.question = f"{error} Which day do you travel?"
        return
    if not all({"origin", "destination"} <= each.keys() and _has_day(each) for each in journeys):
        reading.question = _SAY_MORE[mode is Mode.FLIGHT]
    if mode is Mode.FLIGHT and setting.brief.transport is not Need.ARRANGED:
        reading.brief["transport"] = "arranged"
    if mode is Mode.FLIGHT and len(journeys) == 2 and parts[1].homeward:
        journeys = [journeys[0] | {"back": journeys[1]}]
    if not reading.question:
        reading.steps += [Call("add_transport", journey) for journey in journeys]


def fill_in_places(setting: Setting, reading: Reading) -> None:
    """Where a new trip's request names no other places, the first flight says where it starts and goes."""
    calls = (step for step in reading.steps if isinstance(step, Call) and step.tool == "add_transport")
    if (first := next(calls, None)) and not setting.brief.destinations:
        reading.brief.setdefault("origin", first.arguments["origin"])
        reading.brief.setdefault("destinations", [{"place": first.arguments["destination"]}])


def _has_day(journey: dict[str, Any]) -> bool:
    return "day" in journey or "arrival_day" in journey


def _mode(message: Message, setting: Setting) -> Mode | None:
    """None unless the message gives a journey's own time, as opposed to a limit or a visit's."""
    clocks = list(message.find(CLOCK))
    if not clocks or any(message.before(each.start(), _A_LIMIT) for each in clocks):
        return None
    if message.says(r"find|search|show|is there|are there|add (?:an?|dinner|lunch)|tour|ride|museum"):
        return None
    plan = setting.plan
    if plan.stops and message.says(
        rf"(?:our|my|the|an?)(?: \S{{1,9}}){{0,2}} (?:{_VEHICLE})|^(?:{_VEHICLE})"
    ):
        named = next(mode for mode, pattern in _OVER_LAND.items() if message.says(pattern))
        if not message.says(r"land(?:s|ing)?|fly(?:ing)?|flights?"):
            return named
    is_theirs = setting.brief.transport is Need.ARRANGED or message.says(
        r"booked|bought|(?:we|i) land|(?:our|my) flights?"
    )
    flies = plan.stops and message.says(r"land(?:s|ing)?|fly(?:ing)?|flights?")
    if is_theirs and (flies or _airports(message)):
        return Mode.FLIGHT
    if plan.stops and message.says(
        rf"(?:we|i)(?:'re|'m|'ll)? (?:{_LANDING}|{_LEAVING}|{_ABOARD})(?! the hotel)"
    ):
        return _way_there(plan)
    return None


def _way_there(plan: Plan) -> Mode | None:
    """None where the time is more likely a wish about a flight that Voyager is to find."""
    ways = [item.mode for item in plan.items if item.is_transport and leg_number(item, plan) == 1]
    if plan.brief.transport is not Need.ARRANGED:
        return next((way for way in ways if way in _OVER_LAND), None)
    leg = next((leg for leg in legs_of(plan) if leg.number == 1), None)
    is_far = leg and leg.origin.position.km_to(leg.destination.position) > _SURELY_FLOWN_KM
    return next(filter(None, [*ways, Mode.FLIGHT if is_far else plan.brief.requirements.mode]), None)


def _spans(message: Message, setting: Setting) -> list[tuple[int, int]]:
    """Once a journey has its time, the way home or a second "A to B" begins another."""
    breaks = [match.end() for match in _CLAUSE_END.finditer(message.lower)][:40]
    starts, timed, routed = [0], False, False
    for start, end in zip([0, *breaks], [*breaks, len(message.lower)], strict=True):
        clause = Message(message.text[start:end])
        is_route = len(_ends(Message(clause.text), setting)) > 1
        turns = clause.says(_HOMEWARD) and not clause.says(rf"(?:{_LANDING}|get(?:ting)?) (?:{_HOMEWARD})")
        turns = turns or (
            timed and _leaves_afterwards(message.text[starts[-1] : start], clause.text, setting)
        )
        if timed and (turns or (routed and is_route)) and re.search(CLOCK, message.lower[start:]):
            starts.append(start)
            timed = routed = False
        timed, routed = timed or clause.says(CLOCK), routed or is_route
    return list(zip(starts, [*starts[1:], len(message.lower)], strict=True))


def _leaves_afterwards(earlier: str, clause: str, setting: Setting) -> bool:
    """As in "we land on 4 April at 07:00, and fly out of Phuket on the 16th": for nowhere named, so home."""
    arrival, departure = Message(earlier), Message(clause)
    if not (arrival.says(_LANDING) and departure.says(_LEAVING)) or departure.says(r"to|for|into"):
        return False
    try:
        said = [days.scan(part, setting, Reading()) for part in (arrival, departure)]
        if all(said):
            lands = _day(said[0][-1], setting.start, setting)
            return lands < days.resolve(said[1][0], lands - timedelta(days=2))
    except days.NoSuchDayError:
        return False
    towns = [stop.place.position for stop in setting.plan.stops if stop.place.position]
    return any(end.position.km_to(town) < _NEAR_KM for end in _ends(departure, setting) for town in towns)


def _said(part: Message, setting: Setting, reading: Reading) -> _Said:
    said = _Said(part.says(rf"(?<!from )(?<!leave )(?:{_HOMEWARD})"), next_day=bool(part.take(_NEXT_DAY)))
    for match in part.take(CLOCK):
        if when := clock(match[0]):
            lands = _is_landing(part, match.start()) or "departs" in said.times
            said.times.setdefault("arrives" if lands else "departs", f"{when:%H:%M}")
    for mention in days.scan(part, setting, reading):
        lands = _is_landing(part, mention.start) or said.times.keys() == {"arrives"}
        is_first = not said.dates and part.says(_LEAVING) and not _is_landing(part, mention.start)
        said.dates.setdefault("arrival_day" if lands and not is_first else "day", mention)
    for end in _ends(part, setting):
        inbound = part.before(end.start, "to|into") or (
            not part.before(end.start, "from|out of")
            and (_is_landing(part, end.start) or "origin" in said.ends)
        )
        said.ends.setdefault("destination" if inbound else "origin", end)
    return said


def _is_landing(message: Message, position: int) -> bool:
    """By the nearest verb before it."""
    verbs = list(re.finditer(rf"\b(?:({_LANDING})|{_LEAVING})\b", message.lower[:position]))
    return bool(verbs and verbs[-1][1])


def _airports(message: Message) -> list[_End]:
    """By code, or by a name such as Gatwick."""
    found: list[_End] = []
    for word in WORD.finditer(message.rest):
        is_plain = word[0] in ORDINARY or re.fullmatch(days.MONTH, word[0])
        is_code = len(word[0]) == 3 and (message.typed(word).isupper() or not is_plain)
        airport = atlas.airport(word[0]) if is_code else None if is_plain else atlas.airport_named(word[0])
        town = None if is_code or not airport else atlas.find(word[0], typos=False)
        if airport and not (town and town.place.population > names.WELL_KNOWN):
            found.append(_End(*word.span(), airport.code, airport.position))
    return found


def _ends(message: Message, setting: Setting) -> list[_End]:
    """Takes them out. Until the trip has stops, a town is left to say where it goes."""
    message.take(rf"{_LANDING}|{_LEAVING}|{_HOMEWARD}")  # there are towns called Landing and Home
    found = _airports(message)
    for airport in found:
        town = message.before(airport.start, r"(?:to|from|at|in|into) ([a-z]{4,20})")
        message.blank(town.start(1) if town and town[1] not in ORDINARY else airport.start, airport.end)
        if town and town[1] not in ORDINARY:  # "London Gatwick"
            found[found.index(airport)] = replace(airport, start=town.start(1))
    if setting.plan.stops:
        places = (setting.brief.origin, *(stop.place for stop in setting.plan.stops))
        own = {place.name.lower(): place for place in places if isinstance(place, Place)}
        for name in names.take_names(message, setting, names.take_long_names(message)):
            if place := own.get(name.text.lower(), name.place):
                found.append(_End(name.start, name.end, place.full_name, place.position))
    return sorted(found, key=lambda end: end.start)


def _completed(said: _Said, mode: Mode, outward: dict[str, Any] | None, setting: Setting) -> dict[str, Any]:
    """The arguments of add_transport."""
    plan, leg = setting.plan, _leg(said, mode, setting)
    homeward = leg.number > len(plan.stops) if leg else said.homeward
    journey: dict[str, Any] = {} if mode is Mode.FLIGHT else {"mode": mode.value}
    if leg:
        journey |= {"origin": leg.origin.full_name, "destination": leg.destination.full_name}
    if mode is Mode.FLIGHT:
        out = outward or _flown(plan, 1)
        if homeward and out.keys() >= {"origin", "destination"}:
            journey |= {"origin": out["destination"], "destination": out["origin"]}
        journey |= _flown(plan, leg.number) if leg else {}
    for side, end in said.ends.items():
        if not (side in journey and end.name in _towns_of(leg) and _serves(journey[side], end)):
            journey[side] = end.name
    usual = leg.day if leg else setting.end if homeward else setting.start
    journey |= said.times | {name: str(_day(mention, usual, setting)) for name, mention in said.dates.items()}
    if not said.dates and usual:
        only_lands = leg and not homeward and "departs" not in said.times
        journey |= {"arrival_day": str(plan.stops[leg.number - 1].arrive)} if leg and only_lands else {}
        journey["day"] = str(usual)
    if said.next_day and "day" in journey:
        journey["arrival_day"] = str(date.fromisoformat(journey["day"]) + timedelta(days=1))
    return journey


def _towns_of(leg: Leg | None) -> tuple[str, ...]:
    return (leg.origin.full_name, leg.destination.full_name) if leg else ()


def _serves(code: str, town: _End) -> bool:
    """Naming the town again doesn't undo the choice of its airport."""
    airport = atlas.airport(code)
    return bool(airport and airport.position.km_to(town.position) < _NEAR_KM / 2)


def _flown(plan: Plan, number: int) -> dict[str, Any]:
    for item in plan.items:
        if item.mode is Mode.FLIGHT and item.origin and item.destination and leg_number(item, plan) == number:
            return {"origin": item.origin.name, "destination": item.destination.name}
    return {}


def _leg(said: _Said, mode: Mode, setting: Setting) -> Leg | None:
    """The one of the trip's journeys that best fits the places and the day."""
    plan = setting.plan
    legs = list(legs_of(plan))
    if said.homeward:
        legs = [leg for leg in legs if leg.number > len(plan.stops)] if mode is Mode.FLIGHT else legs[::-1]
    if mode is Mode.FLIGHT and len(said.ends) < 2:
        legs = [leg for leg in legs if is_home_leg(plan, leg.number)]
    elif mode is not Mode.FLIGHT:
        made = {leg_number(item, plan) for item in plan.items if item.mode is mode}
        legs = [leg for leg in legs if leg.number in made] or legs

    def misfit(leg: Leg) -> tuple[int, int]:
        km = sum(end.position.km_to(getattr(leg, side).position) for side, end in said.ends.items())
        out = [abs((_day(mention, leg.day, setting) - leg.day).days) for mention in said.dates.values()]
        return round(km / 20), min(out, default=0)

    return min(legs, key=misfit, default=None)


def _day(mention: days.Mention, usual: date | None, setting: Setting) -> date:
    """A weekday or a bare "14th" is the one nearest to the journey's day in the plan."""
    near = (usual or setting.today) - timedelta(days=3 if mention.weekday else 14)
    since = setting.today if mention.month and not mention.weekday else max(setting.today, near)
    return days.resolve(mention, since)


def _take(message: Message, offset: int, part: Message, setting: Setting) -> None:
    """On a new trip, the days go on to say when it is."""
    message.take(rf"{CLOCK}|{_LANDING}|{_LEAVING}|{_NEXT_DAY}|booked|bought")
    if setting.plan.stops:
        part.take(rf"{_VEHICLE}|{_HOMEWARD}|outbound|inbound|catch(?:ing)?|airport|station|goes")
        for taken in re.finditer(r"\0+", part.rest):
            message.blank(offset + taken.start(), offset + taken.end())
    else:
        for airport in _airports(message):
            message.blank(airport.start, airport.end)
