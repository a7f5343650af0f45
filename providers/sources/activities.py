"""Generic activities: kinds of thing to do, with a typical length and price but no venue yet."""

from urllib.parse import urlencode

from providers.atlas.costs import price_level
from providers.atlas.sights import RECEIPT, Activity, starter_activities
from providers.money import Money
from providers.offers import Experience
from providers.places import Place
from providers.sources.base import offer_id
from providers.sources.sight_matching import Words, unmatched, words

_MODIFIERS = words(
    "nice great fancy local traditional private relaxing fun day night evening afternoon watch"
)


def activities(text: str, place: Place) -> list[Experience]:
    """The activities that the text asks for most exactly, if any."""
    asked = words(text)
    fits = {
        activity: max(_fit(asked, words(name), place) for name in (activity.name, *activity.synonyms))
        for activity in starter_activities()
    }
    best = max(fits.values())
    return [_offer(activity, place) for activity, fit in fits.items() if fit and fit == best]


def _fit(asked: Words, phrase: Words, place: Place) -> int:
    if unmatched(phrase, asked):
        return 0
    # "Thai cooking class" is a cooking class, but one word among others is likely a name: "Apollo Theatre".
    if len(phrase) == 1 and unmatched(asked, (*phrase, *_MODIFIERS, *words(place.name))):
        return 0
    return len(phrase)


def _offer(activity: Activity, place: Place) -> Experience:
    return Experience(
        id=offer_id("x", place.id, activity.name),
        receipt=RECEIPT,
        link=f"https://duckduckgo.com/?{urlencode({'q': f'{activity.name} in {place.full_name}'})}",
        name=activity.name,
        description=f"The venue is yours to choose: see what {place.name} has. Length and price are typical.",
        category=activity.category,
        place_id=place.id,
        position=None,
        interests=(activity.interest,),
        minutes=activity.minutes,
        price=(Money.of(activity.dollars, "USD") * price_level(place)).rounded(),
        indoor=activity.indoor,
        book_ahead=True,
        generic=True,
    )
