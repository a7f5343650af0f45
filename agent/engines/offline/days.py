"""Finding the days that a message mentions, and working out which dates they are."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from babel.dates import get_date_format

from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import COUNT, Message, number

_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = _MONTH_NAMES.split()
MONTH = rf"(?:{_MONTH_NAMES.replace(' ', '|')}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thur?s?|fri)"
_ORDINAL_WORDS = """
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
"""
ORDINALS = {word: value for value, word in enumerate(_ORDINAL_WORDS.split(), 1)}
ORDINALS |= {f"twenty-{word}": 20 + value for word, value in ORDINALS.items() if value < 10}
ORDINALS |= {"thirtieth": 30, "thirty-first": 31}
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|{'|'.join(ORDINALS)})"
_NOT_A_DAY = (
    r"(?![ -]?(?:days?|nights?|weeks?|people|persons?|adults?|kids?|child|stars?|rooms?|of us|cities|[ap]m"
    r"|class)\b|[:.]\d\d\b)"
)
_DAY = rf"(?:{ORDINAL}|(?<![\d:])\d\d?(?!\d))"
_LEAD = rf"(?:(?:{_WEEKDAY}|sat|sun),? )?(?:the )?"
YEAR = r"(?:,? ?(?:of |in )?(?P<year>20\d\d|next year|this year)\b)?"
_TO = r"(?: ?- ?| (?:to|until|till?|through|and) )"
_FORMS = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    rf"{_LEAD}(?P<day>{_DAY}){_TO}{_LEAD}(?P<last>{_DAY}) ?(?:of )?(?P<month>{MONTH})"
    rf"(?! \d\d?\b{_NOT_A_DAY}){YEAR}",
    rf"{_LEAD}(?P<month>{MONTH}) ?(?:the )?(?P<day>{_DAY}){_TO}{_LEAD}(?P<last>{_DAY}){_NOT_A_DAY}"
    rf"(?! (?:of )?{MONTH}){YEAR}",
    rf"{_LEAD}(?P<day>{_DAY})[ -]?(?:of )?(?P<month>{MONTH})"
    rf"(?! (?:{ORDINAL}|\d\d?\b{_NOT_A_DAY}(?! {MONTH}))){YEAR}",
    rf"{_LEAD}(?P<month>{MONTH}) ?(?:the )?(?P<day>{_DAY}){_NOT_A_DAY}{YEAR}",
)
_NOT_A_DATE = (
    r"(?! (?:one|option|flight|hotel|day|night|week|time|floor|birthday|anniversary|wedding|century|class))"
)


@dataclass(frozen=True)
class Mention:
    """A day as it was written: the month and the year may be left to the context."""

    start: int
    end: int
    day: int
    month: int | None = None
    year: int | None = None
    weekday: bool = False  # named only by its day of the week


class NoSuchDayError(ValueError):
    """Such as 30 February. The message is for the traveller."""


def ordinal(word: str) -> int:
    return ORDINALS.get(word) or int(word.rstrip("stndrh"))


def month_number(word: str) -> int:
    return int(word) if word.isdigit() else [name[:3] for name in MONTHS].index(word[:3]) + 1


def year_number(word: str | None, today: date) -> int | None:
    if word and word.endswith("year"):
        return today.year + word.startswith("next")
    return int(word) + (2000 if len(word) == 2 else 0) if word else None


def scan(message: Message, setting: Setting, reading: Reading) -> list[Mention]:
    """Take every day out of the message, in order."""
    found = []
    for form in _FORMS:
        for match in message.find(form):
            message.blank(*match.span())
            year = year_number(match["year"], setting.today)
            first = Mention(*match.span(), ordinal(match["day"]), month_number(match["month"]), year)
            found += _span(first, match) if match.groupdict().get("last") else [first]
    found += _numeric(message, setting, reading)
    for match in message.take(rf"{_LEAD}({ORDINAL}) (?:of )?(this|next) month"):
        month = (setting.today.replace(day=1) + timedelta(days=31 * (match[2] == "next"))).replace(day=1)
        found.append(Mention(*match.span(), ordinal(match[1]), month.month, month.year))
    message.take(
        r"(?:my|his|her|our|their|[a-z]{2,12}(?<!it)(?<!that)'s) [1-9]\d(?:st|nd|rd|th)(?: birthday)?"
    )
    bare = rf"{_LEAD}(\d\d?(?:st|nd|rd|th)|(?<=on the ){ORDINAL}){_NOT_A_DATE}{YEAR}"
    for match in message.take(bare):
        if match["year"] and found:  # "March 3rd, 4th and 5th, 2028"
            found[0] = replace(found[0], year=year_number(match["year"], setting.today))
        found.append(Mention(*match.span(), ordinal(match[1])))
    return sorted([*found, *_relative(message, setting)], key=lambda mention: mention.start)


def _span(first: Mention, match: re.Match[str]) -> list[Mention]:
    last = replace(first, start=match.start("last"), day=ordinal(match["last"]))
    first = replace(first, end=match.end("day"))
    if first.day - last.day > 15:  # "28 to 3 May" crosses into another month
        if match.start("month") > match.start("day"):
            return [replace(first, month=None, year=None), last]
        return [first, replace(last, month=None, year=None)]
    return [first, last]


def _numeric(message: Message, setting: Setting, reading: Reading) -> list[Mention]:
    matches = message.take(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)(?![/.]\d)") + message.take(
        r"(?!24/7)(\d\d?)/(\d\d?)()"
    )
    pairs = [(int(match[1]), int(match[2])) for match in matches]
    day_first = any(first > 12 for first, _ in pairs)
    open_to_doubt = not day_first and not any(second > 12 for _, second in pairs)
    if open_to_doubt:
        pattern = get_date_format("short", setting.locale).pattern.lower()
        day_first = pattern.index("d") < pattern.index("m")
    found = []
    for match, pair in zip(matches, pairs, strict=True):
        day, month = pair if day_first else pair[::-1]
        found.append(Mention(*match.span(), day, month, year_number(match[3], setting.today)))
        if open_to_doubt and day != month and month and len(found) == 1:
            reading.assume("dates", f"{match[0]} means {day} {MONTHS[month - 1].title()}.")
    return found


def _relative(message: Message, setting: Setting) -> list[Mention]:
    today, found = setting.today, []

    def add(match: re.Match[str], day: date, *, weekday: bool = False) -> None:
        found.append(Mention(*match.span(), day.day, day.month, day.year, weekday))

    for match in message.take(
        rf"({COUNT}) (?:day|week)s? from (?:now|today)|in ({COUNT}) (?:day|week)s?'? time"
    ):
        add(match, today + timedelta(days=number(match[1] or match[2]) * (7 if "week" in match[0] else 1)))
    for match in message.find(rf"in ({COUNT}) (?:day|week)s?"):
        # On its own, "Paris and Rome in 10 days" is a length.
        if message.before(match.start(), "leave|leaving|depart|departing|starting") or message.says(
            rf"for {COUNT} (?:day|night|week)s?"
        ):
            message.blank(*match.span())
            add(match, today + timedelta(days=number(match[1]) * (7 if "week" in match[0] else 1)))
    for pattern, ahead in ((r"(?:the )?day after tomorrow", 2), (r"tomorrow", 1), (r"today|tonight", 0)):
        for match in message.take(pattern):
            add(match, today + timedelta(days=ahead))
    for match in message.take(
        rf"(?:(?:next|this) week,? (?:on )?|next |this (?:coming )?)?({_WEEKDAY})"
        rf"(?: (?:of )?(?:next|this) week)?"
    ):
        weekday = _WEEKDAYS.index(match[1][:3])
        if "next" in match[0] or message.after(
            match.end(), rf"(?:-|to|until|till?|through) ?{_WEEKDAY} next week"
        ):
            add(match, today + timedelta(days=7 - today.weekday() + weekday))
        else:
            add(match, following(today, weekday), weekday="this" not in match[0])
    return found


def following(day: date, weekday: int) -> date:
    """That day of the week, on or after a date."""
    return day + timedelta(days=(weekday - day.weekday()) % 7)


def resolve(mention: Mention, since: date) -> date:
    """The first date that fits, from `since` on."""
    if (mention.year or 0) > since.year + 100:
        raise NoSuchDayError(f"{mention.year} is too far ahead.")
    if mention.weekday and mention.year and mention.month:
        return following(since, date(mention.year, mention.month, mention.day).weekday())
    if mention.month is None:
        months = [divmod(since.year * 12 + since.month - 1 + ahead, 12) for ahead in range(3)]
        options = [(year, month + 1) for year, month in months]
    else:
        years = [mention.year] if mention.year else range(since.year, since.year + 5)
        options = [(year, mention.month) for year in years]
    for year, month in options:
        try:
            day = date(year, month, mention.day)
        except ValueError:
            continue
        if day >= since or mention.year:
            return day
    if mention.month and mention.month <= 12:
        year_said = f" {mention.year}" if mention.year else ""
        raise NoSuchDayError(f"There is no {mention.day} {MONTHS[mention.month - 1].title()}{year_said}.")
    raise NoSuchDayError("That isn't a date in the calendar.")
