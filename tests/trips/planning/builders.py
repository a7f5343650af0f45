"""Short ways to write plans in tests. Times are wall-clock times at their place; bare ones are in 2027."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from providers import atlas
from providers.geo import Position, local_time
from providers.money import Money
from providers.offers import Experience, FlightOffer, Journey, Receipt, Segment, StayOffer
from providers.places import Place
from providers.queries import Cabin, Mode, Party
from trips.planning.brief import Brief, Requirements
from trips.planning.items import endpoint, items_for
from trips.planning.plan import Item, Kind, Plan, Stop

NOW = datetime(2026, 12, 25, tzinfo=UTC)
RECEIPT = Receipt(source="test", fetched_at=NOW)
COUPLE = Party(2)


def _town(name, country, lat, lon, zone):
    return Place(id=f"test-{name}", name=name, country=country, position=Position(lat, lon), zone=zone)


BARCELONA = _town("Barcelona", "ES", 41.389, 2.159, "Europe/Madrid")
MADRID = _town("Madrid", "ES", 40.417, -3.703, "Europe/Madrid")
PARIS = _town("Paris", "FR", 48.853, 2.349, "Europe/Paris")
BERLIN = _town("Berlin", "DE", 52.524, 13.411, "Europe/Berlin")
PRAGUE = _town("Prague", "CZ", 50.088, 14.421, "Europe/Prague")
TOKYO = _town("Tokyo", "JP", 35.690, 139.692, "Asia/Tokyo")
KYOTO = _town("Kyoto", "JP", 35.021, 135.754, "Asia/Tokyo")
OSAKA = _town("Osaka", "JP", 34.694, 135.502, "Asia/Tokyo")
BANGKOK = _town("Bangkok", "TH", 13.754, 100.501, "Asia/Bangkok")
SYDNEY = _town("Sydney", "AU", -33.868, 151.207, "Australia/Sydney")
SAN_FRANCISCO = _town("San Francisco", "US", 37.775, -122.419, "America/Los_Angeles")
LOS_ANGELES = _town("Los Angeles", "US", 34.052, -118.244, "America/Los_Angeles")


def usd(amount):
    return Money.of(amount, "USD")


def day(text):
    """ "05-10" is 10 May 2027."""
    return date.fromisoformat(text if len(text) == 10 else f"2027-{text}")


def at(text, zone):
    """ "05-10 14:30" is an instant, and "05-10" a date."""
    when, _, clock = text.partition(" ")
    return local_time(day(when), time.fromisoformat(clock), zone) if clock else day(when)


def near(place, km_north=0.0):
    return Position(place.position.lat + km_north / 111.2, place.position.lon)


def stop(place, arrive, depart):
    return Stop(place=place, arrive=day(arrive), depart=day(depart))


def flight(origin, destination, leaves, lands, **fields):
    """As a traveller enters one, with no offer behind it."""
    one, other = atlas.airport(origin), atlas.airport(destination)
    item = Item(
        id=f"{origin}-{destination}",
        kind=Kind.FLIGHT,
        title=f"{origin} to {destination}",
        start=at(leaves, one.zone),
        end=at(lands, other.zone),
        price=usd(500),
        origin=endpoint(one),
        destination=endpoint(other),
        mode=Mode.FLIGHT,
    )
    return replace(item, **fields)


def segment(origin, destination, leaves, lands, cabin=Cabin.ECONOMY):
    one, other = atlas.airport(origin), atlas.airport(destination)
    return Segment(
        airline="Test Air",
        number="T1",
        origin=one,
        destination=other,
        departs=at(leaves, one.zone),
        arrives=at(lands, other.zone),
        cabin=cabin,
    )


def ticket(*journeys, **fields):
    """The items of one flight offer. Each journey is a list of segments."""
    journeys = tuple(Journey(tuple(segments)) for segments in journeys)
    offer = FlightOffer(id="ticket", receipt=RECEIPT, journeys=journeys, party=COUPLE, price=usd(1000))
    return items_for(replace(offer, **fields), COUPLE)


def train(origin, destination, /, leaves, arrives=None, **fields):
    item = Item(
        id=f"{origin.name}-{destination.name}",
        kind=Kind.GROUND,
        title=f"{origin.name} to {destination.name} by train",
        start=at(leaves, origin.zone),
        end=at(arrives or leaves, destination.zone),
        price=usd(100),
        origin=endpoint(origin),
        destination=endpoint(destination),
        mode=Mode.TRAIN,
    )
    return replace(item, **fields)


def stay(place, check_in, check_out, **fields):
    """Made from an offer; `fields` are the offer's."""
    offer = StayOffer(
        id=f"stay-{place.name}",
        receipt=RECEIPT,
        name=f"Hotel {place.name}",
        position=place.position,
        check_in=day(check_in),
        check_out=day(check_out),
        party=COUPLE,
        rooms=1,
        price=usd(700),
    )
    return items_for(replace(offer, **fields), COUPLE)[0]


def sight(name, place=BARCELONA, **fields):
    experience = Experience(
        id=name,
        receipt=RECEIPT,
        name=name,
        category="museum",
        place_id=place.id,
        position=place.position,
        minutes=90,
        price=usd(10),
    )
    return replace(experience, **fields)


def visit(title, place, start, length=60, *, km=0.0, **fields):
    """Always open, `km` north of the middle of town, and `length` minutes long."""
    begins = at(start, place.zone)
    item = Item(
        id=title,
        kind=Kind.VISIT,
        title=title,
        start=begins,
        end=begins + timedelta(minutes=length) if isinstance(begins, datetime) else begins,
        price=usd(20),
        position=near(place, km),
        opening_hours="24/7",
    )
    return replace(item, **fields)


def meal(title, place, start, length=60, **fields):
    """With no venue."""
    blank = {"kind": Kind.MEAL, "position": None, "opening_hours": None, "placeholder": True}
    return visit(title, place, start, length, **{"id": f"{title} {start}", **blank, **fields})


def trip(stops, *items, **brief):
    return Plan(
        title="Test trip",
        brief=Brief(**{"origin": SAN_FRANCISCO, "party": COUPLE, **brief}),
        stops=tuple(stops),
        items=items,
    )


def with_brief(plan, **fields):
    return replace(plan, brief=replace(plan.brief, **fields))


def requiring(plan, **requirements):
    return with_brief(plan, requirements=Requirements(**requirements))


def barcelona_week(*items):
    """Monday 10 to Monday 17 May, with flights and a stay. The checker finds nothing in it."""
    return trip(
        [stop(BARCELONA, "05-10", "05-17")],
        flight("SFO", "BCN", "05-09 15:10", "05-10 11:05"),
        flight("BCN", "SFO", "05-17 17:00", "05-17 20:30"),
        stay(BARCELONA, "05-10", "05-17"),
    ).with_items(*items)
