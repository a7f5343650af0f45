"""Generic activities: a kind of thing to do, with a typical length and price, whose venue is still to be chosen."""

from dataclasses import dataclass
from urllib.parse import urlencode

from providers.atlas.costs import price_level
from providers.atlas.sights import RECEIPT
from providers.money import Money
from providers.offers import Experience
from providers.places import Place
from providers.queries import Interest
from providers.sources.base import offer_id
from providers.sources.sight_matching import Words, unmatched, words


@dataclass(frozen=True)
class _Activity:
    name: str
    category: str
    interest: Interest
    minutes: int
    dollars: int  # for one adult, in a typical Western European city
    indoor: bool | None
    synonyms: str


_I = Interest
_ACTIVITIES = (
    _Activity("Cooking class", "class", _I.FOOD, 180, 85, True, "cooking, cookery, cookery class, learn to cook,"
              " paella class, pasta class, pasta making, pizza class, sushi class, sushi making, baking class"),
    _Activity("Pottery workshop", "class", _I.ART, 120, 55, True, "pottery, ceramics, ceramics class"),
    _Activity("Dance class", "class", _I.MUSIC, 90, 30, True, "salsa class, tango class, flamenco class"),
    _Activity("Surf lesson", "class", _I.SPORT, 120, 55, False, "surf, surfing, surfing lesson"),
    _Activity("Yoga class", "class", _I.WELLNESS, 75, 22, None, "yoga"),
    _Activity("Tea ceremony", "class", _I.HISTORY, 75, 40, True, "matcha class"),
    _Activity("Wine tasting", "class", _I.FOOD, 90, 45, True, "wine, winery, wine tour, vineyard, port tasting"),
    _Activity("Food tour", "tour", _I.FOOD, 180, 85, None, "tapas tour, tapas crawl, tasting tour, food walk"),
    _Activity("Brewery tour", "tour", _I.FOOD, 90, 30, True, "brewery, beer tasting, beer tour"),
    _Activity("Walking tour", "tour", _I.HISTORY, 150, 25, False, "tour, guided tour, guided walk, city tour"),
    _Activity("Bike tour", "tour", _I.SPORT, 180, 40, False, "bike, biking, bike ride"),
    _Activity("Boat trip", "tour", _I.VIEWS, 90, 35, False, "boat, boat tour, boat ride, cruise, river cruise,"
              " canal cruise, sunset cruise, harbour cruise, sailing, sailing trip"),
    _Activity("Kayak tour", "tour", _I.NATURE, 150, 55, False, "kayak, kayaking, canoeing, paddleboarding"),
    _Activity("Snorkelling trip", "tour", _I.NATURE, 180, 65, False, "snorkel, snorkelling, snorkel tour"),
    _Activity("Spa visit", "spa", _I.WELLNESS, 120, 75, True, "spa, spa treatment, massage, hammam, sauna, onsen"),
    _Activity("Football match", "sport", _I.SPORT, 150, 65, False, "football, football game"),
    _Activity("Concert", "evening", _I.MUSIC, 120, 55, True, "classical concert, classical music, orchestra"),
    _Activity("Opera or ballet", "evening", _I.MUSIC, 180, 85, True, "opera, ballet"),
    _Activity("Theatre or show", "evening", _I.ART, 150, 70, True, "theatre, show, play, musical, cabaret,"
              " comedy, comedy show, broadway show, west end show"),
    _Activity("Live music", "evening", _I.MUSIC, 120, 25, True, "gig, jazz, jazz club, jazz bar, blues club"),
    _Activity("Flamenco show", "evening", _I.MUSIC, 90, 45, True, "flamenco, tablao"),
    _Activity("Fado evening", "evening", _I.MUSIC, 120, 40, True, "fado, fado show"),
    _Activity("Tango show", "evening", _I.MUSIC, 120, 90, True, "tango, milonga"),
    _Activity("Evening drinks", "evening", _I.NIGHTLIFE, 120, 35, None, "drinks, cocktails, cocktail bar,"
              " rooftop bar, wine bar, pub, pub crawl, bar crawl"),
    _Activity("Nice dinner", "restaurant", _I.FOOD, 120, 75, True, "dinner, restaurant, fine dining,"
              " tasting menu, special dinner, romantic dinner, birthday dinner, anniversary dinner"),
)  # fmt: skip
_MODIFIERS = words(
    "nice great fancy local traditional private relaxing fun day night evening afternoon watch"
)


def activities(text: str, place: Place) -> list[Experience]:
    """The activities that the text asks for most exactly, if any."""
    asked = words(text)
    fits = {
        activity: max(
            _fit(asked, words(name), place) for name in (activity.name, *activity.synonyms.split(","))
        )
        for activity in _ACTIVITIES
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


def _offer(activity: _Activity, place: Place) -> Experience:
    return Experience(
        id=offer_id("x", place.id, activity.name),
        receipt=RECEIPT,
        link=f"https://duckduckgo.com/?{urlencode({'q': f'{activity.name} in {place.full_name}'})}",
        name=activity.name,
        description=f"The venue is yours to choose: check what {place.name} offers. Length and price are typical.",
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
