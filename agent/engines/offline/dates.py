"""When a trip is, and for how long."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from dateutil.easter import easter

from agent.engines.offline import days
from agent.engines.offline.days import MONTH, YEAR, Mention, following
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import COUNT, NUMBER, Message, number
from trips.planning import words
from trips.planning.brief import MAX_DAYS

_FRIDAY = 4
_HOLIDAYS: dict[str, Callable[[int], date]] = {
    r"easter": easter,
    r"christmas": lambda year: date(year, 12, 25),
    r"new year'?s?(?: eve)?|nye": lambda year: date(year, 12, 31),
    r"thanksgiving": lambda year: following(date(year, 11, 22), 3),
    r"halloween": lambda year: date(year, 10, 31),
    r"valentine'?s(?: day)?": lambda year: date(year, 2, 14),
    r"memorial day": lambda year: following(date(year, 5, 25), 0),
    r"labor day": lambda year: following(date(year, 9, 1), 0),
}
_SEASONS = {"spring": 4, "summer": 7, "autumn": 10, "fall": 10, "winter": 1}
_SOUTHERN_LOCALES = ("AU", "NZ", "ZA", "AR", "CL", "BR")
_PARTS_OF_MONTH = {
    r"early|(?:beginning|start) of": 3,
    r"mid|middle of": 14,
    r"late|end of": 22,
    r"(?:first|1st) (?:week(?:end)?|half) (?:of|in)": 1,
    r"(?:second|2nd) week(?:end)? (?:of|in)": 8,
    r"(?:third|3rd) week(?:end)? (?:of|in)|second half of": 15,
    r"(?:last|final|fourth|4th) week(?:end)? (?:of|in)": 24,
}
_LINK = r"(?: (?:home|back|there|date|is|be|on|by|for|to|the|should|will|would))"
_RETURNING = (
    r"(?:return(?:s|ing)?|back|home|until|till?|through|end(?:s|ing)?|finish\w{0,3}|check(?:ing)?[ -]?out)"
    rf"{_LINK}{{0,4}}:?"
)
_ARRIVING = rf"(?:arriv\w{{1,3}}|land(?:ing)?|be there|get there)(?: (?:in|at) [\w ]{{2,25}}?)?{_LINK}{{0,3}}"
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
    anchors: list[tuple[Mention, list[str]]] = field(default_factory=list)  # each with its stop's `present_on`


def scan(message: Message, setting: Setting, reading: Reading) -> Mentions:
    _read_shift(message, setting, reading)
    _read_part_of_month(message, setting, reading)
    mentioned = days.scan(message, setting, reading)
    return Mentions(mentioned, _lengths(message, setting, reading))


def take_period(message: Message, mentions: Mentions, setting: Setting, reading: Reading) -> Reading:
    """What a month, a season or a holiday would say. It counts only where no day is given."""
    mentions.days = _with_loose_month(message, mentions.days, setting)
    period = Reading(assumptions={"length": reading.assumptions.get("length", "")})
    if mentions.lengths:
        period.brief["nights"] = mentions.lengths[-1].nights
    _read_period(message, setting, period)
    if mentions.lengths:
        del period.brief["nights"]
    return period


def settle(message: Message, mentions: Mentions, period: Reading, setting: Setting, reading: Reading) -> None:
    _settle_length(mentions.lengths, setting, reading)
    try:
        if mentions.days:
            _settle_days(message, mentions.days, setting, reading)
    except days.NoSuchDayError as error:
        reading.question = f"{error} Which dates do you mean?"
        reading.assumptions.pop("dates", None)
    if not mentions.days and not reading.brief.keys() & {"start", "end"}:
        reading.brief = period.brief | reading.brief
        if "dates" in period.assumptions:
            reading.assume("dates", period.assumptions["dates"])
    if {"start", "end"} <= reading.brief.keys() and reading.assumptions.pop("length", None):
        reading.brief.pop("nights", None)  # explicit dates win over a guess at the length


def _read_shift(message: Message, setting: Setting, reading: Reading) -> None:
    if not setting.start:
        return
    for match in message.take(rf"(?:by )?(?P<n>{COUNT}) {_UNIT} (?P<way>later|earlier|sooner|early)") or (
        message.take(
            rf"(?P<way>postpone|delay|push|bring)(?: (?:it|the|trip|everything|back|forward|by)){{1,5}} (?P<n>{COUNT}) {_UNIT}"
        )
    ):
        sign = 1 if match["way"] in ("later", "postpone", "delay", "push") else -1
        shift = timedelta(days=sign * number(match["n"]) * (7 if match["unit"] == "week" else 1))
        if setting.end and message.before(match.start(), rf"{_RETURNING}(?: flight)?"):
            reading.brief["end"] = str(setting.end + shift)
            continue
        reading.brief["start"] = str(setting.start + shift)
        outward = message.before(match.start(), r"(?:out|leave|left|leaving|depart\w{0,3}|start\w{0,3}|arrive)")
        if setting.brief.end and (not outward or setting.start + shift >= setting.brief.end - timedelta(days=1)):
            reading.brief["end"] = str(setting.brief.end + shift)
    if "start" in reading.brief or "end" in reading.brief:
        message.take(r"shift(?:ed)?|push(?:ed)?|left|went|flew|came")


def _read_part_of_month(message: Message, setting: Setting, reading: Reading) -> None:
    for part, day in _PARTS_OF_MONTH.items():
        for match in message.take(rf"(?:{part})[ -](?:next )?(?P<month>{MONTH})(?! \d\d?\b){YEAR}"):
            year = days.year_number(match["year"], setting.today)
            month = _next_month(days.month_number(match["month"]), year, setting.today)
            start = month.replace(day=day)
            if "weekend" in match[0]:
                start = following(start - timedelta(days=day > 22), _FRIDAY)
                reading.brief["nights"] = 2
            elif month <= setting.today and not year:
                start = start.replace(year=start.year + 1) if start < setting.today else start
            _assume_start(message.typed(match), start, reading)


def _assume_start(said: str, start: date, reading: Reading) -> None:
    reading.brief["start"] = str(start)
    reading.assume("dates", f"I took “{said}” to mean leaving on {words.day(start)} {start.year}.")


def _next_month(month: int, year: int | None, today: date) -> date:
    """A month that is nearly over means next year's."""
    over = month < today.month or (month == today.month and today.day > 20)
    return date(year or today.year + over, month, 1)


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
    for pattern, nights in (
        (r"(?:a )?long weekend", 3),
        (r"(?:a )?week and a half", 10),
        (r"(?:a )?(?<!this )(?<!next )weekend", 2),
        (r"a few days", 3),
        (r"a couple (?:of )?days", 2),
        (r"(?:a|one|1)[ -]month(?! from| later| ago)|month-long", 30),
    ):
        for match in message.take(pattern):
            found.append(Length(*match.span(), nights))
            reading.assume("length", f"I took “{message.typed(match)}” to be {nights} nights.")
    for match in message.take(
        rf"(?:(?P<low>{NUMBER})(?: ?- ?| to | or ))?(?P<n>{COUNT})[ -]?(?:full |whole )?{_UNIT}(?:[ -]long)?"
        r"(?<!a day)(?<!a night)(?! ago)|(?:a )?fortnight|week[ -]?long|(?<![a-z] )week(?= in )|a night(?= in )"
    ):
        count = number(match["n"]) if match["n"] else 2 if "fortnight" in match[0] else 1
        in_days = match["unit"] == "day"
        nights = count * (7 if re.search("week|fortnight", match[0]) else 1) - in_days
        found.append(Length(*match.span(), nights, in_days))
        if match["low"]:
            reading.assume("length", f"I took the longer of “{message.typed(match)}”.")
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
    if len(mentioned) > 2 or (len(mentioned) == 2 and message.before(mentioned[1].start, r"not|instead of|than")):
        mentioned = [m for m in mentioned if not message.before(m.start, r"not|instead of|than")] or mentioned
    first, last = mentioned[0], mentioned[-1]
    if message.before(first.start, _RETURNING):
        if first is last:
            reading.brief["end"] = str(_end(first, setting.start or setting.today))
            return
        if not message.before(last.start, rf"{_RETURNING}|to|-|and"):
            first, last = last, first
    start = _start(first, last, setting)
    end = _end(last, start) if first is not last else None
    reading.brief["arrive" if message.before(first.start, _ARRIVING) else "start"] = str(start)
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


def _read_period(message: Message, setting: Setting, reading: Reading) -> None:
    today = setting.today
    for name, day_in in _HOLIDAYS.items():
        for match in message.take(rf"(?:{name})(?! island| market){YEAR}"):
            year = days.year_number(match["year"], today)
            day = day_in(year or today.year + (day_in(today.year) <= today))
            start = max(day - timedelta(days=min(2, reading.brief.get("nights", 2))), today)
            return _assume_start(message.typed(match), start, reading)
    for match in message.take(r"(this|next|this coming) (weekend|week)"):
        start = today + timedelta(days=7 - today.weekday()) if match[1] == "next" else today
        if match[2] == "weekend":
            start = max(today, start + timedelta(days=_FRIDAY - start.weekday()))
            reading.brief.setdefault("nights", 2)
        return _assume_start(match[0], start, reading)
    if month := _month(message, setting, reading):
        if "weekend" in reading.assumptions.get("length", "") and month > today:
            start = following(month.replace(day=8), _FRIDAY)
            reading.brief["start"] = str(start)
            reading.assume("dates", f"I picked the weekend from {words.day(start)} {start.year}.")
        else:
            reading.brief["month"] = f"{month:%Y-%m}"
    return None


def _month(message: Message, setting: Setting, reading: Reading) -> date | None:
    today = setting.today
    named = [
        match
        for match in message.find(rf"(?P<month>{MONTH}){YEAR}")
        if not message.before(match.start(), r"not(?: in)?|instead of|than|except")
        and (match["month"] not in ("may", "mar") or match["year"] or _is_the_month(message, match))
    ]
    for match in named:
        message.blank(*match.span())
    if named:
        year = days.year_number(named[0]["year"], today) or (today.year + 1 if message.take("next year") else None)
        month = _next_month(days.month_number(named[0]["month"]), year, today)
        if len({match["month"] for match in named}) > 1:
            reading.assume("dates", f"I picked {month:%B}, the first month that you named.")
        return month
    for match in message.take(rf"(this|next) month|in ({COUNT}) months?"):
        ahead = number(match[2]) if match[2] else match[1] == "next"
        return (today.replace(day=15) + timedelta(days=30.44 * ahead)).replace(day=1)
    for match in message.take(rf"(?P<season>{'|'.join(_SEASONS)})(?! in love| palace){YEAR}"):
        half = 6 * setting.locale.endswith(_SOUTHERN_LOCALES)
        season = (_SEASONS[match["season"]] + half - 1) % 12 + 1
        month = _next_month(season, days.year_number(match["year"], today), today)
        reading.assume("dates", f"I took “{message.typed(match)}” to mean {month:%B %Y}.")
        return month
    flexible = r"flexible|any ?time|whenever|any dates?|no (?:fixed|set) dates|you (?:pick|choose|decide)|next year"
    if message.take(flexible) and not setting.start:
        month = (today.replace(day=15) + timedelta(days=61)).replace(day=1)
        month = max(month, date(today.year + 1, 1, 1)) if message.says("next year") else month
        reading.assume("dates", f"As your dates are open, I picked {month:%B %Y}.")
        return month
    return None


def _is_the_month(message: Message, match: re.Match[str]) -> bool:
    """As opposed to "we may go" and "May I", or "Vina del Mar"."""
    if message.before(match.start(), r"in|for|during|of|this|next|around|about|until|to|or|maybe|make it|say"):
        return True
    return not (
        message.before(match.start(), r"i|we|you|they|it|he|she|that|who|which|del|cape")
        or message.after(match.end(), r"i|we|be|go|have|not|want|need|also|del")
    )
