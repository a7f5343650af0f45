"""Google answers any text with something. This tells whether it is what was asked for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from providers.offers import Experience
from providers.places import Place
from providers.sources.google_places._types import BY_TYPE
from providers.sources.sight_matching import named, of_kind, unmatched, words

_KIND_WORDS = (
    *(word for name in BY_TYPE for word in words(name)),
    *words(
        "eat eating drink food meal breakfast brunch lunch dinner dessert street fine dining tasting menu"
    ),
    *words("vegan vegetarian halal kosher gluten free seafood fish tapas pintxos paella pizza pasta sushi"),
    *words("ramen noodles dumplings burgers tacos curry barbecue gelato pastry chocolate beer craft brewery"),
    *words(
        "cheap affordable budget fancy upscale luxury michelin star starred romantic cosy quiet casual top"
    ),
    *words("local traditional authentic typical famous popular nice great fun friendly rooftop terrace view"),
    *words("kids children family indoor outdoor rainy day late evening live jazz music modern contemporary"),
    *words(
        "near nearby by around centre downtown old town open wheelchair accessible place spot sight where"
    ),
    *words(
        "attraction viewpoint cathedral palace shopping nightlife architecture nature science book vintage"
    ),
)
_AFTER_THE_NAME = re.compile(r"\s[-–—|·]\s|\s?[(,:]")
_TRADES = re.compile(r"\b(restaurante?|ristorante|trattoria|bistro|caf[eé]|bar)\b", re.IGNORECASE)


def meant(found: Sequence[Experience], text: str, place: Place) -> list[Experience]:
    """The place that the text names, or everything found if it asks for a kind of thing."""
    if exactly := named(found, text, place):
        return exactly
    if _is_a_kind(found, text, place):
        return list(found)
    # Signboards say more than people do: "Ramiro - Seafood since 1956", "Restaurante Botín".
    shortened = [replace(each, aliases=_short_names(each)) for each in found]
    ids = {each.id for each in named(shortened, text, place)}
    return [each for each in found if each.id in ids] or of_kind(found, text, place)


def _is_a_kind(found: Sequence[Experience], text: str, place: Place) -> bool:
    if f"of {place.name}".casefold() in text.casefold():  # "Museum of London"
        return False
    cuisines = (word for each in found for cuisine in each.cuisines for word in words(cuisine))
    return not unmatched(words(text), (*_KIND_WORDS, *cuisines, *words(place.full_name)))


def _short_names(sight: Experience) -> tuple[str, ...]:
    head = _AFTER_THE_NAME.split(sight.name)[0]
    # "Café du Louvre" is named after something else.
    is_namesake = re.search(r"\b(of|d[eiu]l?|d[ao])\b", head)
    return (head,) if is_namesake else (head, _TRADES.sub("", head))
