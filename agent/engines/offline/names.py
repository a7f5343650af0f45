"""Finding the names of places in a message. The tools decide which place each name means."""

import re
from dataclasses import dataclass

from agent.engines.offline.cues import (
    AS_ORIGIN,
    FREE_STANDING,
    FROM,
    LISTED,
    PERSON,
    SIGHT,
    SURELY_TO,
    THEN_DETAILS,
    TO,
    VISITING,
)
from agent.engines.offline.reading import Setting
from agent.engines.offline.text import TAKEN, WORD, Message
from agent.engines.offline.vocabulary import AMBIGUOUS, FILLER, ORDINARY
from providers import atlas
from providers.places import Place, PlaceKind

MAX_WORDS = 5
WELL_KNOWN = 150_000  # people, for a town to be recognised with no help from the sentence


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    text: str
    place: Place | None  # the likeliest reading; None if the atlas has none


def take_long_names(message: Message) -> list[Name]:
    """These go first, so that no beach is read into Myrtle Beach, nor a month into Cape May."""
    words, found = list(WORD.finditer(message.rest)), []
    for index, word in enumerate(words):
        if message.rest[word.start()] != TAKEN and (name := _longest(message, words, index, shortest=2)):
            plain = ORDINARY.issuperset(name.text.lower().split())
            titled = name.text.istitle() and _is_cased(message, name) and message.before(name.start, TO)
            if not plain or titled or _has_slot(message, name, []) or _leads(message, name):
                found.append(_take(message, name))
    return found


def take_names(message: Message, setting: Setting, found: list[Name]) -> list[Name]:
    words = list(WORD.finditer(message.rest))
    for index, word in enumerate(words):
        if message.rest[word.start()] == TAKEN:
            continue
        known, strange = _longest(message, words, index), _strange(message, words, index)
        if known and strange and strange.end > known.end and _runs_on(message, known, strange):
            known = None
        if known and _is_place(message, known, found, asked="?" in setting.question):
            found.append(_take(message, known))
        elif not known and strange and _could_be_place(message, strange, found, setting):
            found.append(_take(message, strange))
    return sorted(found, key=lambda name: name.start)


def is_famous(place: Place) -> bool:
    return place.population >= WELL_KNOWN or place.kind is not PlaceKind.TOWN


def is_name(text: str) -> bool:
    return text.lower() not in ORDINARY - AMBIGUOUS and atlas.find(text) is not None


def _run(message: Message, words: list[re.Match[str]], index: int) -> list[re.Match[str]]:
    """The words from here on that could be one name."""
    run = [words[index]]
    for word in words[index + 1 : index + MAX_WORDS]:
        gap = message.rest[run[-1].end() : word.start()]
        if gap != " " and not (
            gap in (". ", ".") and (run[-1][0] in ("st", "ste", "ft", "mt") or len(run[-1][0]) == 1)
        ):
            break
        run.append(word)
    return run


def _longest(message: Message, words: list[re.Match[str]], index: int, shortest: int = 1) -> Name | None:
    run = _run(message, words, index)
    if run[0][0] == "the" and len(run) > 1 and run[1][0] != "us":
        return None
    for size in range(len(run), shortest - 1, -1):
        start, end = run[0].start(), run[size - 1].end()
        text, said = message.text[start:end], [word[0] for word in run[:size]]
        if FILLER.issuperset(said) and not (
            text[0].isupper() or said[-1] in AMBIGUOUS or said == ["the", "us"]
        ):
            continue
        if (
            size > 1
            and said[-1] in FILLER
            and message.text[run[size - 1].start()].islower()
            and said[-1] not in ("city", "town", "state", "may", "us")
        ):
            continue
        code = (
            text.upper()
            if len(text) == 3 and said[0] not in ORDINARY and message.before(start, "from|to")
            else ""
        )
        if match := atlas.find(text, typos=False):
            return Name(start, end, text, match.place)
        if code and (match := atlas.find(code, typos=False)):
            return Name(start, end, code, match.place)
    return None


def _strange(message: Message, words: list[re.Match[str]], index: int) -> Name | None:
    """A run of words that are no plain English: a misspelt name, or one that the atlas lacks."""
    run: list[re.Match[str]] = []
    for word in _run(message, words, index)[:3]:
        capital = message.text[word.start()].isupper()
        if run and capital != message.text[run[0].start()].isupper():
            break
        if ORDINARY.issuperset(word[0].split("-")) and (not run or not capital or word[0] in FILLER):
            break
        run.append(word)
    for size in (*range(len(run), 0, -1), 0) if run else ():
        start, end = run[0].start(), run[size - 1].end()
        match = atlas.find(message.text[start:end])
        if (match and match.corrected) or not size:
            return Name(start, end, message.text[start:end], match.place if match else None)
    return None


def _runs_on(message: Message, known: Name, strange: Name) -> bool:
    """Whether a known name is only the start of another, as York is in "York Minster"."""
    tail = message.text[known.end : strange.end].split()
    if strange.place:
        return True
    plain = tail[0].lower() in ORDINARY
    return _is_cased(message, strange) and not (plain or atlas.find(tail[0]) or atlas.find(" ".join(tail)))


def _is_cased(message: Message, name: Name) -> bool:
    """Whether its capital letter tells us anything."""
    opens = name.start == 0 or message.lower[max(0, name.start - 2) : name.start] in (". ", "? ", "! ", "; ")
    return name.text[0].isupper() and not opens and not message.text.isupper() and not message.text.istitle()


def _follows_a_name(message: Message, name: Name, found: list[Name]) -> bool:
    return any(
        re.fullmatch(rf"[ {TAKEN}]{{0,20}}\)?{LISTED}? ?(?:the )?", message.rest[other.end : name.start])
        for other in found[-25:]
        if 0 <= name.start - other.end < 40
    )


def _has_slot(message: Message, name: Name, found: list[Name]) -> bool:
    """Whether the sentence has room for a place just here."""
    if not FREE_STANDING.match(message.rest, name.end):
        return False
    if message.before(
        name.start, rf"(?:{FROM}|{SURELY_TO}|in|visit|visiting|add|skip|about)(?<!interested in)"
    ):
        return True
    return _follows_a_name(message, name, found) or (
        _is_cased(message, name) and bool(message.before(name.start, TO))
    )


def _leads(message: Message, name: Name) -> bool:
    """As in "Banff in June" or "Bath to Paris"."""
    if (
        name.start
        and not message.before(name.start, r"actually|ok|maybe|\w{1,20}[,.;:!?]")
        and message.rest[name.start - 2] != TAKEN
    ):
        return False
    onward = re.compile(r"(?: to| from| and|,) (\w{2,20}(?: \w{2,20})??)\b").match(message.text, name.end)
    return bool(
        re.compile(THEN_DETAILS).match(message.rest, name.end)
        or (onward and onward[1].lower() not in ORDINARY - AMBIGUOUS and atlas.find(onward[1], typos=False))
    )


def _is_alone(message: Message, name: Name) -> bool:
    others = message.rest[: name.start] + " " + message.rest[name.end :]
    return len(others) < 40 and FILLER.issuperset(WORD.findall(others))


def _is_place(message: Message, name: Name, found: list[Name], *, asked: bool = False) -> bool:
    assert name.place
    word = name.text.lower()
    if message.after(name.end, AS_ORIGIN):
        return name.text[0].isupper() or word not in ORDINARY
    if message.before(name.start, PERSON) and message.before(
        name.start, r"me and|my \w{2,12},?|named|called"
    ):
        return False
    if SIGHT.match(message.lower, name.end) and not message.after(name.end, "hotel|museums"):
        return False
    famous = is_famous(name.place)
    if word in AMBIGUOUS:
        bare = message.lower.strip(".!") == word and (asked or word not in ORDINARY)
        return (
            bare
            or _has_slot(message, name, found)
            or _leads(message, name)
            or (_is_cased(message, name) and word not in ORDINARY)
        )
    if word in ORDINARY:
        return (
            _is_cased(message, name)
            and word not in FILLER
            and bool(message.before(name.start, rf"{FROM}|{SURELY_TO}|{VISITING}|in the|to the"))
        )
    if famous and (len(word) > 3 or name.text.isupper()):
        return True
    if (
        _is_cased(message, name)
        and FREE_STANDING.match(message.rest, name.end)
        and not message.before(name.start, PERSON)
    ):
        return True
    if _is_cased(message, name) and message.before(
        name.start, rf"(?:{FROM}|{TO}|{SURELY_TO}|{VISITING})(?<!with)(?: the)?"
    ):
        return True
    if famous and message.before(name.start, rf"(?:{FROM}|{TO})(?: the)?"):
        return True
    return (
        _has_slot(message, name, found)
        or _leads(message, name)
        or (_is_alone(message, name) and (asked or famous or name.start == 0))
    )


def _could_be_place(message: Message, name: Name, found: list[Name], setting: Setting) -> bool:
    if SIGHT.match(message.lower, name.end) or len(name.text) < 3:
        return False
    if name.place:
        alone = _is_alone(message, name) and (name.text[0].isupper() or not setting.plan.stops)
        return alone or _has_slot(message, name, found) or _leads(message, name)
    free = FREE_STANDING.match(message.rest, name.end)
    if message.before(name.start, rf"from|{SURELY_TO}"):
        return bool(free) or _is_cased(message, name)
    if _is_cased(message, name):
        listed = _follows_a_name(message, name, found) and message.before(name.start, "and|then")
        return bool(listed or message.before(name.start, rf"{FROM}|to" + r"|in|visit|visiting" * (not found)))
    if name.start == 0 and _leads(message, name) and not setting.brief.destinations:
        return name.text[0].isupper()
    return len(name.text) >= len(message.text.rstrip(".!")) and bool(
        re.search(r"Where|place called", setting.question)
    )


def _take(message: Message, name: Name) -> Name:
    """With whatever says where it lies: "Portland, Maine" is one place, but "Paris, Rome" is two."""
    for _ in range(2):
        tail = re.compile(rf"(?:, ?| in | \()({WORD.pattern}(?:[ .]{WORD.pattern}){{0,2}})").match(
            message.rest, name.end
        )
        parts = list(WORD.finditer(tail[1])) if tail else []
        for part in reversed(parts):
            assert tail
            end = tail.start(1) + part.end()
            area = message.text[tail.start(1) : end]
            if (area.lower() in ORDINARY and not area.isupper()) or _is_next_in_list(message, area, end):
                continue
            if match := atlas.find(f"{name.text}, {area}", typos=False):
                name = Name(name.start, end, f"{name.text}, {area}", match.place)
                break
            if (other := atlas.find(area, typos=False)) and _is_its_area(message, name, other.place, end):
                name = Name(name.start, end, f"{name.text}, {area}", None)
                break
    message.blank(name.start, name.end)
    return name


def _is_next_in_list(message: Message, area: str, end: int) -> bool:
    """As New York is in "Boston, New York and Washington"."""
    town = message.after(
        end, r"(?:,|,? and) (?!back|head|go|fly|travel|visit|end)[a-z]{2,20}"
    ) and atlas.find(area, typos=False)
    return bool(
        town
        and town.place.kind is PlaceKind.TOWN
        and town.place.population > WELL_KNOWN
        and len(area) > 2
        and not message.before(end - len(area), r"from [\w .]{2,30},")
    )


def _is_its_area(message: Message, name: Name, area: Place, end: int) -> bool:
    """A state after a town that the atlas doesn't have in it: the tool should hear both."""
    lone_town = name.place is None or (
        name.place.kind is PlaceKind.TOWN and name.place.population < WELL_KNOWN
    )
    return lone_town and not area.is_base and not message.after(end, r",? and")
