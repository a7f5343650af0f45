"""Whether an edit made by the agent was the traveller's choice or its own. In doubt, it was its own."""

import re
import unicodedata

from providers.offers import Experience, FlightOffer, Offer, StayOffer
from trips.planning.plan import Plan

_THING = r"(?:one|option|flights?|fare|ticket|hotel|stay|place|room|apartment|flat)"
_BY_POSITION = re.compile(
    rf"\bthe (?:first|second|third|fourth|fifth|last|top|\d+(?:st|nd|rd|th))(?: {_THING}\b| please\b|$)"
    r"|\b(?:option|number) (?:\d+|one|two|three|four|five)\b"
)
_BY_MERIT = re.compile(
    r"\bthe (?:cheapest|fastest|quickest|earliest|latest|closest"
    r"|non ?stop|direct|(?:top|best) rated|one with)\b"
)
_REJECTING = re.compile(r"\b(?:remove|drop|delete|skip|cut|lose|scrap|ditch|rid|out|no|not|don t|hate)\b")
_COMMON = frozenset(
    {"the", "and", "del", "des", "los", "las", "san", "old", "new", "day", "trip", "city", "town", "tour"}
    | {"air", "airlines", "airways", "hotel", "inn", "house", "hostel", "apartments", "suites", "rooms"}
    | {"museum", "park", "market", "walk", "class", "for", "with", "from", "evening", "night"}
)


def points_at(said: str, offer: Offer, plan: Plan) -> bool:
    """By its name, its place in the list or what sets it apart. "Find me something better" doesn't."""
    text = _plain(said)
    if _BY_POSITION.search(text) or _names(text, offer, plan):
        return True
    if isinstance(offer, FlightOffer):
        leaves = offer.journeys[0].departs
        if re.search(rf"\b0?(?:{leaves.hour}|{leaves.hour % 12 or 12}) {leaves:%M}(?!\d)", text):
            return True
    return not isinstance(offer, Experience) and bool(_BY_MERIT.search(text))


def rejects(said: str, offer: Offer, plan: Plan) -> bool:
    """By its name, or by its sort: "no museums". What is dropped to make a day lighter isn't rejected."""
    text = _plain(said)
    sorts = (offer.category, *offer.interests) if isinstance(offer, Experience) else ()
    is_of_sort = any(re.search(rf"\b{re.escape(sort.removesuffix('s'))}(?:e?s)?\b", text) for sort in sorts)
    return _names(text, offer, plan) or (is_of_sort and bool(_REJECTING.search(text)))


def _names(text: str, offer: Offer, plan: Plan) -> bool:
    match offer:
        case FlightOffer():
            names = [*offer.airlines, *(seg.number for one in offer.journeys for seg in one.segments)]
        case StayOffer():
            names = [offer.name]
        case Experience():
            names = [offer.name, *offer.aliases]
        case _:
            names = []
    towns = {word for stop in plan.stops for word in _plain(stop.place.name).split()}
    for name in map(_plain, names):
        telling = {word for word in name.split() if len(word) > 2} - _COMMON - towns
        heard = telling & set(text.split())
        if f" {name} " in f" {text} " or (heard and 2 * len(heard) >= len(telling)):
            return True
    return False


def _plain(text: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", "".join(letters).replace("#", " number ")))
