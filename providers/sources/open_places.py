"""What the open sources of places share: kinds of place, ranking, and choosing what answers a query."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import opening_hours

from providers.hours import tidied
from providers.offers import Experience
from providers.queries import ExperienceQuery, Interest
from providers.sources.sight_matching import named, of_kind, words

MAX_SIGHTS = 60
MAX_RESTAURANTS = 25
MAX_MATCHES = 20
RESTAURANT = "restaurant"
_MAX_HOURS_LENGTH = 255  # OpenStreetMap's own limit
_PER_CATEGORY = 6  # beyond these, a town's next museum or church counts for less and less
_EATING = frozenset(words("restaurant eat food lunch dinner dine dining meal place cuisine"))


@dataclass(frozen=True)
class Kind:
    category: str
    minutes: int
    indoor: bool | None
    interests: tuple[Interest, ...]


def _kind(category: str, minutes: int, indoor: bool | None, interests: str) -> Kind:
    return Kind(category, minutes, indoor, tuple(map(Interest, interests.split())))


KINDS = {
    "museum": _kind("museum", 90, True, "museums"),
    "gallery": _kind("museum", 90, True, "art museums"),
    "aquarium": _kind("aquarium", 120, True, "family nature"),
    "zoo": _kind("zoo", 180, False, "family nature"),
    "theme park": _kind("theme park", 300, False, "family"),
    "church": _kind("church", 40, True, "architecture history"),
    "mosque": _kind("mosque", 40, True, "architecture history"),
    "synagogue": _kind("synagogue", 40, True, "architecture history"),
    "temple": _kind("temple", 50, False, "history architecture"),
    "palace": _kind("palace", 90, True, "history architecture"),
    "castle": _kind("castle", 90, None, "history architecture"),
    "ruins": _kind("ruins", 75, False, "history"),
    "market": _kind("market", 60, None, "food shopping"),
    "garden": _kind("garden", 60, False, "nature"),
    "park": _kind("park", 60, False, "nature"),
    "nature": _kind("nature", 120, False, "nature views"),
    "beach": _kind("beach", 120, False, "beaches nature"),
    "viewpoint": _kind("viewpoint", 60, None, "views"),
    "square": _kind("square", 30, False, "architecture"),
    "neighbourhood": _kind("neighbourhood", 75, False, "architecture"),
    "baths": _kind("baths", 120, None, "wellness"),
    "stadium": _kind("stadium", 75, None, "sport"),
    "shop": _kind("shop", 60, True, "shopping"),
    "monument": _kind("landmark", 20, False, "history"),
    "landmark": _kind("landmark", 45, None, "architecture"),
    RESTAURANT: _kind(RESTAURANT, 75, True, "food"),
}


def valid_hours(text: str) -> str | None:
    text = tidied(text)
    return text if 0 < len(text) <= _MAX_HOURS_LENGTH and opening_hours.validate(text) else None


def ranked(scored: Sequence[tuple[float, Experience]], *, notable: float) -> list[Experience]:
    """Sights then restaurants, best first. Only one that scores `notable` or more can be a landmark."""
    seen: Counter[str] = Counter()
    sights: list[tuple[float, Experience]] = []
    restaurants: list[Experience] = []
    for score, experience in sorted(scored, key=lambda pair: -pair[0]):
        seen[experience.category] += 1
        if experience.category == RESTAURANT:
            restaurants.append(replace(experience, prominence=2 if len(restaurants) < 10 else 1))
        else:
            sights.append((score - 0.1 * max(0, seen[experience.category] - _PER_CATEGORY), experience))
    sights.sort(key=lambda pair: -pair[0])
    landmarks = min(4, len(sights) // 8 + 1)
    return [
        *(
            replace(sight, prominence=_prominence(sight, rank, landmarks, score >= notable))
            for rank, (score, sight) in enumerate(sights)
        ),
        *restaurants,
    ]


def _prominence(sight: Experience, rank: int, landmarks: int, notable: bool) -> int:
    by_rank = 5 - sum(rank >= landmarks * step for step in (1, 3, 7, 12))
    # A day out of town displaces several sights, so it takes more than a good entry to earn one.
    return max(1, min(by_rank, 5 if notable else 3) - 2 * sight.day_trip)


def answering(query: ExperienceQuery, everything: Sequence[Experience]) -> list[Experience]:
    """The best of a town's ranked places, or those that the query's text means."""
    restaurants = [each for each in everything if each.category == RESTAURANT]
    sights = [each for each in everything if each.category != RESTAURANT]
    text, place = query.text.strip(), query.place
    if not text:
        return [*sights[:MAX_SIGHTS], *_for_every_diet(restaurants)]
    found = named(everything, text, place) or [
        *of_kind(sights, text, place),
        *_serving(restaurants, set(words(text)) - set(words(place.name))),
    ]
    return found[:MAX_MATCHES]


def _for_every_diet(restaurants: Sequence[Experience]) -> list[Experience]:
    """The best ones, with room kept for two of each diet, whose travellers can eat nowhere else."""
    diets = {diet for each in restaurants for diet in each.diets}
    kept = {each.id for diet in diets for each in [one for one in restaurants if diet in one.diets][:2]}
    kept.update([each.id for each in restaurants if each.id not in kept][: MAX_RESTAURANTS - len(kept)])
    return [each for each in restaurants if each.id in kept]


def _serving(restaurants: Sequence[Experience], asked: set[str]) -> list[Experience]:
    if asked == {"free"} or not asked - {"place"}:
        return []
    return [
        each for each in restaurants if asked - _EATING <= set(words(" ".join((*each.cuisines, *each.diets))))
    ]


def shortened(text: str, limit: int) -> str:
    """Whole sentences where some fit, else whole words."""
    if len(text) <= limit:
        return text
    ends = [match.end() for match in re.finditer(r"(?<=\w{3})[)\"”]?[.!?](?= [A-Z])", text[:limit])]
    return text[: ends[-1]] if ends else text[: limit - 1].rsplit(" ", 1)[0].rstrip(",;: ") + "…"
