import subprocess
import sys
from datetime import date, timedelta
from itertools import pairwise
from statistics import median
from urllib.parse import unquote_plus
from zoneinfo import ZoneInfo

import pytest

from providers.atlas import airport
from providers.flight_times import flight_minutes, usual_days_later
from providers.queries import Cabin, FlightLeg, FlightQuery, Party
from providers.sources.base import SourceError
from providers.sources.sample import SampleFlights

MAY = date(2027, 5, 9)
PAIRS = [
    *("SFO-BCN", "BCN-SFO", "LAX-SYD", "SYD-LAX", "LHR-HND", "HND-HNL", "JFK-LHR", "SFO-JFK", "BCN-PMI"),
    *("LHR-AKL", "AKL-HNL", "BOI-JTR", "INV-ZQN", "IPC-KTM", "CPT-GIG", "DEL-KTM", "SID-BSB", "DUR-ROB"),
]


def search(*hops, day=MAY, nights=7, adults=1, children=(), currency="USD", **wishes):
    ends = [[tuple(end.split("/")) for end in hop.split("-")] for hop in hops]
    legs = tuple(FlightLeg(*pair, day + timedelta(nights * index)) for index, pair in enumerate(ends))
    query = FlightQuery(legs=legs, party=Party(adults, children), currency=currency, **wishes)
    return SampleFlights().search(query)


def numbers(offer):
    return tuple(segment.number for journey in offer.journeys for segment in journey.segments)


def fares(offers):
    return [float(offer.price.amount) for offer in offers]


@pytest.mark.parametrize(
    ("pair", "days"),
    {
        "SFO-BCN": 1,
        "BCN-SFO": 0,
        "LAX-SYD": 2,
        "LHR-HND": 1,
        "HND-HNL": 0,
        "JFK-LHR": 1,
        "SFO-JFK": 0,
    }.items(),
)
def test_usual_days_later(pair, days):
    assert usual_days_later(*map(airport, pair.split("-"))) == days


@pytest.mark.parametrize(("pair", "hours"), [("FRA-LAX", 11.5), ("HND-LAX", 10.1), ("LHR-BCN", 2.2)])
def test_flights_take_about_as_long_as_real_ones(pair, hours):
    assert flight_minutes(*map(airport, pair.split("-"))) == pytest.approx(hours * 60, rel=0.1)


# An ordinary day, the eve of the American clock change, and the eve of the European one.
@pytest.mark.parametrize("day", [MAY, date(2027, 3, 13), date(2027, 10, 30)], ids=str)
@pytest.mark.parametrize("pair", PAIRS)
def test_every_journey_can_be_flown(pair, day):
    offers = search(pair, day=day)
    assert 25 <= len({offer.id for offer in offers}) == len(offers) <= 40
    journeys = [offer.journeys[0] for offer in offers]
    for journey in journeys:
        assert (f"{journey.origin.code}-{journey.destination.code}", journey.departs.date()) == (pair, day)
        for segment in journey.segments:
            for moment, place in (segment.departs, segment.origin), (segment.arrives, segment.destination):
                assert moment.utcoffset() == moment.astimezone(ZoneInfo(place.zone)).utcoffset()
        for landing, onward in pairwise(journey.segments):
            assert landing.destination == onward.origin
            assert timedelta(hours=1) <= onward.departs - landing.arrives <= timedelta(hours=7)
    usual = [one for one in journeys if one.days_later == usual_days_later(one.origin, one.destination)]
    assert len(usual) >= len(journeys) / 3
    assert all(journey.arrives.hour >= 5 for journey in usual)


@pytest.mark.parametrize(
    ("hops", "low", "high"),
    [
        (["SFO-BCN", "BCN-SFO"], 750, 1300),
        (["LGW-BCN"], 50, 200),
        (["ORD-DEN", "DEN-ORD"], 180, 550),
        (["SFO-JFK", "JFK-SFO"], 180, 550),
    ],
)
def test_fares_are_plausible(hops, low, high):
    found = fares(search(*hops))
    assert low <= min(found) < max(found) <= high


def test_fares_follow_season_cabin_and_ticket():
    usual = median(fares(search("SFO-BCN", "BCN-SFO")))
    assert median(fares(search("SFO-BCN", "BCN-SFO", day=date(2027, 7, 11)))) > 1.1 * usual
    assert 0.5 < median(fares(search("SFO-BCN"))) / usual < 0.65
    business = search("SFO-BCN", "BCN-SFO", cabin=Cabin.BUSINESS)
    assert median(fares(business)) > 3 * usual
    assert {offer.cabin for offer in business} == {Cabin.BUSINESS}


@pytest.mark.parametrize(
    ("adults", "children", "times"),
    [(3, (), 3), (1, (1,), 1.1), (1, (0, 1), 1.95), (2, (7, 14), 3.85), (1, (None,), 2)],
)
def test_the_price_is_for_the_whole_party(adults, children, times):
    alone = fares(search("SFO-BCN"))[0]
    assert fares(search("SFO-BCN", adults=adults, children=children))[0] == pytest.approx(
        alone * times, abs=1
    )


@pytest.mark.parametrize(("asked", "given"), [("JPY", "JPY"), ("MNT", "USD")])
def test_prices_are_in_the_currency_asked_for_if_it_has_a_rate(asked, given):
    assert {offer.price.currency for offer in search("SFO-BCN", currency=asked)} == {given}


def test_the_cheapest_is_not_the_best():
    offers = search("SFO-BCN", "BCN-SFO")
    cheapest, fastest = min(offers, key=lambda one: one.price), min(offers, key=lambda one: one.minutes)
    assert cheapest.minutes > fastest.minutes + 180
    assert fastest.price.amount * 10 > cheapest.price.amount * 11


def test_a_day_later_has_the_same_flights_at_other_prices():
    today, tomorrow = (search("SFO-BCN", "BCN-SFO", day=MAY + timedelta(days)) for days in (0, 1))
    timetables = [
        {(numbers(one), one.journeys[0].departs.time()) for one in day} for day in (today, tomorrow)
    ]
    assert timetables[0] == timetables[1]
    assert fares(today) != fares(tomorrow)
    assert not {offer.id for offer in today} & {offer.id for offer in tomorrow}


def test_nonstops_are_those_of_the_full_search():
    nonstops = search("JFK-LHR", "LHR-JFK", nonstop=True)
    expected = [(one.id, one.price) for one in search("JFK-LHR", "LHR-JFK") if one.stops == 0]
    assert [(one.id, one.price) for one in nonstops] == expected != []


@pytest.mark.parametrize("pair", ["BOI-JTR", "LHR-AKL"])
def test_small_or_distant_airports_have_no_nonstop(pair):
    assert search(pair, nonstop=True) == []


def test_a_domestic_trip_stays_in_the_country():
    stops = {seg.origin.country for one in search("SEA-BOS") for seg in one.journeys[0].segments}
    assert stops == {"US"}


def test_most_flights_use_the_main_airport_and_return_to_where_they_left():
    offers = search("LHR/LGW/STN-BCN", "BCN-LHR/LGW/STN")
    origins = [offer.journeys[0].origin.code for offer in offers]
    assert len(origins) * 0.7 < origins.count("LHR") < len(origins) <= 40
    assert origins == [offer.journeys[1].destination.code for offer in offers]


def test_an_open_jaw_is_one_fare():
    offers = search("SFO-BCN", "MAD-SFO")
    assert {tuple(journey.origin.code for journey in one.journeys) for one in offers} == {("SFO", "MAD")}
    assert offers[0].link.endswith("/SFO-BCN/2027-05-09/MAD-SFO/2027-05-16/1adults")


def test_the_return_leaves_after_the_outbound_lands():
    day_trips = search("LHR-AMS", "AMS-LHR", nights=0)
    assert day_trips
    assert all(offer.journeys[0].arrives < offer.journeys[1].departs for offer in day_trips)
    assert search("LAX-SYD", "SYD-LAX", nights=0) == []


@pytest.mark.parametrize("pair", ["SFO-SFO", "SFO-OAK"])
def test_nothing_flies_within_a_city(pair):
    assert search(pair) == []


def test_an_unknown_airport_is_named():
    with pytest.raises(SourceError, match="Q0Q"):
        search("SFO-Q0Q")


def test_offers_are_labelled_and_link_to_a_real_search():
    for offer in search("SFO-BCN", "BCN-SFO", adults=2):
        assert (offer.receipt.synthetic, offer.receipt.estimated) == (True, False)
        assert all(len(number.split()[0]) == 3 for number in numbers(offer))
        assert "from SFO to BCN on 2027-05-09 through 2027-05-16 for 2 adults" in unquote_plus(offer.link)


def test_another_process_gives_the_same_offers(request):
    script = f"from {__name__} import search; print(ascii(search('BOI-JTR', 'JTR-BOI')))"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=request.config.rootpath, text=True)
    assert printed.strip() == ascii(search("BOI-JTR", "JTR-BOI"))


def test_some_cheap_fares_are_basic_and_the_rest_can_be_changed():
    searches = [search(pair, currency="EUR") for pair in PAIRS]
    offers = [offer for found in searches for offer in found]
    basic = [offer for offer in offers if offer.fare == "Basic Economy"]
    assert 0.05 < len(basic) / len(offers) < 0.25
    assert not any(offer.changes.allowed or offer.refunds.allowed for offer in basic)
    places = [found.index(offer) / len(found) for found in searches for offer in found if offer in basic]
    assert median(places) < 0.5
    fees = {offer.changes.penalty for offer in offers if offer not in basic}
    assert ({fee.currency for fee in fees}, {fee.amount > 0 for fee in fees}) == ({"EUR"}, {True, False})
    assert all(offer.refunds.allowed for offer in search("JFK-LHR", cabin=Cabin.BUSINESS))
