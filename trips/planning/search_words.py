"""Searches and offers as a traveller would say them."""

from providers.offers import Experience, FlightOffer, GroundOffer, Offer, StayOffer
from providers.queries import Amenity, Cabin, ExperienceQuery, FlightQuery, GroundQuery, Query, StayQuery
from providers.results import Result, Status
from trips.planning import words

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
            return ", ".join(
                [f"Stays in {query.place.name}", words.span(query.check_in, query.check_out), *terms]
            )
        case GroundQuery():
            day = words.span(query.day, query.day)
            return f"{query.origin.name} to {query.destination.name} over land, {day}"
        case ExperienceQuery():
            return f"Things to do in {query.place.name}" + (f": “{query.text}”" if query.text else "")


def outcome_of(result: Result) -> str:
    one, many = (f"{'sample ' * result.synthetic}{noun}" for noun in _NOUNS[result.query.kind])
    if result.status is Status.FAILED:
        return f"Couldn't search. {result.problem}"
    return f"Found {words.count(len(result.offers), one, many) if result.offers else f'no {many}'}."


def name_of(offer: Offer) -> str:
    match offer:
        case FlightOffer():
            stops = words.count(offer.stops, "stop") if offer.stops else "nonstop"
            out = offer.journeys[0]
            airlines = words.listing(offer.airlines)
            return f"{airlines} at {out.departs:%H:%M} ({stops}, {words.duration(out.minutes)})"
        case StayOffer():
            facts = [f"{offer.stars}-star"] * bool(offer.stars) + [offer.area] * bool(offer.area)
            facts += ["beachfront"] * (Amenity.BEACHFRONT in offer.amenities)
            return offer.name + (f" ({', '.join(facts)})" if facts else "")
        case GroundOffer():
            return f"{offer.service or offer.mode.capitalize()} (about {words.duration(offer.minutes)})"
        case Experience():
            return offer.name
