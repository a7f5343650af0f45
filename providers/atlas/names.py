"""From what a traveller typed to the place that they mean."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from babel.numbers import get_territory_currencies
from rapidfuzz import process
from rapidfuzz.distance import OSA

from providers.atlas.airports import airport_named
from providers.atlas.spelling import name_key
from providers.atlas.tables import Entry, entries, lines, row
from providers.places import Place, PlaceKind

MAX_TEXT = 200
# In units of fame, where 1 is about ten times as likely.
ALTERNATE_NAME = -1.5
MOST_BY_ALTERNATE_NAME = 5.9
PROMINENT = 6.5
SAME_ACCENTS = 0.7
SAME_COUNTRY = 2.8
CLOSE_BY = (0, 0.7, 4.8)  # by how many of the other places are: two make a tour
HOME_CURRENCY = 2.0
RIVAL_WITHIN = 2.7
CLOSE_KM = (25, 350)  # any nearer, and nobody would plan a trip there
# Budgets in these say little about where a trip goes.
_WORLD_CURRENCIES = {"", "USD", "EUR"}
# "London on Friday" is not in Ontario.
_WORDS_NOT_CODES = {"in", "on", "or", "me", "hi", "ok", "oh", "act"}


@dataclass(frozen=True)
class Match:
    place: Place
    rivals: tuple[Place, ...] = ()  # other plausible readings, the likeliest first
    corrected: bool = False  # a typo was mended


_Scores = dict[Entry, float]


def find(
    text: str,
    *,
    near: Sequence[Place] = (),
    currency: str = "",
    typos: bool = True,
    kinds: Collection[PlaceKind] = (),
) -> Match | None:
    """The place so named. `near` (the request's other places) and `currency` tip real ambiguities."""
    if len(text) > MAX_TEXT:
        return None
    text = text.strip()
    readings = list(_readings(text))
    for mend in (False, True) if typos else (False,):
        for name, qualifiers in readings:
            named = _misspelt(name) if mend else _named(name) if qualifiers else _named_alone(name)
            scores = {
                entry: score
                for entry, score in named.items()
                if (not kinds or entry.place.kind in kinds)
                and all(any(_lies_in(entry, area) for area in areas) for areas in qualifiers)
            }
            if scores:
                return _choose(scores, text, near, currency, corrected=mend)
            if named and not mend and not qualifiers:
                return None  # a real name, of another kind
        if any(_named(name) for name, _ in readings):
            break  # a real name with the wrong qualifier is no typo
    return None


def suggest(text: str) -> tuple[Place, ...]:
    """Up to three well-known places with names like this one."""
    key = name_key(text[:MAX_TEXT].split(",")[0])
    if not key:
        return ()
    scores = {
        entry: score - 3 * edits
        for close, edits, _ in process.extract(
            key, _known(), scorer=OSA.distance, score_cutoff=min(3, len(key) // 3), limit=30
        )
        for entry, score in _keyed(close).items()
        if entry.known
    }
    return tuple(entry.place for entry in sorted(scores, key=scores.__getitem__, reverse=True)[:3])


def _readings(text: str) -> Iterator[tuple[str, list[list[Entry]]]]:
    """Each way to read the text as a name and the areas around it, the longest name first."""
    yield text, []
    parts = [part.strip() for part in re.split(r"[,()]", text) if part.strip()]
    for cut in range(len(parts) - 1, 0, -1):
        if qualifiers := _qualifiers(parts[cut:]):
            yield " ".join(parts[:cut]), qualifiers
    outer = [_areas(part, codes=True) for part in parts[1:]]
    words = parts[0].split() if parts and all(outer) else []
    for cut in range(len(words) - 1, max(0, len(words) - 5), -1):
        tail = " ".join(words[cut:])
        areas = _areas(tail, codes=tail.isupper())
        if not areas and tail.lower() not in _WORDS_NOT_CODES:
            areas = [area for area in _areas(tail, codes=True) if area.place.kind is PlaceKind.REGION]
        if areas:
            yield " ".join(words[:cut]), [areas, *outer]


def _qualifiers(parts: list[str]) -> list[list[Entry]]:
    """The areas that each part can mean, or nothing if one is unknown. A name may itself hold a comma."""
    for end in range(len(parts), 0, -1):
        if areas := _areas(" ".join(parts[:end]), codes=True):
            rest = _qualifiers(parts[end:])
            return [areas, *rest] if rest or end == len(parts) else []
    return []


def _ids(key: str) -> list[str]:
    return fields[0].split() if (fields := row("names", key)) else []


def _keyed(key: str) -> _Scores:
    return {
        entry: min(entry.fame + ALTERNATE_NAME, MOST_BY_ALTERNATE_NAME) if marked[0] == "~" else entry.fame
        for marked in _ids(key)
        for entry in entries([marked.lstrip("~")])
    }


def _named(name: str) -> _Scores:
    scores = _keyed(name_key(name))
    # "LAX" is an airport, but "GOA" and "RIO" are just loud.
    if re.fullmatch("[A-Z]{3}", name) and not any(
        entry.fame >= 7 and score == entry.fame for entry, score in scores.items()
    ):
        return _keyed(f"@{name}") or scores
    return scores


def _named_alone(name: str) -> _Scores:
    """With no qualifier to settle it, a town's own name beats a former name, and Heathrow is the airport."""
    scores = _named(name)
    own = [entry.place for entry, score in scores.items() if score == entry.fame]
    airport = None if any(entry.known for entry in scores) else airport_named(name)
    if airport and all(place.position.km_to(airport.position) > CLOSE_KM[1] for place in own):
        return _keyed(f"@{airport.code}") or scores
    countries = {place.country for place in own}
    return {e: score for e, score in scores.items() if score == e.fame or e.place.country not in countries}


def _misspelt(name: str) -> _Scores:
    """Well-known places one slip away (two in a long name) that begin with the same letter."""
    key = name_key(name)
    if len(key) < 5:
        return {}
    alike = _known_by_initial().get(key[0], [])
    close = process.extract(key, alike, scorer=OSA.distance, score_cutoff=1 + (len(key) >= 10))
    return {
        entry: score - 2 * edits
        for other, edits, _ in reversed(close)
        if other.count(" ") <= key.count(" ") + 1 and not key.startswith(f"{other} ")
        for entry, score in _keyed(other).items()
        # The shorter the name, the more other words lie one slip away.
        if entry.known and score >= (6.3 if len(key) >= 8 and edits == 1 else 7.5)
    }


@cache
def _known() -> list[str]:
    return lines("known")


@cache
def _known_by_initial() -> dict[str, list[str]]:
    """A long message can ask about thousands of words, so each is compared with as few names as can be."""
    names: dict[str, list[str]] = {}
    for name in _known():
        names.setdefault(name[:1], []).append(name)
    return names


def _areas(qualifier: str, *, codes: bool) -> list[Entry]:
    key = name_key(qualifier)
    return entries(_ids(f",{key}") + (_ids(f",,{key}") if codes else []))


def _lies_in(entry: Entry, area: Entry) -> bool:
    place, around = entry.place, area.place
    if around.country != place.country:
        return around.id == "country-US" and place.country in ("PR", "VI", "GU")
    if around.id.startswith("country-") or place.id in area.towns:
        return True
    if around.id.startswith("division-"):
        return place.region == around.name or place == around
    centres = [around, *(town.place for town in entries(area.towns))]
    return any(place.position.km_to(centre.position) <= area.reach_km for centre in centres)


def _choose(scores: _Scores, text: str, near: Sequence[Place], currency: str, *, corrected: bool) -> Match:
    if len(scores) > 1 and "," in text:
        scores = {entry: score for entry, score in scores.items() if entry.place.full_name == text} or scores
    tipped = {entry: score + _context(entry, text, near, currency) for entry, score in scores.items()}
    best, *others = sorted(tipped, key=tipped.__getitem__, reverse=True)
    rivals = [
        entry.place
        for entry in others
        if (entry.known or not best.known)
        and scores[entry] == entry.fame  # by its own name
        and (
            max(tipped[entry] - tipped[best], scores[entry] - scores[best]) >= -RIVAL_WITHIN
            or best.place.id == f"country-{entry.place.country}"  # Luxembourg, the city
        )
    ]
    return Match(best.place, tuple(rivals[:3]), corrected)


def _context(entry: Entry, text: str, near: Sequence[Place], currency: str) -> float:
    place = entry.place
    others = [other for other in near if other.id != place.id]
    neighbours = sum(CLOSE_KM[0] <= other.position.km_to(place.position) <= CLOSE_KM[1] for other in others)
    home = max(
        SAME_COUNTRY * any(other.country == place.country for other in others),
        HOME_CURRENCY * (currency not in _WORLD_CURRENCIES and currency in _currencies(place.country)),
    )
    accents = SAME_ACCENTS * (not text.isascii() and text.casefold().startswith(place.name.casefold()))
    close = CLOSE_BY[min(neighbours, 2)] if place.is_base else 0
    draw = 1 if entry.fame >= PROMINENT else 0.55 if entry.known else 0.4
    return home * draw + close * (1 if entry.known else draw) + accents


@cache
def _currencies(country: str) -> Sequence[str]:
    return get_territory_currencies(country)
