"""One place from several open sources becomes one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from providers.offers import Experience
from providers.sources.sight_matching import words

STARTER = "starter"
_STARTER_CREDIT = "Voyager's starter list"
_BEST_HOURS_FIRST = ("overpass", "wikivoyage", STARTER)
_NEVER_MERGED = "google_places"  # its terms forbid it
_BESIDE_CURATED = 3
_AREAS = frozenset({"park", "garden", "neighbourhood", "beach", "square", "zoo", "theme park", "nature"})
_SAME_DOOR_KM, _SAME_SIGHT_KM, _SAME_AREA_KM = 0.15, 0.5, 2.0
_WIKIDATA = re.compile(r"Q\d+")
_GAPS = ("description", "position", "link", "photo", "rating", "indoor", "step_free", "diets", "cuisines")


def merge(lists: Sequence[Sequence[Experience]]) -> list[Experience]:
    """In the order given. A place keeps the id, name and judgements of the first list that has it."""
    everything = [experience for found in lists for experience in found]
    if any(experience.receipt.source == _NEVER_MERGED for experience in everything):
        raise ValueError("Google Places content may not be merged with other sources.")
    groups: list[list[Experience]] = []
    for found in lists:
        paired = _pair(groups, found)
        for index, experience in enumerate(found):
            if index in paired:
                groups[paired[index]].append(experience)
            else:
                groups.append([experience])
    places = [_joined(group) for group in groups]
    curated = {each.id for each in everything if each.receipt.source == STARTER and not each.generic}
    return [_demoted(place) if curated and place.id not in curated else place for place in places]


def _demoted(place: Experience) -> Experience:
    """What a curated list of the town leaves out is no landmark, whatever a guide makes of it."""
    if place.generic or place.category == "restaurant":
        return place
    return replace(place, prominence=max(1, min(_BESIDE_CURATED, place.prominence - 1)))


def _pair(groups: Sequence[Sequence[Experience]], found: Sequence[Experience]) -> dict[int, int]:
    """The group of each newcomer that has one, surest first. A source's own entries are never joined."""
    candidates = [
        (-sureness, index, number)
        for index, experience in enumerate(found)
        for number, group in enumerate(groups)
        if (sureness := max(likeness(member, experience) for member in group))
        and not any(_contradict(member, experience) for member in group)
    ]
    paired: dict[int, int] = {}
    for _, index, number in sorted(candidates):
        if index not in paired and number not in paired.values():
            paired[index] = number
    return paired


def _contradict(one: Experience, other: Experience) -> bool:
    both_known = _WIKIDATA.fullmatch(one.reference) and _WIKIDATA.fullmatch(other.reference)
    return bool(both_known) and one.reference != other.reference


def likeness(one: Experience, other: Experience) -> int:
    """How sure it is that they are one place: 0 for not, then by a shortened name, alias, name, Wikidata."""
    categories = {one.category, other.category}
    eating = "restaurant" in categories
    if one.generic or other.generic or (eating and len(categories) > 1):
        return 0
    km = one.position.km_to(other.position) if one.position and other.position else None
    wide = bool(categories & _AREAS) or one.day_trip or other.day_trip
    if km is not None and km > (_SAME_DOOR_KM if eating else _SAME_AREA_KM if wide else _SAME_SIGHT_KM):
        return 0
    if one.reference == other.reference and _WIKIDATA.fullmatch(one.reference):
        return 4
    if _contradict(one, other) or (eating and km is None):  # it could be another branch
        return 0
    if _spellings(one.name) & _spellings(other.name):
        return 3
    # An alias may name a part or a neighbour, as a park goes by the monument in it.
    if len(categories) > 1 and ("landmark" not in categories or categories & _AREAS):
        return 0
    if _all_spellings(one) & _all_spellings(other):
        return 2
    kind = {word for category in categories for word in words(category)}
    own, others = set(words(one.name)) - kind, set(words(other.name)) - kind
    return int(km is not None and bool(own) and own == others)


@lru_cache(maxsize=4096)
def _spellings(name: str) -> frozenset[str]:
    """Equal for "Sensō-ji" and "Sensoji", and for "Museu Picasso" and "Picasso Museum"."""
    return frozenset({"".join(words(name)), "".join(sorted(words(name)))} - {""})


def _all_spellings(experience: Experience) -> set[str]:
    return {spelling for name in (experience.name, *experience.aliases) for spelling in _spellings(name)}


def _joined(group: Sequence[Experience]) -> Experience:
    first = group[0]
    if len(group) == 1:
        return first
    priced = next((each for each in group if each.price is not None), first)
    timed = min((each for each in group if each.opening_hours), key=_hours_rank, default=first)
    filled = {
        name: next(
            (value for each in group if (value := getattr(each, name)) not in (None, "", ())),
            getattr(first, name),
        )
        for name in _GAPS
    }
    names = _distinct(name for each in group for name in (each.name, *each.aliases))
    return replace(
        first,
        **filled,
        aliases=names[1:],
        price=priced.price,
        receipt=priced.receipt,
        opening_hours=timed.opening_hours,
        remarks=_distinct(remark for each in group for remark in each.remarks),
        credits=_distinct(credit for each in group for credit in _credits(each)),
    )


def _credits(experience: Experience) -> tuple[str, ...]:
    source = experience.receipt.source
    return experience.credits or (_STARTER_CREDIT if source == STARTER else source,)


def _hours_rank(experience: Experience) -> int:
    source = experience.receipt.source
    return _BEST_HOURS_FIRST.index(source) if source in _BEST_HOURS_FIRST else len(_BEST_HOURS_FIRST)


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
