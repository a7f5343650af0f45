from dataclasses import replace
from datetime import date, time, timedelta

import pytest
from django.utils import timezone

from providers import atlas
from providers.money import Money
from providers.queries import Amenity, Party, StayQuery
from providers.sources.base import SourceError
from providers.sources.duffel import DuffelStays
from tests.standins.duffel import TEST_TOKEN, DuffelStandIn

pytestmark = pytest.mark.django_db


@pytest.fixture
def duffel(settings):
    with DuffelStandIn() as standin:
        standin.configure(settings)
        yield standin


def search(**changes):
    dates = {"check_in": date(2027, 5, 4), "check_out": date(2027, 5, 10)}
    query = StayQuery(place=atlas.find("Barcelona").place, party=Party(2), currency="USD", **dates)
    return DuffelStays().search(replace(query, **changes))


def serve(duffel, *results):
    def swap(entries):
        entries[:] = [{"cheapest_rate_currency": "GBP", **result} for result in results]

    duffel.edit = swap


def test_rooms_and_guests_are_quoted_together(duffel):
    offer = search(party=Party(3, (4, None)), rooms=2)[0]
    sent = duffel.requests[0].json()["data"]
    assert (sent["rooms"], [guest.get("age") for guest in sent["guests"]]) == (2, [None, None, None, 4, 8])
    assert (offer.rooms, offer.receipt.estimated, offer.receipt.synthetic) == (2, False, False)
    assert (offer.check_in_time, offer.check_out_time) == (time(14), time(11, 30))
    assert timedelta(minutes=29) < offer.receipt.expires_at - timezone.now() <= duffel.lifetime
    assert "no_rooms=2" in offer.link


@pytest.mark.parametrize(("due", "shown"), [("24.50", "24.50"), ("0.00", "0"), (None, None)])
def test_what_is_due_at_the_property_stands_apart(duffel, due, shown):
    result = {"cheapest_rate_total_amount": "799.00", "accommodation": {"name": "Casa", "review_score": 8.8}}
    result["cheapest_rate_due_at_accommodation_amount"] = due
    serve(duffel, result | {"cheapest_rate_due_at_accommodation_currency": "EUR"})
    (offer,) = search()
    assert (offer.price, offer.due_at_property) == (Money.of(799, "GBP"), shown and Money.of(shown, "EUR"))
    assert bool(offer.remarks) == (due is None)
    assert (offer.rating, offer.stars, offer.position) == (4.4, None, None)


def test_names_and_amenities_narrow_the_results(duffel):
    every = search()
    assert [offer.id for offer in search(name=every[3].name.upper())] == [every[3].id]
    assert search(name="The Ritz") == []
    with_pool = [offer.id for offer in search(amenities=(Amenity.POOL,))]
    assert [] != with_pool == [offer.id for offer in every if Amenity.POOL in offer.amenities]


def test_a_long_list_is_thinned_across_its_prices_after_the_name_is_looked_for(duffel):
    serve(
        duffel,
        *(
            {"cheapest_rate_total_amount": str(n), "accommodation": {"name": f"Casa {n}"}}
            for n in range(1, 601)
        ),
    )
    assert [offer.price.amount for offer in search()] == list(range(1, 601, 10))
    assert [offer.name for offer in search(name="Casa 2")] == ["Casa 2"]


def test_a_test_token_makes_stays_synthetic(duffel, settings):
    settings.DUFFEL_API_TOKEN = TEST_TOKEN
    assert {offer.receipt.synthetic for offer in search()} == {True}
    assert "test stays" in DuffelStays().probe()


def test_an_account_without_stays_is_told_so(duffel):
    duffel.stays_enabled = False
    with pytest.raises(SourceError, match="Ask Duffel to turn Stays on"):
        search()


def test_a_hostels_price_promises_no_private_room(duffel):
    serve(duffel, *({"accommodation": {"name": name}} for name in ("Sol Hostel", "Hostal Sol")))
    hostel, guesthouse = search()
    assert (hostel.room_type, guesthouse.room_type) == (None, "private_room")
    assert "shared room" in hostel.remarks[-1]


@pytest.mark.parametrize(
    ("refunds", "refundable", "deadline"),
    [
        (["799.00", "400"], True, "2027-05-01T14:00:00+02:00"),
        (["400"], True, None),
        ([], False, None),
        (None,) * 3,
    ],
)
def test_cancellation_terms_are_those_of_the_cheapest_rate(duffel, refunds, refundable, deadline):
    def rate(total, refunds):
        steps = refunds and [
            {"refund_amount": refund, "currency": "GBP", "before": f"2027-05-0{day}T12:00:00Z"}
            for day, refund in enumerate(refunds, 1)
        ]
        return {"total_amount": total, "total_currency": "GBP", "cancellation_timeline": steps}

    house = {"name": "Casa", "rooms": [{"rates": [rate("900.00", ["900.00"]), rate("799.00", refunds)]}]}
    serve(duffel, {"cheapest_rate_total_amount": "799.00", "accommodation": house})
    (offer,) = search()
    until = offer.free_cancellation_until
    assert (offer.refundable, until and until.isoformat()) == (refundable, deadline)
