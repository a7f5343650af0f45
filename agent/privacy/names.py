"""Known people's names in a text, in any case and with or without accents."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from enum import IntEnum

from agent.privacy import context, lookalikes
from agent.privacy.spans import MARKS, PLACEHOLDER, Kind, Span
from providers.atlas.spelling import name_key

MOST_WORDS = 8
MOST_WEIGHED = 500  # mentions in one text. Weighing one is slow, so any more are taken for the person.

_LETTER = r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ\u0300-\u036f]"
_WORD = re.compile(rf"{_LETTER}++(?:'(?![sS]\b){_LETTER}++)*+")
_JOINT = re.compile(r"[\s,./_<-]{1,4}")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_TITLES = ("mr", "mrs", "ms", "miss", "mstr", "dr")
_A_PERSON = re.compile(
    r"\b(?:(?:mrs?|ms|mx|dr|(?-i:Miss|MISS))\.?|dear|(?:my|his|her) name(?: is|'s)"
    r"|my (?:wife|husband|partner|son|daughter|mum|mom|mother|dad|father|sister|brother|friend)) \Z",
    re.IGNORECASE,
)
_AS_ONLY_PEOPLE_DO = re.compile(
    r" (?:wants|prefers|likes|loves|hates|and (?:I are|me\b)|is (?:vegetarian|vegan|allergic))\b"
)
_A_PLACE = re.compile(r"\b(?:to|in|from|near|at|via|visit|visiting|around|then|add|skip) \Z", re.IGNORECASE)
# A reference, or the name of a website.
_ENDS_AN_ID, _BEGINS_AN_ID = re.compile(r"(?:\d|://|www\.)\Z"), re.compile(r"\d|\.(?:com|org|net)\b")
_GOES_ON_AS_A_TRIP = re.compile(r",? \d| to (?-i:[A-Z])", re.IGNORECASE)


class _Form(IntEnum):
    PART = 0
    REVERSED = 1
    FULL = 2


def _fold(word: str) -> str:
    return word.lower().replace("'", "") if word.isascii() else name_key(word).replace(" ", "")


def _spellings(name: str) -> set[tuple[str, ...]]:
    """Müller is also Muller, and Mueller in a passport's machine-readable line."""
    name = unicodedata.normalize("NFC", name.lower())
    return {tuple(map(_fold, _WORD.findall(each))) for each in (name, name.translate(_UMLAUTS))} - {()}


class Names:
    def __init__(self, people: Mapping[str, tuple[str, str]], places: Collection[str] = ()) -> None:
        """`people` gives the given and family name for each placeholder. `places` are the trip's own."""
        # Keyed with no spaces, since tickets run names together.
        self._marks: dict[str, dict[_Form, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._places = {_fold(word) for place in places for word in _WORD.findall(place)}
        for mark, (given_name, family_name) in people.items():
            for given in _spellings(given_name):
                for family in _spellings(family_name):
                    self._learn(mark, given, family)
        self._beginnings = {key[:length] for key in self._marks for length in range(1, len(key) + 1)}

    def _learn(self, mark: str, given: tuple[str, ...], family: tuple[str, ...]) -> None:
        givens, families = {"".join(given), given[0]}, {"".join(family), family[0], family[-1]}
        for part in {*givens, *families, *given, *family}:
            self._marks[part][_Form.PART].add(mark)
        for first in givens:
            for last in families:
                self._marks[first + last][_Form.FULL].add(mark)
                for title in ("", *_TITLES):
                    self._marks[last + first + title][_Form.REVERSED].add(mark)

    def find(self, text: str) -> Iterator[Span]:
        if not self._marks:
            return
        text = PLACEHOLDER.sub(lambda mark: "\0" * len(mark[0]), text)
        words, at = list(_WORD.finditer(text)), 0
        mentions = itertools.count()
        while at < len(words):
            count, marks = self._longest(text, words, at, mentions)
            if count:
                mark = next(iter(marks)) if len(marks) == 1 else MARKS[Kind.NAME]
                yield Span(words[at].start(), words[at + count - 1].end(), Kind.NAME, mark)
            at += count or 1

    def _longest(
        self, text: str, words: list[re.Match[str]], at: int, mentions: Iterator[int]
    ) -> tuple[int, set[str]]:
        """How many words from here are a name, and whose."""
        found: tuple[int, set[str]] = (0, set())
        key = ""
        for index in range(at, min(at + MOST_WORDS, len(words))):
            word = words[index]
            if index > at and not _JOINT.fullmatch(text, words[index - 1].end(), word.start()):
                break
            if (longer := key + _fold(word[0])) not in self._beginnings:
                if index == at + 1 and _may_be_a_middle_name(word[0]):
                    continue
                break
            key = longer
            if forms := self._marks.get(key):
                form = max(forms)
                if next(mentions) >= MOST_WEIGHED or self._is_meant(text, words, at, index, form):
                    found = index - at + 1, forms[form]
        return found

    def _is_meant(self, text: str, words: list[re.Match[str]], first: int, last: int, form: _Form) -> bool:
        start, end = words[first].start(), words[last].end()
        written, folded = text[start:end], [_fold(word[0]) for word in words[first : last + 1]]
        goes_on = _GOES_ON_AS_A_TRIP.match(text, end)
        if context.before(_A_PERSON, text, start) and not goes_on:
            return True
        follows_as_a_place = context.before(_A_PLACE, text, start)
        if written.istitle() and _AS_ONLY_PEOPLE_DO.match(text, end) and not follows_as_a_place:
            return True
        mistakable = all(word in self._places or lookalikes.is_mistakable(word) for word in folded)
        if form is _Form.PART:
            is_code = len(written) == 3 and written.isupper()
            is_in_an_id = _ENDS_AN_ID.search(text, max(0, start - 4), start) or _BEGINS_AN_ID.match(text, end)
            return not (mistakable or is_code or is_in_an_id or _is_in_a_place(text, words, first, last))
        if not mistakable:
            return True
        # For Florence May, "Florence, May" and "Florence May 3" are still a town and a month.
        if not lookalikes.MONTHS.isdisjoint(folded) and (goes_on or follows_as_a_place):
            return False
        if form is _Form.REVERSED and (written.isupper() or folded[-1] in _TITLES):
            return True
        is_spaced = not re.search(r"[,./\n]|\s-", written)
        return is_spaced and len(folded) > 1 and (form is _Form.FULL or written.istitle())


def _may_be_a_middle_name(word: str) -> bool:
    return word[0].isupper() and (len(word) == 1 or not lookalikes.is_mistakable(_fold(word)))


def _is_in_a_place(text: str, words: list[re.Match[str]], first: int, last: int) -> bool:
    """As Diego is in San Diego, Picasso in Museu Picasso, and any village after "to"."""
    start, end = words[first].start(), words[last].end()
    earlier = [word for word in words[max(0, first - 2) : first] if start - word.start() < context.REACH]
    later = [word for word in words[last + 1 : last + 3] if word.end() - end < context.REACH]
    gap_before = text[earlier[-1].end() : start] if earlier else ""
    gap_after = text[end : later[0].start()] if later else ""
    if gap_before in (" ", ". ", "-") and _fold(earlier[-1][0]) in lookalikes.BEFORE_A_PLACE:
        return gap_before != ". " or len(earlier[-1][0]) == 2  # "St." ends no sentence
    if gap_after == " " and _fold(later[0][0]) in lookalikes.AFTER_A_PLACE:
        return True
    starts, ends = [start, *(word.start() for word in earlier)], [end, *(word.end() for word in later)]
    longer = (text[a:b] for a in starts for b in ends if (a, b) != (start, end))
    if any(not each.lower().startswith("the ") and lookalikes.is_place(each) for each in longer):
        return True
    return bool(context.before(_A_PLACE, text, start)) and lookalikes.is_place(text[start:end])
