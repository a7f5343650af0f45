"""Which sights a traveller's words mean: one by its name, or all of a kind."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import OSA

from providers.offers import Experience
from providers.places import Place

Words = tuple[str, ...]

_MAX_TEXT = 200
_LETTERS = str.maketrans({"ı": "i", "ø": "o", "æ": "ae", "ł": "l", "ʻ": ""})
_FILLER = re.compile(
    "the|an?|of|and|or|to|at|in|on|for|with|some|something|somewhere|things?|visit|see|go|tickets?"
    "|good|best|el|l[aeo]s?|il|[dl]|d[aeo]s?|d[iu]|del|dell[ae]|dei"
)


def _table(text: str) -> dict[str, str]:
    """From "market mercat, park parc" to {"mercat": "market", "parc": "park", …}."""
    groups = (group.split() for group in text.split(","))
    return {word: group[0] for group in groups for word in group}


_SPELLINGS = _table(
    """museum museu museo musee musei, market mercat mercado mercato marche, park parc parque parco,
    garden jardin jardim giardino, palace palau palacio palais palazzo, castle castell castelo castel,
    cathedral catedral, church iglesia chiesa, square plaza placa praca piazza, tower torre,
    beach playa platja praia, saint st, mount mt, theatre theater, centre center, harbour harbor,
    neighbourhood neighborhood, football soccer, class lesson course workshop, bike bicycle cycling"""
)
# Words that mean a category or an interest, which is the first of each group.
_KINDS = _table(
    """museum gallery, church cathedral basilica, temple shrine, mosque, synagogue, palace, castle fortress,
    market bazaar souk, park, garden, beach seaside, viewpoint view lookout panorama sunset, square, zoo,
    aquarium, stadium, bath, landmark monument, neighbourhood district quarter walk stroll, ruin, theme,
    cafe coffee, trip excursion, family kid child children toddler, food foodie tapa,
    nature outdoor hike hiking, history historic historical, shopping shop, nightlife evening night bar,
    art, architecture, music, sport, wellness spa, indoor rainy rain, free"""
)
_VAGUE = {
    "day",
    "activity",
    "place",
    "spot",
    "sight",
    "local",
    "nice",
    "great",
    "friendly",
    "fun",
    "hall",
    "out",
}
# Words that tell no place apart, so that a name can lose them: "the Louvre", "Picasso".
_TYPES = {
    *("museum", "gallery", "church", "cathedral", "basilica", "temple", "shrine", "mosque", "palace"),
    *("castle", "market", "park", "garden", "beach", "square", "tower", "district", "bath", "stadium"),
    *("bridge", "national"),
}


@lru_cache(maxsize=8192)
def words(text: str) -> Words:
    """The words that matter, without accents, case, articles or plurals."""
    letters = unicodedata.normalize("NFKD", text[:_MAX_TEXT].casefold().translate(_LETTERS))
    plain = re.sub(r"['’]s\b", "s", "".join(char for char in letters if not unicodedata.combining(char)))
    singular = (_singular(word) for word in re.findall(r"[^\W_]+", plain) if not _FILLER.fullmatch(word))
    return tuple(_SPELLINGS.get(word, word) for word in singular)


def _singular(word: str) -> str:
    if word in _SPELLINGS:
        return word
    return re.sub(r"(?<=ch|ss)es$|(?<=\w\w[^s])s$", "", re.sub(r"(?<=\w{3})ies$", "y", word))


def alike(typed: str, word: str) -> bool:
    """The same but for a slip of the finger. Short words get no allowance: a park is not a bark."""
    shorter = min(len(typed), len(word))
    slips = 0 if shorter < 5 or typed[0] != word[0] else 1 if shorter < 9 else 2
    return OSA.distance(typed, word) <= slips


def unmatched(these: Iterable[str], those: Iterable[str]) -> set[str]:
    others = tuple(those)
    return {word for word in these if not any(alike(word, other) for other in others)}


def named(sights: Iterable[Experience], text: str, place: Place) -> list[Experience]:
    """The sights that best fit this name: several only where it is ambiguous."""
    asked, town = words(text), words(place.name)
    fits = {
        sight: max(_fit(asked, words(name), sight, town) for name in (sight.name, *sight.aliases))
        for sight in sights
    }
    best = max(fits.values(), default=0)
    return [sight for sight, fit in fits.items() if fit and fit == best]


def _fit(asked: Words, name: Words, sight: Experience, town: Words) -> int:
    if asked and "".join(asked) == "".join(name):
        return 3
    extra, missing = unmatched(asked, name), unmatched(name, asked)
    if asked and not extra and missing <= set(town):  # "the cathedral", in Barcelona
        return 2
    # "Louvre museum" and "Louvre, Paris" add nothing new. "Central Park Zoo" and "London Bridge" do.
    if not set(asked) - _TYPES - set(_KINDS) - set(town):
        return 0
    harmless = {word for word in extra if word in town or _KINDS.get(word) == sight.category}
    rest = "".join(word for word in asked if word not in harmless)
    return int(rest == "".join(name) or (extra <= harmless and missing <= {*_TYPES, *town}))


def of_kind(sights: Iterable[Experience], text: str, place: Place) -> list[Experience]:
    """The sights that are everything the text asks for, as in "art museums". Any other word finds nothing."""
    # "Museums in London" is a kind, but "Museum of London" is a name.
    if re.search(rf"\bof {re.escape(place.name)}", text[:_MAX_TEXT], re.IGNORECASE):
        return []
    asked = [word for word in words(text) if word not in _VAGUE and word not in words(place.name)]
    kinds = {_KINDS.get(word) or next((_KINDS[k] for k in _KINDS if alike(word, k)), "") for word in asked}
    found = [sight for sight in sights if kinds and kinds <= _kinds_of(sight)]
    return sorted(
        found, key=lambda sight: (sight.day_trip, _KINDS.get(_singular(sight.category)) not in kinds)
    )


def _kinds_of(sight: Experience) -> set[str]:
    kinds = {_KINDS.get(word, word) for word in words(" ".join((sight.category, *sight.interests)))}
    also = {
        "park": sight.category == "garden",
        "trip": sight.day_trip,
        "indoor": sight.indoor,
        "free": sight.price is not None and not sight.price.amount,
    }
    return kinds | {kind for kind, holds in also.items() if holds}
