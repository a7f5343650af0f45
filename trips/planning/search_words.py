"""Searches and offers as a traveller would say them."""

from collections.abc import Iterable

from providers.facts import PriceInsight
from providers.offers import Experience, FlightOffer, GroundOffer, Offer, StayOffer
from providers.queries import (
    Amenity,
    Cabin,
    ExperienceQuery,
    FlightQuery,
    ForecastQuery,
    GroundQuery,
    OfferQuery,
    Query,
    RatesQuery,
    StayQuery,
    WebQuery,
)
from providers.results import Result, Status
from trips.planning import words

_FAILED = "Couldn't search"
_RESULTS = ("result", "results")
_NOUNS = {
    "flights": ("flight", "flights"),
    "stays": ("stay", "stays"),
    "ground": ("way over land", "ways over land"),
    "experiences": ("thing to do", "things to do"),
}


def title_of(query: Query) -> str:
    match query:
        case FlightQuery():
            out, back = query.legs[0], query.legs[-1]
            route = f"{'/'.join(out.origins)} to {'/'.join(out.destinations)}"
            if len(query.legs) > 1:
                route += " and back" + (
                    "" if back.origins == out.destinations else f" from {'/'.join(back.origins)}"
                )
            terms = ["nonstop"] * query.nonstop + [words.label(query.cabin)] * (
                query.cabin is not Cabin.ECONOMY
            )
            return ", ".join([f"Flights {route}", words.span(out.day, back.day), *terms])
        case StayQuery():
            terms = [f"“{query.name}”"] * bool(query.name) + [words.label(need) for need in query.amenities]
            if query.unquoted:
                return ", ".join([f"Real places to sleep in {query.place.name}, without prices", *terms])
            return ", ".join(
                [f"Stays in {query.place.name}", words.span(query.check_in, query.check_out), *terms]
            )
        case GroundQuery():
            day = words.span(query.day, query.day)
            return f"{query.origin.name} to {query.destination.name} over land, {day}"
        case ExperienceQuery():
            return f"Things to do in {query.place.name}" + (f": “{query.text}”" if query.text else "")
        case ForecastQuery():
            return f"Weather in {query.place.name}"
        case RatesQuery():
            return "Exchange rates"
        case WebQuery():
            return f"The web: “{query.text}”"


def outcome_of(result: Result) -> str:
    if not result.answered:
        return f"{'Not searched' if result.status is Status.SPENT else _FAILED}. {result.problem}"
    one, many = (f"{'sample ' * result.synthetic}{noun}" for noun in _NOUNS.get(result.query.kind, _RESULTS))
    found = len(result.offers) if isinstance(result.query, OfferQuery) else len(result.facts)
    return f"Found {words.count(found, one, many) if found else f'no {many}'}."


def remarks_of(result: Result) -> list[str]:
    insights = (fact for fact in result.facts if isinstance(fact, PriceInsight))
    return [*map(_insight, insights), *result.remarks]


def caveats_of(results: Iterable[Result]) -> list[str]:
    """What a draft's searches couldn't do. Those that failed for one reason are told together."""
    failures: dict[str, list[str]] = {}
    remarks = []
    for result in results:
        if isinstance(result.query, RatesQuery) or getattr(result.query, "unquoted", False):
            continue  # the budget shows the date of its rates, and the guide's list is an extra
        if not result.answered:
            failures.setdefault(outcome_of(result), []).append(title_of(result.query))
        else:
            remarks += result.remarks
    # A search that meets a source's pause repeats the failure, and adds when to try again.
    fullest = (one for one in remarks if not any(other.startswith(f"{one} ") for other in remarks))
    return [*(f"{'; '.join(titles)}: {why}" for why, titles in failures.items()), *dict.fromkeys(fullest)]


def _insight(insight: PriceInsight) -> str:
    low, high = insight.typical_low, insight.typical_high
    return f"Fares are {insight.level} for this route" + (
        f", which usually costs {low} to {high}." if low and high else "."
    )


def name_of(offer: Offer) -> str:
    match offer:
        case FlightOffer():
            stops = words.count(offer.stops, "stop") if offer.stops else "nonstop"
            out = offer.journeys[0]
            airlines = words.listing(offer.airlines)
            back = "".join(f", back at {way.departs:%H:%M}" for way in offer.journeys[1:])
            return f"{airlines} at {out.departs:%H:%M} ({stops}, {words.duration(out.minutes)}){back}"
        case StayOffer():
            facts = [f"{offer.stars}-star"] * bool(offer.stars) + [offer.area] * bool(offer.area)
            facts += ["beachfront"] * (Amenity.BEACHFRONT in offer.amenities)
            return offer.name + (f" ({', '.join(facts)})" if facts else "")
        case GroundOffer():
            return f"{offer.service or offer.mode.capitalize()} (about {words.duration(offer.minutes)})"
        case Experience():
            return offer.name
