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
    r"what happens(?= (?:if|when) (?!(?:i|we|you)\b))": "",  # or it favours "What happens when you…"
    r"on ?board|aboard": "flight",
    r"how long": "time",
    r"(?:spend(?:ing)?|booking|price) limit|limit (?:on|to) (?:\w+ ){0,4}spend\w*": "spending cap",
    r"sign(?:s|ed)? off": "approve",
}
_SYNONYMS = (
    "bag baggage luggage suitcase backpack",
    "pet dog cat puppy kitten animal",
    "vaccination vaccine shot jab",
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


@dataclass(frozen=True, eq=False)
class Vocabulary:
    idioms: dict[str, str]
    synonyms: tuple[str, ...]
    incidental: str


OF_POLICIES = Vocabulary(_IDIOMS, _SYNONYMS, _INCIDENTAL)
OF_GUIDES = Vocabulary(
    {
        r"drinkable|potable|safe to drink": "drink",
        r"public transport\w*": "transit",
        r"(?:city|town) cent(?:re|er)": "centre",
        r"wi-fi": "wifi",
        # Wikivoyage calls these sections Sleep and Go next, and has another called Stay safe.
        r"stay(?:ing)?(?! safe| open)": "sleep",
        r"day[ -]?trips?|excursions?": "go next",
        r"(?:how|what) (?:much|about)|how long|how far": "",
    },
    (
        "centre center downtown",
        "neighbourhood neighborhood district area quarter",
        "metro subway underground tube",
        "transit transport transportation",
        "tram trolley streetcar",
        "taxi cab uber",
        "bike bicycle cycling",
        "train rail railway",
        "tip gratuity",
        "safe dangerous crime safety",
        "scam tout hustler",
        "cost price fare expensive",
        "cash atm money",
        "wifi internet",
        "plug socket adapter adaptor voltage electricity",
        "language speak talk spoken",
        "weather climate",
        "sleep hotel accommodation",
        "eat food restaurant dish cuisine meal",
        "laundry launderette laundromat",
        "shop buy",
        "toilet restroom",
        "child kid",
        "etiquette custom respect manners",
    ),
    """
    able actually best better city come common customary easy expect explain famous find get give go good
    guide happen hello help hey hi kind know known like local look make many mean much near need normal now ok
    okay people place please possible really recommend say sort sure take tell thank thing think time tourist
    town travel trip try use usual visit visitor want way wonder work worry worth
    """,
)


@dataclass(frozen=True)
class Idea:
    term: str
    synonyms: frozenset[str]
    is_incidental: bool
    is_name: bool  # or a number: "to Rome" and "23" narrow a question, and don't change its subject

    @property
    def terms(self) -> frozenset[str]:
        return self.synonyms | {self.term}


def ideas_in(question: str, vocabulary: Vocabulary = OF_POLICIES) -> list[Idea]:
    names = set(terms(" ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+|\b\d\w*", question))))
    for idiom, meaning in vocabulary.idioms.items():
        question = re.sub(rf"(?i)\b(?:{idiom})\b", meaning, question)
    synonyms, incidental = _synonyms(vocabulary), _incidental(vocabulary)
    return [
        Idea(term, synonyms.get(term, frozenset()) - {term}, term in incidental, term in names)
        for term in list(dict.fromkeys(terms(question)))[:MAX_IDEAS]
    ]


@cache
def _synonyms(vocabulary: Vocabulary) -> dict[str, frozenset[str]]:
    groups = [frozenset(terms(group)) for group in vocabulary.synonyms]
    return {term: group for group in groups for term in group}


@cache
def _incidental(vocabulary: Vocabulary) -> frozenset[str]:
    return frozenset(terms(vocabulary.incidental))
