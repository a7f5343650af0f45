"""What the traveller likes, and what they require."""

import re
from collections.abc import Iterator
from typing import Any

from agent.engines.offline import needs
from agent.engines.offline.occasion import CLOCK, clock
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.stance import Stance, stance
from agent.engines.offline.text import NUMBER, Message, number
from agent.engines.offline.wishes import (
    AVOIDABLE,
    CUISINES,
    FOOD_TALK,
    LISTS,
    MODES,
    UNCHECKABLE,
    WISHES,
    Wish,
)
from trips.planning.updates import RequirementsUpdate

_NOT = r"(?:no|not|nothing|never|avoid|\w{2,5}n't)"
_HOUR = rf"{CLOCK}|\d\d?(?![\d/]| ?[a-z]{{3}}|st|nd|rd|th)"


def read(message: Message, setting: Setting, reading: Reading) -> None:
    needs.read(message, setting, reading)
    _read_times(message, reading)
    for match in message.take(
        rf"(?:at least )?({NUMBER})(?:(?: ?- ?| or | to ){NUMBER})?[ -]?(?:\+ ?)?(?:stars?|\*)"
        rf"(?: or (?:more|better|above))?"
    ):
        if 1 <= number(match[1]) <= 5 and stance(message, *match.span()) is Stance.WANTED:
            reading.requirements["min_stars"] = number(match[1])
    for pattern, subject in UNCHECKABLE.items():
        if message.take(pattern):
            reading.note(f"I can't search by {subject}, so check that before you book.")
    _read_wishes(message, WISHES, reading)
    _read_lists(message, setting, reading)


def read_modes(message: Message, setting: Setting, reading: Reading) -> None:
    _read_wishes(message, MODES, reading)
    requirements = setting.brief.requirements
    if (requirements.no_flying or requirements.mode) and message.says(
        r"fly instead|(?:let's|rather|can) fly|flying is (?:fine|ok)"
    ):
        reading.requirements |= {"no_flying": False, "mode": None}
    if setting.brief.one_way and message.says(r"round[ -]?trip|return (?:flight|ticket)"):
        reading.brief["one_way"] = False


def extend(field: str, value: str, setting: Setting, reading: Reading, *, keep: bool = True) -> None:
    """Add to one of the brief's lists, or take from it. An update has to hold the whole list."""
    held = setting.brief if field == "interests" else setting.brief.requirements
    target = _home_of(field, reading)
    values = target.get(field, [str(entry) for entry in getattr(held, field)])
    if keep != (value in values):
        target[field] = [*values, value] if keep else [other for other in values if other != value]
    elif keep or field != "avoid":
        target[field] = values


def _home_of(field: str, reading: Reading) -> dict[str, Any]:
    return reading.requirements if field in RequirementsUpdate.model_fields else reading.brief


def _stances(message: Message, pattern: str) -> Iterator[tuple[re.Match[str], Stance]]:
    for match in message.take(pattern):
        yield match, stance(message, *match.span())


def _read_wishes(message: Message, wishes: tuple[Wish, ...], reading: Reading) -> None:
    for wish in wishes:
        for match, felt in _stances(message, wish.pattern):
            fields = (
                wish.wanted if felt is Stance.WANTED else wish.refused if felt is Stance.REFUSED else None
            )
            for field, value in (fields or {}).items():
                _home_of(field, reading)[field] = value
                if isinstance(value, str) and ":" in value:
                    reading.note(
                        f"I set the {field.replace('_', ' ')} to {value} for “{message.typed(match)}”."
                    )
            if fields is None:
                if felt is Stance.REFUSED and "mode" in wish.wanted:
                    reading.note(
                        f"I can't rule out the {wish.wanted['mode']} alone. Tell me how you'd like to travel."
                    )
                for field in wish.refused or wish.wanted:
                    _home_of(field, reading).setdefault(field, None)


def _read_lists(message: Message, setting: Setting, reading: Reading) -> None:
    if message.says(FOOD_TALK):
        for match, felt in _stances(message, rf"({CUISINES})(?: food| restaurants?)?"):
            extend("cuisines", match[1], setting, reading, keep=felt is Stance.WANTED)
            if felt is Stance.REFUSED:
                extend("avoid", match[1], setting, reading)
    for field, table in LISTS.items():
        for value, pattern in table.items():
            for match, felt in _stances(
                message, pattern + (r"(?: (?:food|restaurants?|options?))?" * (field == "diets"))
            ):
                if field == "interests" and message.before(
                    match.start(), r"terms of|as for|regarding|comes to|no (?:specific|particular)"
                ):
                    continue
                extend(field, value, setting, reading, keep=felt is Stance.WANTED)
                if felt is Stance.REFUSED and value == "shared_room":
                    extend(field, "private_room", setting, reading)
                    extend(field, "entire_place", setting, reading)
                elif field == "interests" and value != "food" and felt is not Stance.WAIVED:
                    extend("avoid", match[0], setting, reading, keep=felt is Stance.REFUSED)
    for match in message.find(AVOIDABLE):
        if stance(message, *match.span()) is Stance.REFUSED:
            message.blank(*match.span())
            extend("avoid", match[0], setting, reading)


def _read_times(message: Message, reading: Reading) -> None:
    for match in message.find(
        rf"(?P<bound>before|after|by|until|earlier than|later than|at|from|around) (?:around |about )?"
        rf"(?P<time>{_HOUR})"
    ):
        lead = re.split(r"[,;.]| and | but |\0", message.rest[max(0, match.start() - 60) : match.start()])[-1]
        negated = bool(re.search(rf"\b{_NOT}\b", lead))
        upper = (match["bound"] in ("before", "by", "until", "earlier than")) != negated
        if re.search(r"\b(?:land|arriv)", lead):
            field = "latest_arrival" if upper else ""
        elif re.search(r"\b(?:fl[iy]|depart|take.?off)|\bleav(?!\w{0,3} the hotel)", lead):
            field = "latest_departure" if upper else "earliest_departure"
        elif re.search(r"\b(?:start|begin|mornings?|get up|leave)\b", lead):
            field = "day_start"
        elif re.search(r"\b(?:end|finish|done|back|bed|wrap)", lead):
            field = "day_end"
        else:
            field = (
                ("day_end" if upper else "day_start")
                if re.search(r"\b(?:nothing|anything|plans|activities)\b", lead)
                else ""
            )
        when = clock(
            match["time"],
            afternoon=field in ("day_end", "latest_arrival", "latest_departure") and match["time"].isdigit(),
        )
        if field and when:
            reading.requirements[field] = f"{when:%H:%M}"
            message.blank(*match.span())
            offset = match.start() - len(lead)
            for cue in re.finditer(rf"\b(?:{_NOT}|land\w*|fl[iy]\w*|done|bed|mornings?|wrap)\b", lead):
                message.blank(offset + cue.start(), offset + cue.end())
