"""Ordering the bundled places by what was asked. Pure, and cheap enough to run over them all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from providers import atlas
from providers.atlas.climate import Climate, Profile, profiles
from providers.atlas.costs import price_level
from providers.atlas.sights import starter_cities
from providers.places import Place, PlaceKind
from providers.queries import Interest
from providers.rates import Rates
from trips.planning.brief import Brief
from trips.planning.plan import PlanError
from trips.planning.updates import Arguments, Name

HOME_KM = 120
OVER_LAND_KM = 1100
SHORT_FLIGHT_HOURS, MOST_HOURS = 5, 48
BEACH_WEATHER = 23
DRY_MM = 50
# Typical highs in °C: the least, the ideal and the most.
_HIGHS = {"hot": (28, 32, 45), "warm": (21, 28, 35), "mild": (15, 21, 25), "cool": (-20, 12, 20)}
_ANY_HIGH = (-20, 24, 45)
REGIONS = {
    name: {name.replace(" ", "_")}
    for name in ("europe", "asia", "southeast asia", "middle east", "africa", "oceania", "mediterranean")
} | {
    "caribbean": {"caribbean"},
    "north america": {"north_america"},
    "central america": {"central_america"},
    "south america": {"south_america"},
    "latin america": {"mexico", "central_america", "south_america"},
}


class Wish(Arguments):
    """What is asked of a place, beyond what the brief holds."""

    weather: Literal["hot", "warm", "mild", "cool"] | None = None
    dry: bool = False
    city: bool = False
    short_flight: bool = False
    most_hours: int | None = Field(default=None, ge=1, le=MOST_HOURS, description="Of flying, one way.")
    abroad: bool = False
    region: Name | None = Field(default=None, description=f"A country, or: {', '.join(REGIONS)}.")
    outside: Name | None = Field(default=None, description="Likewise, to leave out.")


@dataclass(frozen=True)
class Candidate:
    profile: Profile
    climate: Climate
    hours: float  # one way, by distance alone
    dollars: float  # a frugal trip by rule of thumb: it orders places, and is never shown
    score: float


def rank(
    wish: Wish, brief: Brief, origin: Place, month: int, nights: int, *, bundled_sights_only: bool = False
) -> list[Candidate]:
    """The places that match, the best first. Those in a poor season come after all the others."""
    budget = brief.budget and Rates().convert(brief.budget, "USD")
    least, ideal, most = _HIGHS.get(wish.weather or "", _ANY_HIGH)
    wants_beach = Interest.BEACHES in brief.interests
    if wants_beach and wish.weather in (None, "warm"):
        least, ideal = (BEACH_WEATHER if not wish.weather else least), 29
    found, unwanted = [], _within(wish.outside) if wish.outside else []
    for profile in _within(wish.region):
        place, climate = profile.place, profile.months[month - 1]
        km = origin.position.km_to(place.position)
        hours = 0.6 + km / 800
        if (
            km < HOME_KM
            or profile in unwanted
            or not least <= climate.high <= most
            or (wish.dry and climate.rain > DRY_MM)
            or (wish.city and not profile.is_city)
            or (wants_beach and Interest.BEACHES not in profile.interests)
            or (wish.abroad and place.country == origin.country)
            or (wish.short_flight and hours > SHORT_FLIGHT_HOURS)
            or hours > (wish.most_hours or MOST_HOURS)
            or (brief.requirements.no_flying and km > OVER_LAND_KM)
        ):
            continue
        dollars = _frugal_cost(place, brief, km, nights)
        shared = len(profile.interests.intersection(brief.interests)) / max(1, len(brief.interests))
        score = (
            4 * shared
            + 0.5 * (bool(brief.party.children) and Interest.FAMILY in profile.interests)
            + (1.2 if bundled_sights_only else 0.4) * (place in starter_cities())  # its days can be filled
            - abs(climate.high - ideal) / (4 if wish.weather or wants_beach else 7)
            - climate.rain / 120
            - 2.5 * hours / bearable_hours(nights)
            - (6 * max(0, dollars / float(budget.amount) - 0.9) if budget and budget.amount else 0)
        )
        found.append(Candidate(profile, climate, hours, dollars, score))
    bearable = [each for each in found if each.hours <= bearable_hours(nights)]
    # Someone who names a region knows how far it is.
    pool = bearable if len(bearable) >= 3 and not wish.region else found
    return sorted(_varied(pool), key=lambda each: bool(each.climate.caution))


def bearable_hours(nights: int) -> float:
    """The longest journey, one way, that a trip of this length is worth."""
    return 2 + 1.3 * max(2, nights)


def _frugal_cost(place: Place, brief: Brief, km: float, nights: int) -> float:
    fare = 190 + 0.04 * km + 0.05 * max(0, km - 4500)
    a_night = float(price_level(place)) * (53 * brief.party.size + 70 * brief.room_count)
    return fare * brief.party.size + a_night * nights


def _within(region: str | None) -> list[Profile]:
    if not region:
        return list(profiles())
    if tags := REGIONS.get(region.casefold().removeprefix("the ")):
        return [profile for profile in profiles() if profile.regions & tags]
    match = atlas.find(region, kinds=(PlaceKind.COUNTRY,))
    inside = [profile for profile in profiles() if match and profile.place.country == match.place.country]
    if not inside:
        raise PlanError(
            f"I have no places to suggest in “{region}”. Name it as the destination, and I'll plan it anyway."
        )
    return inside


def _varied(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Each place counts against the next in its country, and less so in its region."""
    left = list(candidates)
    countries: Counter[str] = Counter()
    regions: Counter[frozenset[str]] = Counter()
    while left:
        best = max(
            left,
            key=lambda each: (
                each.score - 0.9 * countries[each.profile.place.country] - 0.2 * regions[each.profile.regions]
            ),
        )
        left.remove(best)
        if not best.climate.caution:
            countries[best.profile.place.country] += 1
            regions[best.profile.regions] += 1
        yield best
