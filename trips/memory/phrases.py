"""The English in which people say lasting things about themselves. All of it is in lower case."""

import re
from dataclasses import dataclass
from functools import cached_property

from providers.offers import Diet
from providers.queries import Cabin
from trips.memory.facts import STEP_FREE, Kind
from trips.planning.brief import Pace

_UNDENIED = r"(?<!n't )(?<!dont )(?<!not )(?<!never )"
REMEMBER = (
    rf"{_UNDENIED}(?<!\bi )(?<!do you )\b(?:remember|note(?= that|:)|(?:keep|bear) in mind|from now on"
    r"|for (?:the )?future(?: trips| reference)?|(?:don'?t|do not|never) forget)\b"
)
FORGET = rf"{_UNDENIED}(?<!\bi )\b(?:forget|stop (?:remembering|assuming))"
UNSAYING = rf"{FORGET}|(?:n'?t|\bnot|never) (?:to )?(?:remember|save|store|keep|record)|\bdo you remember"
EVERYTHING = r"(?:everything|all|what)(?: that)?(?: you(?:'ve)? \w+)? (?:about|of) me\b|my (?:whole )?profile"
NO_LONGER = (
    r"\bi(?P<be>'m| am|m)? (?:no longer|(?:not|don'?t|do not)(?=[\w -]{3,60} any ?more)) "
    r"(?P<what>[\w -]{3,60}?)(?: any ?more|(?=[.,;!]| and | but | so |$))"
)
NAMES = {
    Kind.HOME: r"(?:home|usual) (?:airport|city|town)",
    Kind.CABIN: r"(?:usual |preferred )?cabin",
    Kind.DIET: r"diet",
    Kind.MOBILITY: r"mobility|wheelchair",
    Kind.PACE: r"(?:usual |preferred )?pace",
    Kind.LIKE: r"likes",
    Kind.DISLIKE: r"dislikes",
}

HABIT = r"\b(?:always|usually|normally|generally|typically|mostly|only|tend to|prefer)\b"
QUOTED = (
    r"(?m:^ ?>.*)|\"[^\"]{0,2000}\"|(?<!\w)'(?:[^']|(?<=\w)'(?=\w)){3,500}'(?!\w)"
    r"|\b(?:says?|said|wrote|writes|reads|(?:message|e-?mail|note|text|review)(?: from [\w ]{1,30})?"
    r"(?<!please note)(?<!^note)) ?:(?s:.*)"
)
NOT_MEANT = (
    r"\b(?:if|unless|whether|suppose|supposing|pretend|imagine|wish|says?|said|wrote|writes|thinks|claims"
    r"|told me|according to|not that|not true)\b"
)
FOR_NOW = (
    r"\b(?:this (?:time|once)|(?:for|on|during) (?:this|that|the) (?:trip|one|holiday|vacation|flight|visit)"
    r"|(?:for )?this (?:trip|week|month|year)(?= ?(?:[,.!;]|$|i\b|only))|for now|right now|at the moment"
    r"|today|tonight|temporarily|until|for (?:a|the next) (?:few|while|week|month)|for lent)\b"
)
NOW_AND_THEN = (
    r"(?: food| meals)? (?:sometimes|occasionally|now and then|much|(?:very )?often|at home|when (?!i travel)"
    r"|on (?:\w+days|weekends)|at weekends|during the week)"
)
ENDS = (
    r"(?= ?(?:[,.;:!?()\n\0]|-\s|$)| (?:and|or|but|so|because|please|too|now|as|when|though|by the way|btw"
    r"|anyway|these days|in general)\b)"
)
PLACE = r"[^\W\d](?:[\w' -]|(?<=\bst)\.){1,50}(?:, [^\W\d][\w' -]{1,30})?"
_NO_THING = (
    r"(?:i|im|we|you|your|it|its|this|that|these|those|them|him|her|my|our|to|an?|what|how|when|where|and|or"
    r"|but|so|in|on|at|for|with|from|want|need|would|am|have|always|usually|never|love|hate|like|dislike"
    r"|enjoy|prefer|plan|find|book|please|don'?t|can'?t|live|use|fly|not|no|here|there|option|one)\b"
)
THING = (
    rf"(?:visiting |going to )?(?P<the>the )?"
    rf"(?P<thing>(?!{_NO_THING})[^\W\d][\w'-]*(?: (?!{_NO_THING})[^\W\d][\w'-]*){{0,2}}?){ENDS}"
)
SIGHTS = r"churches|cathedrals|temples|religious sites|zoos|aquariums|(?:guided |bus )?tours|palaces|crowds"

_ADVERBS = (
    r"(?: (?:always|usually|normally|generally|typically|mostly|only|ever|tend to|really|also|actually|just"
    r"|absolutely|strictly|completely|now|still|much|almost)){0,3}"
)
_AM = rf"(?:'?m| am|(?:'ve| have)(?: always)? (?:been|gone|become)| became)?{_ADVERBS}"
_DO_NOT = r"(?:don'?t|do not|never|can'?t|cannot)"
_FLY = r"(?:(?:prefer|like) (?:to )?)?(?:fly|flying|travel|travell?ing|book|go)"
# "A vegetarian", but not "a vegetarian's husband" or "vegetarian-curious".
_WHOLE = r"(?![\w'-])(?! (?:friendly|curious|restaurants?|chef|cook))"


@dataclass(frozen=True)
class Phrase:
    """What follows the subject. With no `value`, the value is whatever follows the phrase."""

    kind: Kind
    pattern: str
    value: str = ""
    needs_habit: bool = False  # "I fly business" may be about one flight; "I always fly business" is not

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(rf"{_ADVERBS}(?:{self.pattern}){_WHOLE if self.value else ' '}")


_DIETS = {
    Diet.VEGETARIAN: r"vegetarian|veggie",
    Diet.VEGAN: r"vegan|plant[ -]based",
    Diet.GLUTEN_FREE: r"gluten[ -](?:free|intolerant)|co?eliac|allergic to gluten",
    Diet.HALAL: r"halal",
    Diet.KOSHER: r"kosher",
}
_CABINS = {
    Cabin.PREMIUM_ECONOMY: r"premium(?: economy)?",
    Cabin.ECONOMY: r"economy|coach",
    Cabin.BUSINESS: r"business(?! hotels?| trips?)",
    Cabin.FIRST: r"first(?=[ -]class|[.,!]|$)",
}
_PACES = {
    Pace.RELAXED: r"relaxed|slow(?:er)?|leisurely|easy|gentle|laid[ -]back",
    Pace.BALANCED: r"balanced|moderate",
    Pace.PACKED: r"packed|busy|fast|full",
}
_A_DIET = r"(?: an?)?(?: strict| lifelong)? (?:{})"
_OF_I = (
    *(
        Phrase(Kind.DIET, rf"(?:{_AM}| (?:eat|keep|follow|have)(?: only)?){_A_DIET.format(said)}", diet)
        for diet, said in _DIETS.items()
    ),
    Phrase(Kind.DIET, rf" {_DO_NOT} eat meat(?: or fish)?", Diet.VEGETARIAN),
    Phrase(Kind.DIET, rf" {_DO_NOT} (?:eat|have) gluten", Diet.GLUTEN_FREE),
    *(
        Phrase(Kind.CABIN, rf" (?:{_FLY}(?: in)?|prefer) (?:{said})(?:[ -]class)?", cabin, needs_habit=True)
        for cabin, said in _CABINS.items()
    ),
    Phrase(
        Kind.MOBILITY,
        rf"(?: use|{_AM} in) an? (?:electric |manual |power )?(?:wheel ?chair|mobility scooter|walker)"
        rf"|{_AM} a wheel ?chair user| have (?:limited|reduced) mobility"
        rf"| (?:can'?t|cannot) (?:do|manage|climb|use) (?:stairs|steps)",
        STEP_FREE,
    ),
    Phrase(Kind.MOBILITY, r" need (?:step[ -]free|wheel ?chair)(?: access)?", STEP_FREE, needs_habit=True),
    *(
        Phrase(
            Kind.PACE,
            rf" (?:like|love|prefer|enjoy|travel at)(?: an?)? (?:{said})(?:[ -]paced)?"
            r" (?:pace|days|trips|holidays|travel|schedules?|itinerar(?:y|ies))",
            pace,
        )
        for pace, said in _PACES.items()
    ),
    Phrase(
        Kind.PACE, r" (?:like|prefer) to (?:take (?:it|things) (?:easy|slow(?:ly)?)|travel slowly)", "relaxed"
    ),
    Phrase(Kind.HOME, rf" (?:{_FLY}|leave|depart) (?:out )?(?:from|of)", needs_habit=True),
    Phrase(Kind.HOME, rf" live in|{_AM} based in|(?:'ve| have) moved to"),
    Phrase(
        Kind.DISLIKE,
        rf" (?:hate|dislike|loathe|detest|(?:can'?t|cannot) (?:stand|bear)"
        rf"|{_DO_NOT}(?: really)? (?:like|enjoy))|{_AM} not(?: really)? (?:into|a (?:big )?fan of|keen on)",
    ),
    Phrase(Kind.DISLIKE, r" (?:avoid|skip)", needs_habit=True),
    Phrase(Kind.LIKE, rf" (?:love|like|enjoy|adore)|{_AM} (?:into|a (?:big |huge )?fan of|passionate about)"),
)
_OF_MY = (
    Phrase(Kind.HOME, r" (?:(?:home|usual|local|nearest|preferred) airport|home(?: ?town| city)?) is"),
    *(
        Phrase(Kind.CABIN, rf" (?:usual|preferred) cabin is (?:{said})(?:[ -]class)?", cabin)
        for cabin, said in _CABINS.items()
    ),
    *(Phrase(Kind.DIET, rf" diet is (?:{said})", diet) for diet, said in _DIETS.items()),
)
_OF_AS = (
    *(Phrase(Kind.DIET, rf" a (?:{said})(?=,? i\b)", diet) for diet, said in _DIETS.items()),
    Phrase(Kind.MOBILITY, r" a wheel ?chair user(?=,? i\b)", STEP_FREE),
)
PREDICATES = {"i": _OF_I, "my": _OF_MY, "as": _OF_AS}
SMALL_TALK = (
    r"and|also|but|so|oh|ok|okay|hi|hello|please|thanks|thank you|by the way|btw|fyi|actually|now|too|that"
    r"|just so you know|remember|anymore|food|disease"
)
