"""What is said of one destination: its nights, how many towns, how to reach it, and days to be there."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from agent.engines.offline import days
from agent.engines.offline.dates import Length, Mentions
from agent.engines.offline.names import Name
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.stance import Stance, stance
from agent.engines.offline.text import COUNT, Message, number
from providers.places import Place

_MODES = {
    "train": r"train|rail|eurostar|shinkansen",
    "bus": r"bus|coach",
    "car": r"driv(?:e|ing)|car",
    "ferry": r"ferry|boat",
    "flight": r"fly(?:ing)?|plane|air",
}
_MODE = "|".join(f"(?P<{mode}>{pattern})" for mode, pattern in _MODES.items())
TOWNS = (
    rf"({COUNT}) (?:[a-z]{{3,12}} ){{0,2}}(?:cit(?:y|ies)|towns|places|stops|destinations|islands|locations)"
)
ADDING = (
    r"add|also|too|as well|include|plus|squeeze in|on the way|stop (?:in|at)|extend|more|extra|after|before"
)
_BOUND_TO_BE = r"(?:be|wedding|conference|meeting|concert|event|party|appointment)(?: is)? (?:in|at)"


@dataclass
class Wanted:
    """A destination on its way into the update."""

    text: str
    place: Place | None
    details: dict[str, Any] = field(default_factory=dict)

    def is_at(self, name: Name) -> bool:
        return bool(self.place and name.place) and (
            self.place == name.place or bool(self.place and self.place.name.lower() == name.text.lower())
        )


def stop_count(message: Message, name: Name) -> re.Match[str] | None:
    inside = (
        r"(?:located |situated )?(?:in|within|across|around|of|throughout)"
        r"(?: the(?: [a-z]{3,12})? state of| the)?"
    )
    return message.before(name.start, rf"{TOWNS} {inside}") or (
        message.before(name.start, rf"({COUNT})") if message.after(name.end, "cities|towns") else None
    )


def details_for(
    message: Message, name: Name, names: list[Name], mentions: Mentions, setting: Setting
) -> dict[str, Any]:
    details: dict[str, Any] = {}
    if (count := stop_count(message, name)) and (
        number(count[1]) > 1 or not (name.place and name.place.is_base)
    ):
        details["stop_count"] = number(count[1])
        message.blank(*count.span(1))
    several = len(names) > 1 or len(setting.plan.stops) > 1
    mode = message.before(name.start, rf"(?:{_MODE})(?: (?:from [\w ]{{2,25}}|down|up|over|on))? to") or (
        message.after(name.end, rf"by (?:{_MODE})") if message.before(name.start, r"to|then") else None
    )
    if several and mode and mode.lastgroup and stance(message, *mode.span(mode.lastgroup)) is Stance.WANTED:
        details["arrive_by"] = mode.lastgroup
        message.blank(*mode.span(mode.lastgroup))
    if (several or message.says("wedding|conference|must be|have to be|need to be")) and message.before(
        name.start, _BOUND_TO_BE
    ):
        for mention in [
            day for day in mentions.days if not message.after(day.end, r"to|until|through|-|- ?\w{1,9}")
        ]:
            if re.fullmatch(
                r" (?:on|for|by)? ?|(?: for [a-z ]{3,20} on )", message.lower[name.end : mention.start]
            ):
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


def share_nights(
    message: Message,
    names: list[Name],
    stops: list[Wanted],
    mentions: Mentions,
    held: list[Wanted],
    setting: Setting,
    reading: Reading,
) -> None:
    """Give each stop its own length. One before a list of places is the whole trip's."""
    own = _own_lengths(message, names, mentions.lengths)
    whole = len(own) == 1 and (
        (
            len(names) > 1
            and (0 in own or len(names) - 1 in own)
            and len(mentions.lengths) == 1
            and not message.says(r"each|then")
        )
        or (len(names) == 1 and not any(stop.is_at(names[0]) for stop in held) and not message.says(ADDING))
    )
    if each := next(
        (length for length in mentions.lengths if message.after(length.end, r"(?:in )?each")), None
    ):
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
            leads = length.end <= name.start and message.lower[length.end : name.start] in (
                " in ",
                " at ",
                " to ",
                " ",
            )
            trails = name.end <= length.start and message.lower[name.end : length.start] in (
                " for ",
                " ",
                " (",
                ": ",
            )
            if leads or trails:
                own[index] = length
        shorthand = message.before(name.start, rf"({COUNT}) in") if own and index not in own else None
        if shorthand and not message.before(
            shorthand.start(), "day|the"
        ):  # "3 nights in Paris and 4 in Rome"
            in_days = next(iter(own.values())).in_days
            own[index] = Length(*shorthand.span(), number(shorthand[1]) - in_days, in_days)
            message.blank(*shorthand.span())
    return own
