import json
from dataclasses import replace
from datetime import date

import pytest

from providers.facts import PriceInsight, Remark
from providers.money import Money
from providers.offers import Condition, FlightOffer
from providers.queries import Cabin, FlightLeg, FlightQuery, Party
from providers.sources.base import QuotaSpent, SourceError
from providers.sources.serpapi import SerpApiFlights
from tests.standins.base import Response
from tests.standins.serpapi import KEY, SerpApiStandIn, no_results

pytestmark = pytest.mark.django_db(transaction=True)

OUT = FlightLeg(("JFK", "EWR"), ("BCN",), date(2027, 5, 3))
BACK = FlightLeg(("BCN",), ("JFK", "EWR"), date(2027, 5, 10))
ROUND_TRIP = FlightQuery(legs=(OUT, BACK), party=Party(2), currency="USD")
ONE_WAY = replace(ROUND_TRIP, legs=(OUT,))


@pytest.fixture
def serpapi(settings):
    with SerpApiStandIn() as standin:
        standin.configure(settings)
        yield standin


def search(query):
    found = SerpApiFlights().search(query)
    offers = [offer for offer in found if isinstance(offer, FlightOffer)]
    return offers, " ".join(fact.text for fact in found if isinstance(fact, Remark))


def options(body):
    return [*body.get("best_flights", []), *body["other_flights"]]


def flight(origin, departs, destination, arrives, **fields):
    ends = {"departure_airport": {"id": origin, "time": departs}}
    ends["arrival_airport"] = {"id": destination, "time": arrives}
    return {"flights": [{**ends, "flight_number": "XX 1", "travel_class": "Economy"}], **fields}


def answer_with(serpapi, *listed):
    serpapi.fault = Response({"search_metadata": {"status": "Success"}, "other_flights": list(listed)})


def test_the_recorded_round_trip(serpapi, shared_data):
    folder = shared_data / "replies" / "serpapi_flights"
    outbound, returns = (
        json.loads((folder / f"sin-aus_{n}.json").read_text()) for n in ("1_outbound", "2_return")
    )
    serpapi.answer = lambda request: Response(returns if "departure_token" in request.params else outbound)
    legs = FlightLeg(("SIN",), ("AUS",), date(2025, 9, 9)), FlightLeg(("AUS",), ("SIN",), date(2025, 9, 19))

    found = SerpApiFlights().search(FlightQuery(legs=legs, party=Party(), currency="USD"))

    offers = [offer for offer in found if isinstance(offer, FlightOffer)]
    by_air_canada = [offer for offer in offers if offer.journeys[0].segments[0].number == "AC 20"]
    assert [offer.price.amount for offer in by_air_canada] == [920, 920, 920, 4065, 4065, 8145]
    assert [way.minutes for way in by_air_canada[0].journeys] == [1480, 2045]
    assert [offer.cabin for offer in by_air_canada[2:4]] == [Cabin.ECONOMY, "mixed"]
    assert {offer.journeys[0].segments[0].number for offer in offers} == {"AC 20", "UA 2"}
    assert {offer.link for offer in offers} == {outbound["search_metadata"]["google_flights_url"]}
    assert (offers[0].checked_bags, offers[0].changes, offers[0].refunds) == (None, None, None)
    low, high = (Money.of(end, "USD") for end in outbound["price_insights"]["typical_price_range"])
    assert PriceInsight(level="low", typical_low=low, typical_high=high) in found
    assert any(isinstance(fact, Remark) and "11 outbound flights" in fact.text for fact in found)


def test_recorded_times_give_googles_durations_and_a_missing_price_is_unknown(serpapi, shared_data):
    body = json.loads((shared_data / "replies/serpapi_flights/sin-aus_1_outbound.json").read_text())
    serpapi.fault = Response(body)
    offers, _ = search(ONE_WAY)
    assert sorted(offer.minutes for offer in offers) == sorted(o["total_duration"] for o in options(body))
    assert [offer.price is None for offer in offers] == [False] * 10 + [True]


def test_a_price_covers_the_party_and_children_are_counted_as_google_counts_them(serpapi):
    answer_with(serpapi, flight("HND", "2027-04-12 00:05", "LAX", "2027-04-11 18:10", price=3000))
    (offer,), _ = search(replace(ONE_WAY, party=Party(1, (0, 1, 2, None, 12)), nonstop=True))
    sent = serpapi.requests[0].params
    counts = [sent[name] for name in ("adults", "children", "infants_on_lap", "infants_in_seat", "stops")]
    assert counts == ["2", "2", "1", "1", "1"]
    assert (offer.price, offer.minutes) == (Money.of(3000, "USD"), 605)
    assert "8 years old" in offer.remarks[0]


def test_an_open_jaw_is_a_multi_city_search(serpapi):
    offers, _ = search(replace(ROUND_TRIP, legs=(OUT, replace(BACK, origins=("MAD",))), cabin=Cabin.BUSINESS))
    assert {request.params["type"] for request in serpapi.requests} == {"3"}
    assert {(offer.journeys[1].origin.code, offer.cabin) for offer in offers} == {("MAD", Cabin.BUSINESS)}


@pytest.mark.parametrize(
    ("best_first", "looked_up"), [(True, "best cheap quick"), (False, "cheap late quick")]
)
def test_which_outbounds_are_looked_up(serpapi, best_first, looked_up):
    def out(token, arrives, price):
        return flight(
            "JFK", "2027-05-03 18:00", "BCN", f"2027-05-{arrives}", price=price, departure_token=token
        )

    listed = [out("late", "05 09:00", 400), out("cheap", "04 12:00", 500), out("quick", "04 07:30", 900)]
    listed.insert(0 if best_first else 3, out("best", "04 08:00", 600))
    back = [flight("BCN", "2027-05-10 10:00", "JFK", "2027-05-10 13:00", price=700)]
    serpapi.answer = lambda request: Response(
        {
            "search_metadata": {"status": "Success"},
            "best_flights": back if "departure_token" in request.params else listed,
        }
    )
    _, remarks = search(ROUND_TRIP)
    assert sorted(request.params["departure_token"] for request in serpapi.requests[1:]) == looked_up.split()
    assert "4 outbound flights. These offers pair 3" in remarks


def test_the_quota_ending_midway_keeps_what_was_found(serpapi):
    serpapi.searches_left = 2
    offers, remarks = search(ROUND_TRIP)
    assert len({offer.journeys[0] for offer in offers}) == 1
    assert "run out of searches" in remarks
    serpapi.searches_left = 1
    with pytest.raises(QuotaSpent):
        search(ROUND_TRIP)


def test_one_failed_lookup_is_survived(serpapi):
    failures = [Response({"search_metadata": {"status": "Error"}, "error": "We couldn't get results."})]
    serpapi.edit = lambda params, body: failures.pop() if "departure_token" in params and failures else None
    offers, remarks = search(ROUND_TRIP)
    assert offers
    assert "1 more couldn't be looked up" in remarks


def test_expired_tokens_are_renewed_once_and_never_mean_no_flights(serpapi):
    def expired(params, body):
        return Response(no_results()) if "departure_token" in params else None

    serpapi.edit = lambda params, body: None if "no_cache" in params else expired(params, body)
    assert search(ROUND_TRIP)[0]
    assert sum("no_cache" in request.params for request in serpapi.requests) == 2
    serpapi.edit = expired
    with pytest.raises(SourceError, match="not the flights back"):
        search(ROUND_TRIP)


def test_tripled_return_prices_give_way_to_the_listed_total_as_an_estimate(serpapi):
    def triple(params, body):
        for option in options(body) if "departure_token" in params else ():
            option["price"] *= 3

    honest = {offer.id: offer.price for offer in search(ROUND_TRIP)[0]}
    serpapi.edit = triple
    offers, _ = search(ROUND_TRIP)
    assert offers
    for offer in offers:
        assert (offer.price, offer.receipt.estimated) == (honest[offer.id], True)
        assert str(offer.price * 3) in offer.remarks[0]


def test_an_unknown_airport_is_one_bad_offer(serpapi):
    bad = flight("JFK", "2027-05-03 18:00", "0Q0", "2027-05-04 08:00")
    answer_with(serpapi, bad, flight("JFK", "2027-05-03 18:00", "BCN", "2027-05-04 8:00"))
    offers, remarks = search(ONE_WAY)
    assert (len(offers), remarks) == (1, "1 offer couldn't be read, and is left out.")
    answer_with(serpapi, bad, None)
    with pytest.raises(SourceError, match="couldn't read"):
        search(ONE_WAY)


@pytest.mark.parametrize(
    ("notes", "terms"),
    [
        (
            ["Checked baggage for a fee", "1 free carry-on", "No ticket changes"],
            (0, 1, Condition(False), None),
        ),
        (["2 checked bags up to 23 kg included", "Fare non-refundable"], (2, None, None, Condition(False))),
        (["Bag and fare conditions depend on the return flight"], (None, None, None, None)),
    ],
)
def test_bags_and_conditions(serpapi, notes, terms):
    answer_with(serpapi, flight("JFK", "2027-05-03 18:00", "BCN", "2027-05-04 08:00", extensions=notes))
    (offer,), _ = search(ONE_WAY)
    assert (offer.checked_bags, offer.cabin_bags, offer.changes, offer.refunds) == terms


def test_a_currency_that_google_lacks_is_quoted_in_dollars(serpapi):
    assert {offer.price.currency for offer in search(replace(ROUND_TRIP, currency="NPR"))[0]} == {"USD"}


def test_too_large_a_party_costs_no_search(serpapi):
    with pytest.raises(SourceError, match="at most 9"):
        search(replace(ONE_WAY, party=Party(10)))
    assert not serpapi.requests


def test_the_probe_tells_the_quota_and_nothing_else_of_the_account(serpapi, settings):
    serpapi.searches_left = 212
    assert SerpApiFlights().probe() == "The key works, and the account has 212 searches left."
    settings.SERPAPI_API_KEY = KEY[::-1]
    with pytest.raises(SourceError, match="Check SERPAPI_API_KEY"):
        SerpApiFlights().probe()
