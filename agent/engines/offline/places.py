"""What the named places are to the trip: where it starts, where it goes, and what changes."""

import re
from collections.abc import Collection
from typing import Any

from agent.engines.offline import tour_ends
from agent.engines.offline.cues import AS_ORIGIN, FROM
from agent.engines.offline.dates import Mentions
from agent.engines.offline.names import Name
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.stance import Stance, stance
from agent.engines.offline.stops import ADDING, TOWNS, Wanted, details_for, share_nights, stop_count
from agent.engines.offline.text import Message, number
from providers.places import Place
from trips.planning.brief import MAX_STOPS, Destination
from trips.planning.stops import TOO_MANY_STOPS

_ORDERED = (
    r"then|followed by|in (?:that|this) order|after that|afterwards|finally|(?:end|finish)\w{0,3} (?:up )?in"
)
_NIGHTS_TO_SEE_MORE = 6  # than the towns of arrival and departure


def read(message: Message, names: list[Name], mentions: Mentions, setting: Setting, reading: Reading) -> None:
    if len(names) > 3 * MAX_STOPS:
        reading.question = f"{TOO_MANY_STOPS} Which matter most?"
        return
    names = _without_passing_mentions(message, names, reading)
    held = _held(setting, names)
    ends = tour_ends.find(message, names, setting.brief.origin, has_stops=bool(held))
    names = [name for name in names if not (ends and name is ends.home)]
    origin = _origin(message, [name for name in names if not (ends and name is ends.last)], held, setting)
    if ends and not setting.brief.origin:
        origin = origin or ends.home
    if origin:
        reading.brief["origin"] = origin.text
    home = origin.place if origin else setting.brief.origin
    names = [
        name for name in names if name is not origin and not _is_the_way_home(message, name, home, origin)
    ]
    dropped = [name for name in names if _is_dropped(message, name, held)]
    is_short = any(length.nights < _NIGHTS_TO_SEE_MORE for length in mentions.lengths)
    only_ends = ends.towns if ends and not is_short else ()
    wanted = _distinct(message, [name for name in names if name not in dropped], reading, only_ends)
    stops = [
        Wanted(name.text, name.place, details_for(message, name, wanted, mentions, setting))
        for name in wanted
    ]
    if len(stops or held) == 1 and (count := next(message.find(TOWNS), None)) and number(count[1]) > 1:
        message.blank(*count.span())
        (stops or held)[0].details["stop_count"] = number(count[1])
    if (
        len(held) > 1
        or len(wanted) > 1
        or (held and message.says(ADDING) and wanted and not held[0].is_at(wanted[0]))
    ):
        share_nights(message, wanted, stops, mentions, held, setting, reading)
    route = _merged(message, held, stops, wanted, dropped, reading, is_ordered=setting.brief.keep_order)
    if ends:
        if not dropped and all(name in ends.towns for name in wanted):
            route = [*held, *(stop for stop in route if stop not in held)]
        route = _between(ends, route, keep=setting.brief.keep_order or message.says(_ORDERED))
    if route != _held(setting, names) and (route or dropped):
        if not route:
            reading.question = (
                "That would leave nowhere to go. Where would you like to go instead?" if held else ""
            )
            return
        reading.brief["destinations"] = [{"place": stop.text, **stop.details} for stop in route]
    if ends and len(route) > 1:
        reading.brief["keep_order"] = True
    else:
        _read_order(message, wanted, route, reading)


def _read_order(message: Message, wanted: list[Name], route: list[Wanted], reading: Reading) -> None:
    if len(wanted) > 1 and message.says(r"any order|whichever order|best order"):
        message.take(r"whichever")
        reading.brief["keep_order"] = False
    elif len(wanted) == len(route) > 1 and (
        message.says(_ORDERED) or all(message.before(n.start, "to") for n in wanted)
    ):
        message.take(r"followed by|afterwards")
        reading.brief["keep_order"] = True


def _without_passing_mentions(message: Message, names: list[Name], reading: Reading) -> list[Name]:
    """A connection, a second choice of airport and someone's roots are neither a start nor a stop."""
    kept: list[Name] = []
    for name in names:
        last = kept[-1] if kept else None
        if message.before(
            name.start, r"(?:connect|chang|transit)ing (?:in|at|through)|layover (?:in|at)"
        ) or (
            message.before(name.start, "via")
            and not message.says(r"train|rail|bus|driv\w{1,3}|car|road trip")
        ):
            reading.note(f"I can't choose where you connect. To stay there, say “add {name.text}”.")
        elif last and message.lower[last.end : name.start] == " or " and message.before(last.start, FROM):
            reading.note(f"I went with {last.text}. Ask “what if we leave from {name.text}?” to compare.")
        elif not (
            message.before(name.start, r"(?:is|are|am|'m|'s|'re|originally) from")
            and any(other is not name and message.before(other.start, FROM) for other in names)
            and not message.before(name.start, r"(?:flight|departure|trip)s? (?:is|are) from")
        ):
            kept.append(name)
    return kept


def _held(setting: Setting, names: list[Name]) -> list[Wanted]:
    """The present destinations. Where a proposed stop is named, the stops take the place of their region."""
    wanted = setting.brief.destinations
    towns = [stop.place for stop in setting.plan.stops if isinstance(stop.place, Place)]
    proposed = [town for town in towns if town not in [destination.place for destination in wanted]]
    if any(name.place in proposed for name in names):
        wanted = tuple(
            next((d for d in wanted if d.place == town), Destination(place=town)) for town in towns
        )
    return [Wanted(d.place.full_name, d.place, _details_of(d)) for d in wanted]


def _details_of(destination: Destination) -> dict[str, Any]:
    details = {name: getattr(destination, name) for name in ("nights", "stop_count", "arrive_by")}
    details["present_on"] = [str(day) for day in destination.present_on]
    return {name: value for name, value in details.items() if value}


def _origin(message: Message, names: list[Name], held: list[Wanted], setting: Setting) -> Name | None:
    fresh = [name for name in names if not any(stop.is_at(name) for stop in held)]
    cued = [
        name
        for name in fresh
        if message.before(name.start, rf"(?:{FROM})(?: the)?") or message.after(name.end, AS_ORIGIN)
    ]
    for name in sorted(cued, key=lambda name: not message.before(name.start, "from")):
        a_stop = any(other.start < name.start and other.place == name.place for other in names)
        first_stop = (
            message.before(name.start, r"(?:start|begin)\w{0,4} in")
            and setting.brief.origin
            and message.says(_ORDERED)
        )
        if not (a_stop and name.place) and not first_stop:
            return name
    if (
        len(names) > 1
        and names[0] in fresh
        and not message.before(names[0].start, r"to|in|visit|change|switch|swap")
    ):
        gap = message.lower[names[0].end : names[1].start]
        if gap in (" to ", "-", " - ") or (
            gap == " and " and message.before(names[0].start, r"(?:flights?|fly|trains?|bus) between")
        ):
            return names[0]
    awaited = held and setting.brief.origin is None and re.search(r"\bfrom\b|place called", setting.question)
    if (
        awaited
        and len(fresh) == 1
        and not message.before(fresh[0].start, r"to|add|visit|make it")
        and not message.says("instead")
    ):
        return fresh[0]
    return None


def _is_the_way_home(message: Message, name: Name, home: object, origin: Name | None) -> bool:
    if origin and message.lower[origin.end : name.start] == "/":
        return True
    if origin and name.text == origin.text:
        return not message.before(name.start, r"(?:cities|towns) (?:in|within|across)")
    return name.place == home and bool(
        message.before(name.start, rf"(?:back|home|return\w{{0,3}}) (?:to|in)|{FROM}")
    )


def _is_dropped(message: Message, name: Name, held: list[Wanted]) -> bool:
    if message.before(
        name.start, r"swap|replace|cut|cancel|lose|scrap|ditch|take out|been to|(?:change|switch)(?: from)?"
    ):
        message.take(r"swap|replace|cancel|lose|scrap|ditch")
        return any(stop.is_at(name) for stop in held) or bool(message.before(name.start, "been to"))
    if message.before(name.start, r"(?:less|fewer)(?: \w{1,6})? in|^no|never been to"):
        return False
    return stance(message, name.start, name.end) is not Stance.WANTED


def _distinct(message: Message, names: list[Name], reading: Reading, ends: Collection[Name]) -> list[Name]:
    """Without a country that only says where the towns are, or the second of "Rome or Paris".

    A country stays where its only towns are the ends of the tour, for there is more to see between them.
    """
    kept: list[Name] = []
    towns = [name.place for name in names if name not in ends]
    for name in names:
        area = name.place if name.place and not name.place.is_base else None
        if area and any(_is_inside(town, area) for town in towns) and not stop_count(message, name):
            continue
        if kept and message.lower[kept[-1].end : name.start].strip(" ,") in ("or", "or maybe"):
            reading.note(f"I went with {kept[-1].text}. Ask “what if we go to {name.text}?” to compare.")
        else:
            kept.append(name)
    return kept


def _is_inside(town: Place | None, area: Place) -> bool:
    if not (town and town.is_base and town.country == area.country):
        return False
    return area.kind == "country" or town.region == area.name


def _merged(
    message: Message,
    held: list[Wanted],
    stops: list[Wanted],
    names: list[Name],
    dropped: list[Name],
    reading: Reading,
    *,
    is_ordered: bool,
) -> list[Wanted]:
    """The whole new list of destinations."""
    route = [stop for stop in held if not any(stop.is_at(name) for name in dropped)]
    gap = next((index for index, stop in enumerate(held) if stop not in route), None)
    new: list[Wanted] = []
    named: list[Wanted] = []
    for name, stop in zip(names, stops, strict=True):
        same = next((other for other in (*route, *new) if other.is_at(name)), None)
        if same and not (same in new and message.before(name.start, "back to")):
            same.details.update(stop.details)
        else:
            new.append(same := stop)
        named += [same] * (not any(same is other for other in named))
    if gap is not None:
        return [*route[:gap], *new, *route[gap:]]
    if new and held and message.says(ADDING) and not message.says("instead"):
        message.take(r"squeeze in")
        return [*new, *route] if message.says("first|before") else [*route, *new]
    if new or (
        named
        and (
            message.before(names[0].start, r"just|only|(?:just|only) (?:do|visit|go to)")
            or len(named) == len(route)
        )
    ):
        return named
    if len(named) == 1 and (
        end := message.after(names[0].end, "first|last")
        or message.before(names[0].start, r"(?:start|begin|end|finish)(?: up| off)? (?:in|with)")
    ):
        is_last = bool(re.search("last|end|finish", end[0]))
        others = [stop for stop in route if stop is not named[0]]
        reading.brief["keep_order"] = True
        onward = _nearest_first(named[0], others[::-1] if is_last else others, keep=is_ordered)
        return onward[::-1] if is_last else onward
    return route


def _between(ends: tour_ends.Ends, route: list[Wanted], *, keep: bool) -> list[Wanted]:
    first = [stop for stop in route if ends.first and stop.is_at(ends.first)][:1]
    last = [stop for stop in route if stop.is_at(ends.last)][-1:]
    others = [stop for stop in route if not any(stop is end for end in (*first, *last))]
    return [*(_nearest_first(first[0], others, keep=keep) if first else others), *last]


def _nearest_first(first: Wanted, others: list[Wanted], *, keep: bool) -> list[Wanted]:
    """Moving one stop to an end must not leave the rest in a zigzag, unless their order was stated."""
    route, left = [first], list(others)
    while left and not keep and (here := route[-1].place) and all(stop.place for stop in left):
        km = [here.position.km_to(stop.place.position) for stop in left if stop.place]
        route.append(left.pop(km.index(min(km))))
    return [*route, *left]
