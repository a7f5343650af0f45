"""What a message says about its writer that will still hold on their next trip, and what it takes back.

Both engines are held to this reading. It lists the ways of saying such a thing, rather than the ways of not
saying it, so a sentence that it doesn't know is not remembered.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from trips.memory import phrases
from trips.memory.facts import TASTES, Kind, Trait, interest_in, trait
from trips.planning.matching import name_key
from trips.planning.plan import PlanError

_PUNCTUATION = str.maketrans("‘’`“”«»\t\xa0", '\'\'\'""""  ')
_SENTENCE_END = re.compile(r"(?<!\bst)[.!?;](?!\w)|\n|\0|$")
_MOST_PLACE_WORDS = 5


@dataclass(frozen=True)
class Statement:
    trait: Trait
    start: int  # of its subject, which it may share with others
    end: int
    asked_for: bool  # "remember that…"
    words: str  # without the statements before it, which may be forgotten while it is kept

    def bears_out(self, claimed: Trait) -> bool:
        said = self.trait
        if claimed.kind is said.kind and said.kind in TASTES:
            return claimed.slot == said.slot or claimed.value.lower() == interest_in(said.value)
        # "Portland" is whichever the engine takes it for.
        homes = claimed.kind is said.kind is Kind.HOME
        return claimed == said or (homes and _town(claimed) == _town(said))


@dataclass(frozen=True)
class Retraction:
    kind: Kind | None  # None for everything
    trait: Trait | None  # None for all of that kind
    start: int
    end: int

    def covers(self, held: Trait) -> bool:
        return self.kind in (None, held.kind) and (self.trait is None or self.trait.slot == held.slot)


def find_quote(message: str, quote: str) -> tuple[int, int] | None:
    """Where it stands in the message, whatever its case, spacing and style of apostrophe."""
    parts = _folded(quote).strip(' .!,"').split()
    found = re.search(r"\s+".join(map(re.escape, parts)), _folded(message)) if parts else None
    return found.span() if found else None


def statements(message: str) -> list[Statement]:
    return [each for each, head in _said(message) if not re.search(phrases.UNSAYING, head)]


def retractions(message: str) -> list[Retraction]:
    text = _own_words(message)
    found = [
        Retraction(each.trait.kind, each.trait, each.start, each.end)
        for each, head in _said(message)
        if re.search(rf"{phrases.FORGET}(?: that| about)?:? $", head)
    ]
    for match in re.finditer(rf"{phrases.FORGET} (?:about )?(?:{phrases.EVERYTHING}|my (\w[\w ]+))", text):
        kind = next((kind for kind, name in phrases.NAMES.items() if re.match(name, match[1] or "")), None)
        if (kind or not match[1]) and _is_lasting(text, *match.span()):
            found.append(Retraction(kind, None, *match.span()))
    for match in re.finditer(phrases.NO_LONGER, text):
        if _is_lasting(text, *match.span()):
            once = statements(f"Remember that I {(match['be'] and 'am ') or ''}{match['what']}")
            found += [Retraction(each.trait.kind, each.trait, *match.span()) for each in once]
    return found


def _said(message: str) -> Iterator[tuple[Statement, str]]:
    """Each with the words that lead up to it in its sentence."""
    text = _own_words(message)
    for subject in re.finditer(r"\b(?:i(?=m? |')|my(?= )|as(?= a ))", text):
        start, position = subject.span()
        head = _head(text, start)
        asked_for = bool(re.search(rf"(?:{phrases.REMEMBER}|{phrases.FORGET})", head))
        lead = message[start:position]
        while found := _predicate(message, text, position, subject[0], asked_for):
            traits, end = found
            words, position = lead + message[position:end], end
            if _is_lasting(text, start, end):
                yield from ((Statement(each, start, end, asked_for, words), head) for each in traits)
            if not (joint := re.compile(r",? (?:and|but)(?= )|,(?= )").match(text, position)):
                break
            lead, position = f"{message[start : subject.end()]} …", joint.end()


def _predicate(
    message: str, text: str, position: int, subject: str, asked_for: bool
) -> tuple[list[Trait], int] | None:
    for phrase in phrases.PREDICATES[subject]:
        match = phrase.compiled.match(text, position)
        if not match or (phrase.needs_habit and not (asked_for or re.search(phrases.HABIT, match[0]))):
            continue
        if phrase.value:
            return [Trait(phrase.kind, phrase.value)], match.end()
        read = _home if phrase.kind is Kind.HOME else _tastes
        if found := read(message, text, match.end(), phrase.kind):
            return found
    return None


def _home(message: str, text: str, start: int, kind: Kind) -> tuple[list[Trait], int] | None:
    """The longest run of words that is a place, with its region if one follows."""
    name = re.compile(phrases.PLACE).match(text, start)
    ends = [start + word.end() for word in re.finditer(r"[^ ,]+", name[0] if name else "")]
    for end in reversed(ends[:_MOST_PLACE_WORDS]):
        if re.compile(phrases.ENDS).match(text, end):
            with suppress(PlanError):
                home = trait(kind, message[start:end])
                either = text.startswith(" or ", end) and _home(message, text, end + len(" or "), kind)
                if not either:
                    return [home], end
                # "Heathrow or Gatwick" is London, and two towns are no one home.
                (other,), end = either
                return ([Trait(kind, home.value)], end) if other.value == home.value else None
    return None


def _tastes(message: str, text: str, start: int, kind: Kind) -> tuple[list[Trait], int] | None:
    found: list[Trait] = []
    end, joint = start, ""
    while thing := re.compile(rf"{joint}{phrases.THING}").match(text, end):
        name = message[slice(*thing.span("thing"))]
        # After "the" or a comma comes anything: "I like the second one", "I love art, plan Rome".
        if (thing["the"] or thing[0].startswith(",")) and not is_pastime(name):
            break
        try:
            found.append(trait(kind, name))
        except PlanError:
            break
        end, joint = thing.end(), r"(?:,? (?:and|or) |, )"
    return (found, end) if found else None


def is_pastime(taste: str) -> bool:
    """Whether it is a kind of thing to see or do, as opposed to any words at all."""
    return bool(interest_in(taste) or re.fullmatch(phrases.SIGHTS, taste.lower()))


def _is_lasting(text: str, start: int, end: int) -> bool:
    """Neither supposed, nor asked, nor put in another's mouth, nor for one trip."""
    head = _head(text, start)
    stop = _SENTENCE_END.search(text, end)
    tail = text[end : stop.end() if stop else None][:200]
    is_question = re.match(r" ?\?", tail) and not re.search(f"{phrases.REMEMBER}|{phrases.FORGET}", head)
    return not (
        is_question
        or re.match(phrases.NOW_AND_THEN, tail)
        or re.search(phrases.NOT_MEANT, head)
        or re.search(phrases.FOR_NOW, head.rpartition(" but ")[2])
        or re.search(phrases.FOR_NOW, re.split(r",| (?:and|but|so) ", tail)[0])
        or re.match(rf",? (?:but )?(?:just |only )?{phrases.FOR_NOW}(?: only)? ?(?:[.!,;]|$)", tail)
    )


def _head(text: str, position: int) -> str:
    return re.split(r"[.!?;] |[\n\0]", text[max(0, position - 200) : position])[-1]


def _own_words(message: str) -> str:
    """With whatever is quoted or pasted blanked out, and every character still in its place."""
    return re.sub(phrases.QUOTED, lambda match: "\0" * len(match[0]), _folded(message))


def _folded(text: str) -> str:
    return "".join(letter.lower()[0] for letter in text.translate(_PUNCTUATION))


def _town(home: Trait) -> tuple[frozenset[str], str]:
    return name_key(home.value.partition(",")[0]), home.airport
