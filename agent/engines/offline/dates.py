"""When a trip is, and for how long."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from agent.engines.offline import days, periods, school_holidays
from agent.engines.offline.days import MONTH, YEAR, Mention
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import COUNT, NUMBER, Message, number
from trips.planning import words
from trips.planning.brief import MAX_DAYS

_LINK = r"(?: (?:home|back|there|date|of|is|be|on|by|for|to|the|should|will|would|morning|afternoon|evening))"
_RETURNING = (
    r"(?:return(?:s|ing)?|back|home|until|till?|through|end(?:s|ing)?|finish\w{0,3}|check(?:ing)?[ -]?out)"
    rf"{_LINK}{{0,4}}:?"
)
_ARRIVING = rf"(?:arriv\w{{1,3}}|land(?:ing)?|be there|get there)(?: (?:in|at) [\w ]{{2,25}}?)?{_LINK}{{0,3}}"
_MOVING = (
    r"leav\w{1,3}|left|depart\w{0,3}|fly\w{0,3}|flew|start\w{0,3}|return\w{0,3}|back|home|arriv\w{1,3}|land"
    r"|dates?|go|went|make it|instead|until|till|change|move|check.?out|from|(?:how|what) about|find|show"
    r"|search|nights|days|weeks?|weekend"
)
_PART_OF_DAY = (
    r"(?:(?:early|late) )?(?:morning|afternoon|evening|night)|lunchtime|after (?:work|school|lunch)"
)
_UNIT = r"(?P<unit>day|night|week)s?"


@dataclass(frozen=True)
class Length:
    start: int
    end: int
    nights: int
    in_days: bool = False  # said in days, so one more than `nights`
    change: bool = False  # to be added to the present length


@dataclass
class Mentions:
    """Days and lengths. The reader of places removes those that belong to one stop."""

    days: list[Mention]
    lengths: list[Length]
    anchors: list[tuple[Mention, list[str]]] = field(
        default_factory=list
    )  # each with its stop's `present_on`
    asks_for_days: bool = False


def scan(message: Message, setting: Setting, reading: Reading) -> Mentions:
    _read_shift(message, setting, reading)
    periods.read_part_of_month(message, setting, reading)
    mentioned = days.scan(message, setting, reading)
    _admit_ignoring_the_hour(message, mentioned, reading)
    asks = school_holidays.read(message, setting, reading, has_days=bool(mentioned))
    return Mentions(mentioned, _lengths(message, setting, reading), asks_for_days=asks)


def take_period(message: Message, mentions: Mentions, setting: Setting, reading: Reading) -> Reading:
    """What a month, a season or a holiday would say. It counts only where no day is given."""
    mentions.days = _with_loose_month(message, mentions.days, setting)
    period = Reading(assumptions={"length": reading.assumptions.get("length", "")})
    if mentions.lengths:
        period.brief["nights"] = mentions.lengths[-1].nights
    periods.read(message, setting, period)
    if mentions.lengths:
        del period.brief["nights"]
    return period


def settle(message: Message, mentions: Mentions, period: Reading, setting: Setting, reading: Reading) -> None:
    _settle_length(mentions.lengths, setting, reading)
    _place_weekday(mentions.days, period, reading)
    try:
        if mentions.days:
            _settle_days(message, mentions.days, setting, reading)
    except days.NoSuchDayError as error:
        reading.question = f"{error} Which dates do you mean?"
        reading.assumptions.pop("dates", None)
    awaits_days = mentions.asks_for_days and setting.plan.items
    if not (mentions.days or awaits_days or reading.brief.keys() & {"start", "end"}):
        reading.brief = period.brief | reading.brief
        if "dates" in period.assumptions:
            reading.assume("dates", period.assumptions["dates"])
    _settle_window(message, mentions.days, reading)
    if {"start", "end"} <= reading.brief.keys() and "length" in reading.assumptions:
        del reading.assumptions["length"]
        reading.brief.pop("nights", None)  # explicit dates win over a guess at the length


def _settle_window(message: Message, mentioned: list[Mention], reading: Reading) -> None:
    """In "3 nights between 1 May and 30 June" the dates are a window, not a contradiction."""
    brief = reading.brief
    if (
        {"start", "end", "nights"} <= brief.keys()
        and mentioned
        and message.before(mentioned[0].start, "between")
    ):
        start = date.fromisoformat(brief["start"])
        if (date.fromisoformat(brief["end"]) - start).days > 2 * brief["nights"] + 2:
            del brief["end"]
            reading.assume("dates", f"Leaving on {words.day(start)}, the first day that you can.")


def _place_weekday(mentioned: list[Mention], period: Reading, reading: Reading) -> None:
    """In "in May, leaving on a Friday" the Friday is one in May, not the coming one."""
    month = period.brief.get("month")
    since = reading.brief.get("start") or period.brief.get("start") or (month and f"{month}-08")
    if since and mentioned and mentioned[0].weekday:
        day = days.resolve(mentioned[0], date.fromisoformat(since))
        mentioned[0] = replace(mentioned[0], day=day.day, month=day.month, year=day.year, weekday=False)
        reading.assumptions["dates"] = f"Leaving on {words.day(day)} {day.year}."


def _admit_ignoring_the_hour(message: Message, mentioned: list[Mention], reading: Reading) -> None:
    """A limit on departures holds both ways, so "Thursday evening" can't be made into one."""
    said = [
        match
        for match in message.find(rf"(?:(?:in|on) the )?({_PART_OF_DAY})(?: of)?")
        if any(0 <= match.start() - day.end <= 2 or day.start - match.end() == 1 for day in mentioned)
    ]
    for match in said:
        message.blank(*match.span())
    if said and message.says(_MOVING):
        parts = words.listing(dict.fromkeys(f"“{message.typed(match, 1)}”" for match in said), "or")
        reading.note(
            f"I went by the day alone, not by {parts}, so check the times. "
            "When you have a ticket, tell me its time and I'll fit the days around it."
        )


def _read_shift(message: Message, setting: Setting, reading: Reading) -> None:
    if not setting.start:
        return
    for match in message.take(rf"(?:by )?(?P<n>{COUNT}) {_UNIT} (?P<way>later|earlier|sooner|early)") or (
        message.take(
            rf"(?:(?:move|shift)(?: (?:it|the|whole|trip|dates|everything)){{1,3}} )?"
            r"(?P<way>postpone|delay|push|bring|forward|(?<=trip |e it )(?:back|up))"
            rf"(?: (?:it|the|trip|everything|back|forward|by)){{0,5}} (?P<n>{COUNT}) {_UNIT}"
        )
    ):
        sign = 1 if match["way"] in ("later", "postpone", "delay", "push", "back") else -1
        if match["way"] == "forward":
            reading.note("I took “forward” to mean earlier.")
        shift = timedelta(days=sign * number(match["n"]) * (7 if match["unit"] == "week" else 1))
        if setting.end and message.before(match.start(), rf"{_RETURNING}(?: flight)?"):
            reading.brief["end"] = str(setting.end + shift)
            continue
        reading.brief["start"] = str(setting.start + shift)
        outward = message.before(
            match.start(), r"(?:out|leave|left|leaving|depart\w{0,3}|start\w{0,3}|arrive)"
        )
        if setting.brief.end and (
            not outward or setting.start + shift >= setting.brief.end - timedelta(days=1)
        ):
            reading.brief["end"] = str(setting.brief.end + shift)
    if "start" in reading.brief or "end" in reading.brief:
        message.take(r"shift(?:ed)?|push(?:ed)?|left|went|flew|came")


def _lengths(message: Message, setting: Setting, reading: Reading) -> list[Length]:
    found = []
    for pattern, sign in (
        (rf"(?P<n>{COUNT}) (?:more|extra|additional) {_UNIT}", 1),
        (rf"(?P<n>{COUNT}) (?:fewer|less) {_UNIT}", -1),
        (rf"(?P<n>{COUNT}) {_UNIT} (?:more|longer|extra)", 1),
        (rf"(?P<n>{COUNT}) {_UNIT} (?:fewer|less|shorter)", -1),
        (rf"(?:add|extend[a-z ]{{0,14}}? by|(?=another)) ?(?P<n>{COUNT}) {_UNIT}(?! trip| at| out| tour)", 1),
        (rf"(?:cut|drop|remove|(?:shorten|cut|reduce)[a-z ]{{0,14}}? by) (?P<n>{COUNT}) {_UNIT}", -1),
    ):
        for match in message.take(pattern) if setting.nights else ():
            nights = sign * number(match["n"]) * (7 if match["unit"] == "week" else 1)
            found.append(Length(*match.span(), nights, change=True))
    if not setting.brief.destinations and (outing := re.match(r"(?:an? )?day trip", message.rest)):
        message.blank(*outing.span())
        found.append(Length(*outing.span(), 0, in_days=True))
    for pattern, nights in (
        (r"(?:a )?long weekend", 3),
        (r"(?:a )?week and a half", 10),
        (r"(?:a )?(?<!this )(?<!next )weekend", periods.weekend_nights(setting)),
        (r"a few days", 3),
        (r"a couple (?:of )?days", 2),
        (r"(?:a|one|1)[ -]month(?! from| later| ago)|month-long", 30),
    ):
        for match in message.take(pattern):
            found.append(Length(*match.span(), nights))
            reading.assume("length", f"“{message.typed(match)}” means {nights} nights.")
    for match in message.take(
        rf"(?:(?P<low>{NUMBER})(?: ?- ?| to | or ))?(?P<n>{COUNT})[ -]?(?:full |whole )?{_UNIT}(?:[ -]long)?"
        r"(?<!a day)(?<!a night)(?! ago)|(?:a )?fortnight|week[ -]?long|(?<![a-z] )week(?= in )"
        r"|a night(?= in )"
    ):
        count = number(match["n"]) if match["n"] else 2 if "fortnight" in match[0] else 1
        in_days = match["unit"] == "day"
        nights = count * (7 if re.search("week|fortnight", match[0]) else 1) - in_days
        found.append(Length(*match.span(), nights, in_days))
        if match["low"]:
            reading.assume("length", f"The longer of “{message.typed(match)}”.")
    return sorted(found, key=lambda length: length.start)


def _settle_length(lengths: list[Length], setting: Setting, reading: Reading) -> None:
    if not lengths:
        return
    # "5 days and 4 nights" is exact in its nights; in "a weekend, 3 nights" the later is the more precise.
    length = next((length for length in reversed(lengths) if not length.in_days), lengths[-1])
    reading.brief["nights"] = max(0, length.nights + (setting.nights or 0) * length.change)
    if len(lengths) > 1:
        reading.assumptions.pop("length", None)


def _with_loose_month(message: Message, mentioned: list[Mention], setting: Setting) -> list[Mention]:
    """In "in May, from the 3rd to the 10th" the month stands apart from its days."""
    if mentioned and not any(mention.month for mention in mentioned):
        for match in message.take(rf"(?:in|of|this|next) (?P<month>{MONTH}){YEAR}"):
            year = days.year_number(match["year"], setting.today)
            return [replace(mentioned[0], month=days.month_number(match["month"]), year=year), *mentioned[1:]]
    return mentioned


def _settle_days(message: Message, mentioned: list[Mention], setting: Setting, reading: Reading) -> None:
    mentioned = [m for m in mentioned if not message.before(m.start, r"not|instead of|than")] or mentioned
    first, last = mentioned[0], mentioned[-1]
    if setting.plan.items and first is last and not message.says(_MOVING):
        reading.note(
            "I wasn't sure what that day is for. To move the trip, say “leave on” or “come back on” it."
        )
        return
    if message.before(first.start, _RETURNING):
        if first is last:
            reading.brief["end"] = str(_end(first, setting.start or setting.today))
            return
        if not message.before(last.start, rf"{_RETURNING}|to|-|and"):
            first, last = last, first
    start = _start(first, last, setting)
    end = _end(last, start) if first is not last else None
    arriving = message.before(first.start, _ARRIVING) and not message.before(first.start, "from|between")
    reading.brief[
        "arrive"
        if arriving and not (end and "origin" in reading.brief and "nights" in reading.brief)
        else "start"
    ] = str(start)
    if end and (end != start or message.before(last.start, rf"{_RETURNING}|to|-")):
        reading.brief["end"] = str(end)


def _start(first: Mention, last: Mention, setting: Setting) -> date:
    if first.year is None and (last.year or first.month is None) and last.month and not last.weekday:
        end = days.resolve(last, setting.today)
        if first.month:
            return days.resolve(replace(first, year=end.year - (first.month - end.month > 6)), setting.today)
        month = end if first.day <= end.day else end.replace(day=1) - timedelta(days=1)
        return days.resolve(replace(first, month=month.month, year=month.year), setting.today)
    if setting.start and (first.weekday or first.month is None):
        near = setting.start - timedelta(days=3 if first.weekday else 14)
        return days.resolve(first, max(setting.today, near))
    return days.resolve(first, setting.today)


def _end(last: Mention, start: date) -> date:
    end = days.resolve(last, start + timedelta(days=last.weekday))
    if last.year is None and last.month and end.year > start.year and (end - start).days > 2 * MAX_DAYS:
        return days.resolve(replace(last, year=start.year), start)  # before the start: the tool says so
    return end
