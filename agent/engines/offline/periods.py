"""Times that are no exact day: a month or a part of one, a season, a holiday."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter

from agent.engines.offline import days
from agent.engines.offline.days import MONTH, YEAR, following
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import COUNT, Message, number
from trips.planning import words

_FRIDAY = 4
_A_WEEK = 7
_RULED_OUT = (
    rf"(?:not|instead of|than|except|avoid(?:ing)?|any ?time but)(?: (?:in|during|for|the)){{0,2}}"
    rf"(?:(?: {MONTH},?){{1,4}} n?or(?: in)?)?"
)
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
    r"first (?:two|2) weeks (?:of|in)": 1,
    r"last (?:two|2) weeks (?:of|in)": 16,
    r"(?:second|2nd) week(?:end)? (?:of|in)": 8,
    r"(?:third|3rd) week(?:end)? (?:of|in)|second half of": 15,
    r"(?:last|final|fourth|4th) week(?:end)? (?:of|in)": 24,
}


def weekend_nights(setting: Setting) -> int:
    """Naming the weekend doesn't shorten the long one that was asked for."""
    return 3 if setting.nights == 3 and not setting.plan.items else 2


def read_part_of_month(message: Message, setting: Setting, reading: Reading) -> None:
    for part, day in _PARTS_OF_MONTH.items():
        for match in message.take(rf"(?:{part})[ -](?:next )?(?P<month>{MONTH})(?! \d\d?\b){YEAR}"):
            year = days.year_number(match["year"], setting.today)
            month = _next_month(days.month_number(match["month"]), year, setting.today)
            start = month.replace(day=day)
            if "weeks" in match[0]:
                reading.brief["nights"] = 14
            if "weekend" in match[0]:
                start = following(start - timedelta(days=day > 22), _FRIDAY)
                reading.brief["nights"] = weekend_nights(setting)
            elif month <= setting.today and not year:
                start = start.replace(year=start.year + 1) if start < setting.today else start
            _assume_start(message.typed(match), start, reading)


def _assume_start(said: str, start: date, reading: Reading) -> None:
    reading.brief["start"] = str(start)
    reading.assume("dates", f"“{said}” means leaving on {words.day(start)} {start.year}.")


def _next_month(month: int, year: int | None, today: date) -> date:
    """A month that is nearly over means next year's."""
    over = month < today.month or (month == today.month and today.day > 20)
    return date(year or today.year + over, month, 1)


def read(message: Message, setting: Setting, reading: Reading) -> None:
    today = setting.today
    for name, day_in in _HOLIDAYS.items():
        for match in message.take(rf"(?:{name})(?! island| market){YEAR}"):
            year = days.year_number(match["year"], today)
            day = day_in(year or today.year + (day_in(today.year) <= today))
            side = message.before(match.start(), r"(before|after)")
            nights = reading.brief.get("nights")
            if side:
                lead = -1 if side[1] == "after" else (nights or _A_WEEK) + 2
            else:
                lead = min(2, 2 if nights is None else nights)
            said = message.text[(side or match).start() : match.end()]
            return _assume_start(said, max(day - timedelta(days=lead), today), reading)
    for match in message.take(r"(this|next|this coming) (weekend|week)"):
        start = today + timedelta(days=7 - today.weekday()) if match[1] == "next" else today
        if match[2] == "weekend":
            start = max(today, start + timedelta(days=_FRIDAY - start.weekday()))
            reading.brief.setdefault("nights", weekend_nights(setting))
        return _assume_start(match[0], start, reading)
    if month := _month(message, setting, reading):
        if "weekend" in reading.assumptions.get("length", "") and month > today:
            start = following(month.replace(day=8), _FRIDAY)
            reading.brief["start"] = str(start)
            reading.assume("dates", f"The weekend from {words.day(start)} {start.year}.")
        else:
            reading.brief["month"] = f"{month:%Y-%m}"
    return None


def _month(message: Message, setting: Setting, reading: Reading) -> date | None:
    today = setting.today
    named = [
        match
        for match in message.find(rf"(?P<month>{MONTH}){YEAR}")
        if not message.before(match.start(), _RULED_OUT)
        and (match["month"] not in ("may", "mar") or match["year"] or _is_the_month(message, match))
    ]
    for match in named:
        message.blank(*match.span())
    if named:
        year = days.year_number(named[0]["year"], today) or (
            today.year + 1 if message.take("next year") else None
        )
        month = _next_month(days.month_number(named[0]["month"]), year, today)
        if len({match["month"] for match in named}) > 1:
            reading.assume("dates", f"{month:%B}, the first month that you named.")
        return month
    for match in message.take(rf"(this|next) month|in ({COUNT}) months?"):
        ahead = number(match[2]) if match[2] else match[1] == "next"
        return (today.replace(day=15) + timedelta(days=30.44 * ahead)).replace(day=1)
    for match in message.find(rf"(?P<season>{'|'.join(_SEASONS)})(?! in love| palace){YEAR}"):
        if message.before(match.start(), _RULED_OUT):
            return None
        message.blank(*match.span())
        half = 6 * setting.locale.endswith(_SOUTHERN_LOCALES)
        season = (_SEASONS[match["season"]] + half - 1) % 12 + 1
        month = _next_month(season, days.year_number(match["year"], today), today)
        reading.assume("dates", f"“{message.typed(match)}” means {month:%B %Y}.")
        return month
    flexible = (
        r"flexible|any ?time|whenever|any dates?|no (?:fixed|set) dates|you (?:pick|choose|decide)|next year"
    )
    if message.take(flexible) and not setting.start:
        month = (today.replace(day=15) + timedelta(days=61)).replace(day=1)
        month = max(month, date(today.year + 1, 1, 1)) if message.says("next year") else month
        reading.assume("dates", f"{month:%B %Y}, as your dates are open.")
        return month
    return None


def _is_the_month(message: Message, match: re.Match[str]) -> bool:
    """As opposed to "we may go" and "May I", or "Vina del Mar"."""
    if message.before(
        match.start(), r"in|for|during|of|this|next|around|about|until|to|or|maybe|make it|say"
    ):
        return True
    return not (
        message.before(match.start(), r"i|we|you|they|it|he|she|that|who|which|del|cape")
        or message.after(match.end(), r"i|we|be|go|have|not|want|need|also|del")
    )
