"""What the named places are to the trip: where it starts, where it goes, and what changes."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from agent.engines.offline import days
from agent.engines.offline.dates import Length, Mentions
from agent.engines.offline.names import FROM, Name
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.stance import Stance, stance
from agent.engines.offline.text import COUNT, Message, number
from providers.places import Place
from trips.planning.brief import Destination

_MODES = {
    "train": r"train|rail|eurostar|shinkansen",
    "bus": r"bus|coach",
    "car": r"driv(?:e|ing)|car",
    "ferry": r"ferry|boat",
    "flight": r"fly(?:ing)?|plane|air",
}
_MODE = "|".join(f"(?P<{mode}>{pattern})" for mode, pattern in _MODES.items())
_ORDERED = r"then|followed by|in (?:that|this) order|after that|afterwards|finally|(?:end|finish)\w{0,3} (?:up )?in"
_ADDING = r"add|also|too|as well|include|plus|squeeze in|on the way|stop (?:in|at)|extend|more|extra|after|before"
_BOUND_TO_BE = r"(?:be|wedding|conference|meeting|concert|event|party|appointment)(?: is)? (?:in|at)"


@dataclass
class _Stop:
    """A destination on its way into the update."""

    text: str
    place: Place | None
    details: dict[str, Any] = field(default_factory=dict)

    def is_at(self, name: Name) -> bool:
        return bool(self.place and name.place) and (
            self.place == name.place or bool(self.place and self.place.name.lower() == name.text.lower())
        )


def read(message: Message, names: list[Name], mentions: Mentions, setting: Setting, reading: Reading) -> None:
    held = _held(setting, names)
    origin = _origin(message, names, held, setting)
    if origin:
        reading.brief["origin"] = origin.text
    home = origin.place if origin else setting.brief.origin
    names = [name for name in names if name is not origin and not _is_the_way_home(message, name, home, origin)]
    dropped = [name for name in names if _is_dropped(message, name, held)]
    wanted = _distinct(message, [name for name in names if name not in dropped], reading)
    stops = [_Stop(name.text, name.place, _details(message, name, wanted, mentions, setting)) for name in wanted]
    if len(held) > 1 or len(wanted) > 1 or (held and message.says(_ADDING) and wanted and not held[0].is_at(wanted[0])):
        _share_nights(message, wanted, stops, mentions, held, setting, reading)
    route = _merged(message, held, stops, wanted, dropped, reading)
    if route != _held(setting, names) and (route or dropped):
        if not route:
            reading.question = "That would leave nowhere to go. Where would you like to go instead?" if held else ""
            return
        reading.brief["destinations"] = [{"place": stop.text, **stop.details} for stop in route]
    if len(wanted) > 1 and message.says(r"any order|whichever order|best order"):
        message.take(r"whichever")
        reading.brief["keep_order"] = False
    elif len(wanted) == len(route) > 1 and (message.says(_ORDERED) or all(message.before(n.start, "to") for n in wanted)):
        message.take(r"followed by|afterwards")
        reading.brief["keep_order"] = True


def _held(setting: Setting, names: list[Name]) -> list[_Stop]:
    """The present destinations. Where a proposed stop is named, the stops take the place of their region."""
    wanted = setting.brief.destinations
    towns = [stop.place for stop in setting.plan.stops if isinstance(stop.place, Place)]
    proposed = [town for town in towns if town not in [destination.place for destination in wanted]]
    if any(name.place in proposed for name in names):
        wanted = tuple(next((d for d in wanted if d.place == town), Destination(place=town)) for town in towns)
    return [_Stop(d.place.full_name, d.place, _details_of(d)) for d in wanted]


def _details_of(destination: Destination) -> dict[str, Any]:
    details = {name: getattr(destination, name) for name in ("nights", "stop_count", "arrive_by")}
    details["present_on"] = [str(day) for day in destination.present_on]
    return {name: value for name, value in details.items() if value}


def _origin(message: Message, names: list[Name], held: list[_Stop], setting: Setting) -> Name | None:
    fresh = [name for name in names if not any(stop.is_at(name) for stop in held)]
    cued = [name for name in fresh if message.before(name.start, rf"(?:{FROM})(?: the)?")]
    for name in sorted(cued, key=lambda name: not message.before(name.start, "from")):
        a_stop = any(other.start < name.start and other.place == name.place for other in names)
        first_stop = message.before(name.start, r"(?:start|begin)\w{0,4} in") and setting.brief.origin and message.says(_ORDERED)
        if not (a_stop and name.place) and not first_stop:
            return name
    if len(names) > 1 and names[0] in fresh and not message.before(names[0].start, r"to|in|visit|change|switch|swap"):
        gap = message.lower[names[0].end : names[1].start]
        if gap in (" to ", "-", " - ") or (gap == " and " and message.before(names[0].start, r"(?:flights?|fly|trains?|bus) between")):
            return names[0]
    awaited = held and setting.brief.origin is None and re.search(r"\bfrom\b|place called", setting.question)
    if awaited and len(fresh) == 1 and not message.before(fresh[0].start, r"to|add|visit|make it") and not message.says("instead"):
        return fresh[0]
    return None


def _is_the_way_home(message: Message, name: Name, home: object, origin: Name | None) -> bool:
    if origin and name.text == origin.text:
        return not message.before(name.start, r"(?:cities|towns) (?:in|within|across)")
    return name.place == home and bool(message.before(name.start, rf"(?:back|home|return\w{{0,3}}) (?:to|in)|{FROM}"))


def _is_dropped(message: Message, name: Name, held: list[_Stop]) -> bool:
    if message.before(name.start, r"swap|replace|cut|cancel|lose|take out|been to|(?:change|switch)(?: from)?"):
        message.take(r"swap|replace|cancel|lose")
        return any(stop.is_at(name) for stop in held) or bool(message.before(name.start, "been to"))
    if message.before(name.start, r"(?:less|fewer)(?: \w{1,6})? in|^no|never been to"):
        return False
    return stance(message, name.start, name.end) is not Stance.WANTED


def _distinct(message: Message, names: list[Name], reading: Reading) -> list[Name]:
    """Without a country that only says where the towns are, or the second of "Rome or Paris"."""
    kept: list[Name] = []
    for name in names:
        area = name.place if name.place and not name.place.is_base else None
        if area and any(_is_inside(other.place, area) for other in names) and not _stop_count(message, name):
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


def _stop_count(message: Message, name: Name) -> re.Match[str] | None:
    count = rf"({COUNT}) (?:[a-z]{{3,12}} )?(?:cit(?:y|ies)|towns|places|stops|destinations|islands|locations)"
    inside = r"(?:located |situated )?(?:in|within|across|around|of|throughout)(?: the(?: [a-z]{3,12})? state of| the)?"
    return (
        message.before(name.start, rf"{count} {inside}")
        or message.after(name.end, rf"(?:state)?[,(]? ?(?:(?!and \w{{1,6}} cit)[a-z]{{1,12}},? ){{0,8}}?{count}(?! in)")
        or (message.before(name.start, rf"({COUNT})") if message.after(name.end, "cities|towns") else None)
    )


def _details(message: Message, name: Name, names: list[Name], mentions: Mentions, setting: Setting) -> dict[str, Any]:
    details: dict[str, Any] = {}
    if (count := _stop_count(message, name)) and (number(count[1]) > 1 or not (name.place and name.place.is_base)):
        details["stop_count"] = number(count[1])
        message.blank(*count.span(1))
    several = len(names) > 1 or len(setting.plan.stops) > 1
    mode = message.before(name.start, rf"(?:{_MODE})(?: (?:from [\w ]{{2,25}}|down|up|over|on))? to") or (
        message.after(name.end, rf"by (?:{_MODE})") if message.before(name.start, r"to|then") else None
    )
    if several and mode and mode.lastgroup and stance(message, *mode.span(mode.lastgroup)) is Stance.WANTED:
        details["arrive_by"] = mode.lastgroup
        message.blank(*mode.span(mode.lastgroup))
    if (several or message.says("wedding|conference|must be|have to be|need to be")) and message.before(name.start, _BOUND_TO_BE):
        for mention in list(mentions.days):
            if re.fullmatch(r" (?:on|for|by)? ?|(?: for [a-z ]{3,20} on )", message.lower[name.end : mention.start]):
                mentions.days.remove(mention)
                mentions.anchors.append((mention, details.setdefault("present_on", [])))
                message.take(r"wedding|conference|meeting|event|appointment")
    return details


def date_anchors(mentions: Mentions, setting: Setting, reading: Reading) -> None:
    """Once the trip's own dates are known, "in Rome on the 14th" has a month."""
    start = reading.brief.get("start") or reading.brief.get("arrive")
    month = reading.brief.get("month")
    since = date.fromisoformat(start or f"{month}-01") if start or month else setting.start
    for mention, present_on in mentions.anchors:
        try:
            day = days.resolve(mention, max(since or setting.today, setting.today))
        except days.NoSuchDayError as error:
            reading.question = f"{error} Which day do you mean?"
            continue
        present_on.append(str(day))
        if not since and not mention.month:
            reading.note(f"I took the day that you named to be {day.day} {day:%B %Y}.")


def _share_nights(
    message: Message, names: list[Name], stops: list[_Stop], mentions: Mentions, held: list[_Stop],
    setting: Setting, reading: Reading,
) -> None:  # fmt: skip
    """Give each stop its own length. One before a list of places is the whole trip's."""
    own = _own_lengths(message, names, mentions.lengths)
    whole = len(own) == 1 and (
        (len(names) > 1 and (0 in own or len(names) - 1 in own) and len(mentions.lengths) == 1 and not message.says(r"each|then"))
        or (len(names) == 1 and not any(stop.is_at(names[0]) for stop in held) and not message.says(_ADDING))
    )
    if each := next((length for length in mentions.lengths if message.after(length.end, r"(?:in )?each")), None):
        own, whole = dict.fromkeys(range(len(names)), each), False
    for index, length in {} if whole else own.items():
        if length in mentions.lengths:
            mentions.lengths.remove(length)
        now = sum(stop.nights for stop in setting.plan.stops if stop.place == names[index].place)
        # The day of travel between two stops is a day in the first, so only the last loses a night.
        nights = length.nights + (length.in_days and (index < len(names) - 1 or bool(held)))
        stops[index].details["nights"] = max(1, nights + now * length.change)
        if length.change:
            reading.brief["nights"] = reading.brief.get("nights", setting.nights or 0) + length.nights
    if len(names) > 1 and len(own) == len(names) >= len(held) and not whole and not mentions.lengths:
        reading.brief["nights"] = sum(stop.details["nights"] for stop in stops)


def _own_lengths(message: Message, names: list[Name], lengths: list[Length]) -> dict[int, Length]:
    own: dict[int, Length] = {}
    for index, name in enumerate(names):
        for length in (length for length in lengths if length not in own.values()):
            leads = length.end <= name.start and message.lower[length.end : name.start] in (" in ", " at ", " to ", " ")
            trails = name.end <= length.start and message.lower[name.end : length.start] in (" for ", " ", " (", ": ")
            if leads or trails:
                own[index] = length
        shorthand = message.before(name.start, rf"({COUNT}) in") if own and index not in own else None
        if shorthand and not message.before(shorthand.start(), "day|the"):  # "3 nights in Paris and 4 in Rome"
            in_days = next(iter(own.values())).in_days
            own[index] = Length(*shorthand.span(), number(shorthand[1]) - in_days, in_days)
            message.blank(*shorthand.span())
    return own


def _merged(
    message: Message, held: list[_Stop], stops: list[_Stop], names: list[Name], dropped: list[Name], reading: Reading
) -> list[_Stop]:
    """The whole new list of destinations."""
    route = [stop for stop in held if not any(stop.is_at(name) for name in dropped)]
    gap = next((index for index, stop in enumerate(held) if stop not in route), None)
    new: list[_Stop] = []
    named = []
    for name, stop in zip(names, stops, strict=True):
        same = next((other for other in (*route, *new) if other.is_at(name)), None)
        if same and not (same in new and message.before(name.start, "back to")):
            same.details.update(stop.details)
        else:
            new.append(same := stop)
        named += [same] * (not any(same is other for other in named))
    if gap is not None:
        return [*route[:gap], *new, *route[gap:]]
    if new and held and message.says(_ADDING) and not message.says("instead"):
        message.take(r"squeeze in")
        return [*new, *route] if message.says("first|before") else [*route, *new]
    if new or (named and (message.before(names[0].start, r"just|only|(?:just|only) (?:do|visit|go to)") or len(named) == len(route))):
        return named
    if len(named) == 1 and (end := message.after(names[0].end, "first|last") or message.before(names[0].start, r"(?:start|begin|end|finish) in")):
        others = [stop for stop in route if stop is not named[0]]
        reading.brief["keep_order"] = True
        return [*others, *named] if re.search("last|end|finish", end[0]) else [*named, *others]
    return route
