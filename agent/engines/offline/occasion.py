"""A time of day, and a day within the trip."""

import re
from datetime import date, time, timedelta
from typing import Any

from agent.engines.offline.days import ORDINAL, NoSuchDayError, ordinal, resolve, scan
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import NUMBER, TAKEN, Message, number
from trips.planning import words

CLOCK = (
    rf"(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d\d?[:h]\d\d(?: in the (?:morning|afternoon|evening|night))?"
    rf"|noon|midday|midnight|{NUMBER} (?:o'clock|in the (?:morning|afternoon|evening)))"
)


def clock(text: str, *, afternoon: bool = False) -> time | None:
    """`afternoon` says how to read an hour that has no am or pm."""
    if named := {"noon": time(12), "midday": time(12), "midnight": time(23, 59)}.get(text):
        return named
    parts = re.match(r"(\d+|[a-z]+)(?:[:.h](\d\d))?", text)
    if parts is None:
        return None
    hour, minute = number(parts[1]), int(parts[2] or 0)
    if re.search(r"a\.?m|morning", text):
        hour %= 12
    elif hour < 12 and (re.search(r"p\.?m|afternoon|evening|night", text) or (afternoon and text[0] != "0")):
        hour += 12
    return time(hour, minute) if hour < 24 and minute < 60 else None


def day_of_trip(message: Message, setting: Setting, reading: Reading) -> date | None:
    """Take out the one day meant by "day 3", "the last day", "Tuesday" or "the 14th"."""
    days = setting.plan.days
    for match in message.take(
        rf"day ({NUMBER})|(?:the |our |my )?({ORDINAL}|last|final) (?:day|night|evening|morning)"
    ):
        if not days:
            return None
        if match[2] in ("last", "final"):
            return days[-1] - timedelta(days=match[0].endswith(("night", "evening")))
        if match[2] == "first" and setting.plan.stops:
            return setting.plan.stops[0].arrive
        index = number(match[1]) if match[1] else ordinal(match[2])
        if not 1 <= index <= len(days):
            raise NoSuchDayError(f"The trip has {words.count(len(days), 'day')}, so there is no day {index}.")
        return days[index - 1]
    for mention in scan(message, setting, reading):
        there = setting.plan.stops[0].arrive if mention.weekday and setting.plan.stops else None
        day = resolve(mention, there or setting.start or setting.today)
        if mention.weekday and days and day + timedelta(days=7) <= days[-1]:
            reading.note(f"I took that to be {words.day(day)}.")
        return day
    return None


class Occasion:
    """The day and the time in a few words, and the words that are left."""

    def __init__(self, text: str, setting: Setting, reading: Reading) -> None:
        message = Message(text)
        clocks = message.take(rf"(?:at |to )?({CLOCK})|at (\d\d?)(?! \w{{3}})")
        self.day = day_of_trip(message, setting, reading)
        self.time = None
        for match in clocks:
            late = bool(match[2]) and (int(match[2]) < 8 or message.says("dinner|evening|night|show"))
            self.time = clock(match[1] or match[2], afternoon=late)
        for match in message.take(r"(?:(?:in|to|for) the |(?<=\0 ))(morning|afternoon|evening|night)"):
            self.time = self.time or clock({"morning": "10:00", "afternoon": "15:00"}.get(match[1], "19:00"))
        message.take(r"(?:on|to|for|at|from|until)(?= \0)")
        kept = "".join(
            letter for letter, mark in zip(message.text, message.rest, strict=True) if mark != TAKEN
        )
        self.rest = re.sub(
            r"^(?:'s )?(?:(?:the|an?|our|my|some|that) )?", "", " ".join(kept.split()), flags=re.I
        ).strip(' ,"')

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: value.isoformat() for name, value in (("day", self.day), ("time", self.time)) if value}
