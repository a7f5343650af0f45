"""Opening hours as guides write them, to OpenStreetMap syntax. One word not understood makes them unknown."""

import re
from itertools import groupby, pairwise

from providers.sources.open_places import valid_hours

Span = tuple[int, int]  # minutes from midnight; the end may be on the next day
Week = dict[int, tuple[Span, ...]]
Token = tuple[str, str]

_MAX_TEXT = 300
_DAY_MINUTES = 24 * 60
_CODES = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_EVERY_DAY = frozenset(range(7))
_DAY_NAMES = (
    *("m|mo|mon|mondays?", "tu|tues?|tuesdays?", "w|we|weds?|wednesdays?", "th|thu|thurs?|thursdays?"),
    *("f|fr|fri|fridays?", "sa|sat|saturdays?", "su|sun|sundays?"),
)
_DAY = rf"(?:{'|'.join(_DAY_NAMES)})\b"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DATE = rf"(?:\d\d? {_MONTH}|{_MONTH} \d\d?\b(?![:.]\d|-\d\d?[:.]| ?[ap]m))"
_TIME = r"\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?"
_BEFORE = r"(?:\d+|one|an) ?(?:min|minutes|hr?|hours?) (?:before(?: clos(?:ing|e))?|earlier)"
_TOKEN = re.compile(
    rf"(?P<S>{_DATE}-{_DATE}|{_MONTH}-{_MONTH})|(?P<X>{_DATE})|(?P<T>{_TIME}-{_TIME})(?![\w:])"
    rf"|(?P<D>{_DAY}(?:-{_DAY})?)|(?P<C>(?:closed|except)\b)|(?P<H>(?:public |bank |national )?holidays\b)"
    r"|[\s,;:.&()/]+|(?:and|open|on|from|every|only|the next day|next day|year-round|all year)\b"
)
_DAYLIGHT = re.compile(
    r"(?:open |daily,? |from )*(?:sunrise|dawn)(?: ?[-–] ?| to | until )(?:sunset|dusk)(?: daily)?\.?"
)
_REWRITES = (
    (r"\s*(?:[-–—−‒~～〜]|\b(?:to|till?|until|through|thru)\b)\s*", "-"),
    (r"(?<=[\d ])([ap])\.m\b\.?", r"\1m"),
    (r"(?<=\d)h(?=\d\d)", ":"),
    (r"\b(?:12 ?)?noon\b", "12pm"),
    (r"\b(?:12 ?)?midnight\b", "12am"),
    (rf"\blast (?:entry|entrance|admission|orders?|tickets?)(?: is| at|:)* (?:{_BEFORE}|{_TIME})", ""),
    (r"\b24/7|\balways open", "mo-su 00:00-24:00"),
    (r"\b24 ?(?:hours|hrs?|h)\b(?: a day)?", "00:00-24:00"),
    (r"\b(?:daily|every ?day|7 days(?: a week)?)\b", "mo-su"),
    (r"\bweekdays?\b", "mo-fr"),
    (r"\bweekends?\b", "sa-su"),
    (r"\bchristmas(?: day)?\b(?! eve)", "25 dec"),
    (r"\bnew year'?s day\b", "1 jan"),
)


class _Unclear(ValueError):
    pass


def read_hours(text: str) -> str | None:
    if not text or len(text) > _MAX_TEXT:
        return None
    text = text.lower()
    if _DAYLIGHT.fullmatch(text):
        return "sunrise-sunset"
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    try:
        return valid_hours(_rules(_tokens(text)))
    except _Unclear:
        return None


def _tokens(text: str) -> list[Token]:
    """S is a season, X a date, T a range of times, D days, C "closed" and H holidays."""
    tokens, at = [], 0
    while at < len(text):
        match = _TOKEN.match(text, at)
        if match is None:
            raise _Unclear
        if match.lastgroup:
            tokens.append((match.lastgroup, match[match.lastgroup]))
        at = match.end()
    return tokens


def _shape(tokens: list[Token]) -> str:
    return "".join(kind for kind, _ in tokens)


def _rules(tokens: list[Token]) -> str:
    shut: list[Token] = []
    if closing := re.search(r"C[DXH]+$|(?<=T)DC$", _shape(tokens)):
        tokens, shut = tokens[: closing.start()], tokens[closing.start() :]
    elif re.fullmatch(r"CDT+", _shape(tokens)):
        tokens, shut = tokens[2:], tokens[:2]
    shut_days = {day for kind, text in shut if kind == "D" for day in _days(text)}
    shape = _shape(tokens)
    rules = []
    if re.fullmatch(r"[DT]+", shape):
        rules = _written(_week(tokens), shut_days, "")
    elif re.fullmatch(r"(?:S[DT]+)+", shape) and not (shape.count("S") > 1 and shut_days):
        _check_apart([text for kind, text in tokens if kind == "S"])
        for season in re.finditer(r"S[DT]+", shape):
            (_, dates), *rest = tokens[season.start() : season.end()]
            rules += _written(_week(rest), shut_days, "-".join(map(_date, dates.split("-"))) + " ")
    if not rules:
        raise _Unclear
    # After a semicolon, a day's rule would cut off what the night before runs into it.
    overnight = any(_span(text)[1] > _DAY_MINUTES for kind, text in tokens if kind == "T")
    off = [f"{_date(text) if kind == 'X' else 'PH'} off" for kind, text in shut if kind in "XH"]
    written = "; ".join([(", " if overnight else "; ").join(rules), *off])
    return "24/7" if written == "00:00-24:00" else written


def _check_apart(seasons: list[str]) -> None:
    """A season inside another may add to it or replace it."""
    covered: list[int] = []
    for season in seasons:
        first, last = map(_date, season.split("-"))
        start = _MONTHS.index(first[:3]) * 31 + int(first[4:] or 1)
        end = _MONTHS.index(last[:3]) * 31 + int(last[4:] or 31)
        covered += [(start + step) % 372 for step in range((end - start) % 372 + 1)]
    if len(set(covered)) < len(covered):
        raise _Unclear


def _week(tokens: list[Token]) -> Week:
    shape = _shape(tokens)
    if not re.fullmatch(r"T+|(?:D+T+)+|(?:T+D+)+", shape):
        raise _Unclear
    week: Week = {}
    for clause in re.finditer(r"D+T+" if shape[0] == "D" else r"T+D*", shape):
        part = tokens[clause.start() : clause.end()]
        listed = [_days(text) for kind, text in part if kind == "D"]
        days = set[int]().union(*listed) or set(_EVERY_DAY)
        spans = tuple(sorted(_span(text) for kind, text in part if kind == "T"))
        if _overlap(spans) or sum(map(len, listed)) > len(days):
            raise _Unclear
        exception = days < set(week)  # "daily 10:00-18:00, Th 10:00-21:00"
        for day in days:
            both = tuple(sorted((*week.get(day, ()), *spans)))
            if day in week and exception != _overlap(both):
                raise _Unclear
            week[day] = spans if exception else both
    return week


def _overlap(spans: tuple[Span, ...]) -> bool:
    return any(earlier[1] > later[0] for earlier, later in pairwise(spans))


def _days(text: str) -> set[int]:
    ends = [
        next(n for n, names in enumerate(_DAY_NAMES) if re.fullmatch(names, end)) for end in text.split("-")
    ]
    return {(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)}


def _date(text: str) -> str:
    month = re.sub(r"[\d ]", "", text)[:3].title()
    day = re.sub(r"\D", "", text)
    return f"{month} {int(day):02}" if day else month


def _span(text: str) -> Span:
    first, last = text.replace(" ", "").split("-")
    start, end = _minutes(first), _minutes(last)
    if last.endswith("m") and not first.endswith("m") and 60 <= start < 13 * 60:  # "1-5PM", "9-5PM"
        start %= 720
        if last.endswith("am") and not start < end < 720:
            raise _Unclear
        start += 720 * (start + 720 < end)
        if start >= 19 * 60:  # "8-9PM" is as likely to be all day
            raise _Unclear
    elif not last.endswith("m") and end < 13 * 60:
        # "9-5" and "9:00-5:00" are on a twelve-hour clock, or else run through the night.
        plain = not first.endswith("m") and len(last) > 2
        if not (plain and (start < end or start >= 13 * 60 or last.startswith("0"))):
            raise _Unclear
    if (first.startswith("12") and first.endswith("am")) or start == end or start >= _DAY_MINUTES:
        raise _Unclear
    return start, end if end > start else end + _DAY_MINUTES


def _minutes(text: str) -> int:
    hours, _, minutes = text.rstrip("apm").replace(".", ":").partition(":")
    hour, minute = int(hours), int(minutes or 0)
    if hour > (12 if text.endswith("m") else 24) or minute > 59:
        raise _Unclear
    return (hour % 12 + 12 * text.endswith("pm") if text.endswith("m") else hour) * 60 + minute


def _written(week: Week, shut: set[int], season: str) -> list[str]:
    days_of: dict[tuple[Span, ...], list[int]] = {}
    for day in sorted(set(week) - shut):
        days_of.setdefault(week[day], []).append(day)
    return [
        season + _day_list(days) + ",".join(f"{_clock(start)}-{_clock(end)}" for start, end in spans)
        for spans, days in days_of.items()
    ]


def _day_list(days: list[int]) -> str:
    runs = [[day for _, day in run] for _, run in groupby(enumerate(days), lambda pair: pair[1] - pair[0])]
    names = (_CODES[run[0]] + (f"-{_CODES[run[-1]]}" if run[1:] else "") for run in runs)
    return "" if len(days) == 7 else ",".join(names) + " "


def _clock(minutes: int) -> str:
    hour, minute = divmod(minutes - _DAY_MINUTES * (minutes > _DAY_MINUTES), 60)
    return f"{hour:02}:{minute:02}"
