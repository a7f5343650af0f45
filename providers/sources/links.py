"""The same search on a site where a person can buy."""

from urllib.parse import urlencode

from providers.queries import Cabin, FlightQuery, StayQuery
from providers.sources.inventory import ages


def flight_search(query: FlightQuery) -> str:
    legs = [(leg.origins[0], leg.destinations[0], leg.day) for leg in query.legs]
    (origin, destination, day), *later = legs
    if [leg[:2] for leg in later] not in ([], [(destination, origin)]):
        return _multi_city(query)
    words = [
        f"{'Nonstop flights' if query.nonstop else 'Flights'} from {origin} to {destination} on {day}",
        f"through {later[0][2]}" if later else "one way",
        f"for {query.party.adults} adults",
    ]
    if query.party.children:
        words.append(f"and {len(query.party.children)} children")
    if query.cabin is not Cabin.ECONOMY:
        words.append(f"{query.cabin.replace('_', ' ')} class")
    search = {"q": " ".join(words), "curr": query.currency}
    return "https://www.google.com/travel/flights?" + urlencode(search)


def _multi_city(query: FlightQuery) -> str:
    """Google Flights has no readable address for an open jaw."""
    parts = [f"{leg.origins[0]}-{leg.destinations[0]}/{leg.day}" for leg in query.legs]
    if query.cabin is not Cabin.ECONOMY:
        parts.append(query.cabin.removesuffix("_economy"))
    parts.append(f"{query.party.adults}adults")
    if query.party.children:
        parts.append("children" + "-11" * len(query.party.children))
    return "https://www.kayak.com/flights/" + "/".join(parts)


def stay_search(query: StayQuery, name: str = "") -> str:
    search = {
        "ss": ", ".join(filter(None, (name, query.place.full_name))),
        "checkin": query.check_in,
        "checkout": query.check_out,
        "group_adults": query.party.adults,
        "group_children": len(query.party.children),
        "age": ages(query.party),
        "no_rooms": query.rooms,
        "selected_currency": query.currency,
    }
    return "https://www.booking.com/searchresults.html?" + urlencode(search, doseq=True)
