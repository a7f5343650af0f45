"""Made-up flights and hotels, for the sellers' stand-ins to dress in their own fields."""

from datetime import date

from providers import atlas
from providers.queries import FlightLeg, FlightQuery, Party, StayQuery
from providers.sources.sample.flights import SampleFlights
from providers.sources.sample.stays import SampleStays


def day(value):
    """None unless it is written YYYY-MM-DD."""
    try:
        return date.fromisoformat(value) if len(value) == 10 else None
    except (TypeError, ValueError):
        return None


def flights(legs, party, cabin, nonstop, currency):
    """`legs` are (origins, destinations, day). An unknown airport has no flights."""
    if not all(
        atlas.airport(code) for origins, destinations, _ in legs for code in (*origins, *destinations)
    ):
        return []
    legs = tuple(FlightLeg(tuple(origins), tuple(destinations), when) for origins, destinations, when in legs)
    query = FlightQuery(legs=legs, party=party, cabin=cabin, nonstop=nonstop, currency=currency)
    return SampleFlights().search(query)


def stays(place, check_in, check_out, adults, ages, rooms, currency):
    party = Party(adults, tuple(ages))
    query = StayQuery(
        place=place, check_in=check_in, check_out=check_out, party=party, rooms=rooms, currency=currency
    )
    return SampleStays().search(query)
