"""A message, and which parts of it have been understood so far.

Every repeat in this package's patterns is bounded or anchored, so reading takes linear time.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from rapidfuzz.distance import OSA

from agent.engines.offline.vocabulary import FILLER, ORDINARY

TAKEN = "\x00"
WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_SMALL_NUMBERS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty
"""
_NUMBERS = {word: value for value, word in enumerate(_SMALL_NUMBERS.split())} | {"thirty": 30}
NUMBER = rf"(?:(?<![\d.,:/])\d{{1,3}}(?![.,:/]?\d)|(?:{'|'.join(_NUMBERS)})\b)"
_VAGUE_NUMBERS = {"a": 1, "an": 1, "another": 1, "a single": 1, "a couple of": 2, "a couple": 2, "a few": 3}
COUNT = rf"(?:{NUMBER}|(?:a couple of|a couple|a few|a single|another|an?)(?= ))"

_DIGIT_WORD = "|".join(list(_NUMBERS)[1:10])
# "Twenty-one" and "two thousand five hundred", of which only the last part would be read.
_COMPOUND = re.compile(
    rf"\b((?:twenty|thirty)(?=[ -](?!thousand))|{NUMBER}(?= thousand))[ -](thousand,? (?:and )?)?"
    rf"({_DIGIT_WORD})\b"
    r"(?(2) hundred)",
    re.IGNORECASE,
)

_PUNCTUATION = str.maketrans("‘’`“”–—−", "'''\"\"---")
_SHORTHAND = {
    r"\b(do|does|did|is|are|ca|wo|would|should)nt\b": r"\1n't",
    r"\b(do|does|is|are|would|should) not\b": r"\1n't",
    r"\b(?:cannot|can not)\b": "can't",
    r"\bwill not\b": "won't",
    r"\bim\b": "I'm",
    r"\b(let|what|that)s\b": r"\1's",
    r"\bw/o\b": "without",
    r"\bw/ ?": "with ",
    r" [&+] ": " and ",
    r" ?(?:→|-{1,2}>) ?": " to ",
    r"(?-i:\b([A-Z]{3}) ?- ?(?=[A-Z]{3}\b))": r"\1 to ",
    r"\bwe r\b": "we are",
    r"\b(go|going|trip|fly|flying) 2 (?=[a-z]{4})(?!days|week|night|people|adult)": r"\1 to ",
    r"\b(?:pls|plz)\b": "please",
    r"(?<![a-z])(?:ppl|pax)\b": "people",
    r"(?<![a-z])wk(s?)\b": r"week\1",
    r"\bnite(s?)\b": r"night\1",
    r"\boutt?a\b": "out of",
    r"\bthru\b": "through",
    r"\bxmas\b": "Christmas",
    r"\bform(?= [a-z]{3,20} to\b)": "from",
}
_KEY_WORDS = """
    january february april august september october november december tuesday wednesday thursday saturday
    tomorrow weekend budget flight flights people adults children cheaper cheapest nights hotel hotels
    architecture museum museums history vegetarian business economy nonstop beachfront leaving returning
    remove itinerary dollars restaurant breakfast shopping nightlife
"""
_KEYS = tuple(_KEY_WORDS.split())
_NOT_TYPOS = frozenset(
    {"fight", "fights", "hostel", "hostels", "hovel", "leading", "leasing", "remote", "budge"}
)
_NOT_TYPOS |= {"augusta", "augusto", "chapter", "stopping", "shipping", "adjusts", "cheater", "historic"}


def number(word: str) -> int:
    return int(word) if word.isdigit() else (_NUMBERS | _VAGUE_NUMBERS)[word]


@cache
def phrase(pattern: str) -> re.Pattern[str]:
    """The pattern as whole words."""
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")


@cache
def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern}) ?$")


class Message:
    """`text` is as typed, `lower` is in lower case, and `rest` has what was understood blanked. All align."""

    def __init__(self, typed: str) -> None:
        self.text = _tidy(typed)
        self.lower = self.rest = "".join(letter.lower()[0] for letter in self.text)

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        return phrase(pattern).finditer(self.rest)

    def take(self, pattern: str) -> list[re.Match[str]]:
        matches = list(self.find(pattern))
        for match in matches:
            self.blank(*match.span())
        return matches

    def blank(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + TAKEN * (end - start) + self.rest[end:]

    def says(self, pattern: str) -> bool:
        """Anywhere, understood already or not."""
        return phrase(pattern).search(self.lower) is not None

    def before(self, position: int, pattern: str) -> re.Match[str] | None:
        """The pattern, if it comes just before this position."""
        return _ending(pattern).search(self.lower, max(0, position - 90), position)

    def after(self, position: int, pattern: str) -> re.Match[str] | None:
        return _starting(pattern).match(self.lower, position)

    def typed(self, match: re.Match[str], group: int | str = 0) -> str:
        return self.text[match.start(group) : match.end(group)].strip()

    def clause(self, position: int) -> str:
        """The words around a position, between punctuation marks."""
        marks = r"[,;.!?](?: |$)| but "
        head = re.split(marks, self.lower[max(0, position - 120) : position])[-1]
        return head + re.split(marks, self.lower[position : position + 120])[0]

    def unread(self) -> list[str]:
        """The stretches that say something, and of which nothing was made."""
        stretches = []
        for stretch in re.finditer(rf"[^{TAKEN},;.!?()]+", self.rest):
            words = list(re.finditer(r"\w+(?:['/:-]\w+)*", stretch[0]))
            telling = [i for i, word in enumerate(words) if not all(map(_is_filler, word[0].split("-")))]
            if telling:
                first, last = words[max(0, telling[0] - 3)], words[min(len(words) - 1, telling[-1] + 1)]
                said = self.text[stretch.start() + first.start() : stretch.start() + last.end()]
                stretches.append(re.sub(r"^(?:and|but|or) | (?:and|or|in|on|for|to|with|from|at)$", "", said))
        return stretches


def _is_filler(word: str) -> bool:
    stem = re.sub(r"(?:'s|ing|ed|s)$", "", word)
    return word in FILLER or (len(stem) > 2 and not FILLER.isdisjoint((stem, stem + "e")))


@cache
def _starting(pattern: str) -> re.Pattern[str]:
    return re.compile(rf" ?(?:{pattern})(?!\w)")


def _tidy(typed: str) -> str:
    # One ligature can stand for several words, which would carry a message far past its limit.
    typed = "".join(" " if " " in unicodedata.normalize("NFKC", c).strip() else c for c in typed)
    text = unicodedata.normalize("NFKC", typed).translate(_PUNCTUATION).strip()
    text = "; ".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    text = re.sub(r"[\x00-\x1f]", " ", text)
    for pattern, meaning in _SHORTHAND.items():
        text = re.sub(pattern, meaning, text, flags=re.IGNORECASE)
    text = _COMPOUND.sub(_in_digits, text)
    return re.sub(r"\b[A-Za-z]{5,14}\b", lambda word: _mended(word[0]), text)


def _in_digits(match: re.Match[str]) -> str:
    first, joint, last = (word.lower() for word in match.groups(""))
    if joint:
        return f"{number(first) * 1000 + number(last) * 100:,}"
    return str(number(first) + number(last))


def _mended(word: str) -> str:
    """One slip in a word that matters. The atlas mends the names of places."""
    lower = word.lower()
    if lower in ORDINARY or lower in _KEYS or lower in _NOT_TYPOS:
        return word
    slips = (key for key in _KEYS if key[0] == lower[0] and OSA.distance(key, lower, score_cutoff=1) <= 1)
    return next((key for key in slips if lower not in (key + "s", key + "d", key[:-1])), word)
