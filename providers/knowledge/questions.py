"""A question as the ideas that it asks about. None of this is stored, so it can change freely."""

import re
from dataclasses import dataclass
from functools import cache

from providers.knowledge.terms import terms

MAX_IDEAS = 32

_IDIOMS = {
    r"carry[ -]?ons?|hand (?:luggage|baggage|bags?)": "cabin bag",
    r"(?:money|cash|anything) back": "refund",
    r"non-?refundable": "refund",
    r"call(?:ing)? off|back(?:ing)? out|pull(?:ing)? out": "cancel",
    r"(?:i|we|to) cancel (?:my|our|the|a) flights?": "cancel booking",  # and not the airline's doing
    r"how long": "time",
    r"(?:spend(?:ing)?|booking|price) limit|limit (?:on|to) (?:\w+ ){0,4}spend\w*": "spending cap",
    r"sign(?:s|ed)? off": "approve",
}
_SYNONYMS = (
    "bag baggage luggage suitcase backpack",
    "pet dog cat puppy kitten animal",
    "refund reimburse",
    "change reschedule rebook amend modify move switch",
    "fee charge cost penalty pay price",
    "hotel stay room accommodation apartment",
    "flight plane fly ticket",
    "weight weigh heavy overweight kg kilo",
    "size big large dimensions oversized",
    "cap maximum max",
    "over exceed above",
    "extra additional second add",
    "child kid minor",
    "staff admin manager",
    "decline reject refuse deny",
    "deadline until late",
)
# Words that any question to a travel service may have. They help to rank, but name no subject.
_INCIDENTAL = """
    able actually airline allow allowance along apply ask book bring carry come explain flight fly get give go
    happen hello help hey hi hotel kind know later let like look make many mean much need now ok okay pack
    people permit plane please policy possible put question really regarding room rule say see sort stay sure
    take tell thank thing think ticket time travel trip try use voyager want way wonder work
"""


@dataclass(frozen=True)
class Idea:
    term: str
    synonyms: frozenset[str]
    is_incidental: bool
    is_name: bool  # or a number: "to Rome" and "23" narrow a question, and don't change its subject

    @property
    def terms(self) -> frozenset[str]:
        return self.synonyms | {self.term}


def ideas_in(question: str) -> list[Idea]:
    names = set(terms(" ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+|\b\d\w*", question))))
    for idiom, meaning in _IDIOMS.items():
        question = re.sub(rf"(?i)\b(?:{idiom})\b", meaning, question)
    return [
        Idea(term, _synonyms().get(term, frozenset()) - {term}, term in _incidental(), term in names)
        for term in list(dict.fromkeys(terms(question)))[:MAX_IDEAS]
    ]


@cache
def _synonyms() -> dict[str, frozenset[str]]:
    groups = [frozenset(terms(group)) for group in _SYNONYMS]
    return {term: group for group in groups for term in group}


@cache
def _incidental() -> frozenset[str]:
    return frozenset(terms(_INCIDENTAL))
