import json
import logging
import traceback
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from providers import breaker
from providers.models import Usage
from providers.money import Money
from providers.offers import Condition
from providers.orders import OfferGone, OrderRefused, OutcomeUnknown, PassengerDetails, Passport
from providers.queries import FlightLeg, FlightQuery, Party
from providers.services import SERVICES
from providers.sources.duffel import DuffelFlights, orders
from providers.sources.duffel._offers import read_offer
from tests.standins.base import Response
from tests.standins.duffel import LIVE_TOKEN, TEST_TOKEN, DuffelStandIn
from tests.standins.duffel_orders import CANCEL, CHANGE, DROP, HANG, ORDER, error

pytestmark = pytest.mark.django_db(transaction=True)

OUT, BACK, LATER = date(2027, 5, 3), date(2027, 5, 10), date(2027, 5, 12)
ADULT = PassengerDetails(
    title="ms",
    gender="f",
    given_name="Testa",
    family_name="Placeholder",
    born_on=date(1980, 2, 29),
    email="testa@example.com",
    phone="+442079460000",
)
ALONE = Party()


@pytest.fixture
def duffel(settings):
    with DuffelStandIn(TEST_TOKEN) as standin:
        standin.configure(settings)
        yield standin


def gbp(amount):
    return Money.of(amount, "GBP")


def search(party=ALONE, fare="Standard"):
    legs = (FlightLeg(("LHR",), ("BCN",), OUT), FlightLeg(("BCN",), ("LHR",), BACK))
    found = DuffelFlights().search(FlightQuery(legs=legs, party=party, nonstop=True, currency="GBP"))
    return next(offer for offer in found if offer.fare == fare)


def request_for(offer, *passengers, tag="tag-1"):
    return orders.prepare(orders.reprice(offer), passengers or [ADULT], tag)


def book(offer, *passengers, tag="tag-1"):
    return orders.place(request_for(offer, *passengers, tag=tag))


def child(born_on):
    return replace(ADULT, title="miss", given_name="Testina", born_on=born_on)


def test_an_order_pays_the_fresh_total_and_costs_no_quota(duffel):
    offer = search()
    used = list(Usage.objects.values_list("used"))
    duffel.set_price(offer.reference, "512.4")
    duffel.set_conditions(offer.reference, change=False)
    priced = orders.reprice(offer)
    assert (priced.offer.id, priced.offer.price, priced.offer.changes) == (
        offer.id,
        gbp("512.40"),
        Condition(False),
    )
    order = orders.place(orders.prepare(priced, [ADULT], "tag-1"))
    assert (order.reference, order.paid) == (duffel.orders[order.id]["booking_reference"], gbp("512.40"))
    assert list(Usage.objects.values_list("used")) == used


def test_a_recorded_offer_can_be_priced_again(duffel, shared_data, settings):
    entry = json.loads((shared_data / "replies/duffel/offer_live_jal_multi_day.json").read_text())
    entry["expires_at"] = (timezone.now() + timedelta(minutes=5)).isoformat()
    settings.DUFFEL_API_TOKEN, duffel.searches["recorded"] = LIVE_TOKEN, [entry]
    legs = (FlightLeg(("SFO",), ("BLR",), OUT), FlightLeg(("BLR",), ("SFO",), BACK))
    offer = read_offer(entry, FlightQuery(legs=legs, party=ALONE, currency="USD"))
    sent = request_for(offer).data
    assert sent["payments"] == [{"type": "balance", "amount": "1233.46", "currency": "USD"}]
    assert sent["passengers"][0]["id"] == entry["passengers"][0]["id"]


def test_the_stand_in_shows_a_double(duffel):
    request, seen = request_for(search()), []
    duffel.on_arrival(ORDER, lambda _: seen.append(len(duffel.orders)))
    duffel.after_acting(ORDER, lambda _: seen.append(len(duffel.orders)))
    assert orders.place(request) != orders.place(request)
    assert (len(duffel.orders), duffel.order_posts, seen) == (2, 2, [0, 1])


@pytest.mark.parametrize("how", ["withdrawn", "expired", "retimed"])
def test_an_offer_that_is_gone(duffel, how):
    offer = search()
    entry = duffel.offer(offer.reference)
    if how == "withdrawn":
        duffel.withdraw(offer.reference)
    elif how == "expired":
        entry["expires_at"] = timezone.now().isoformat()
    else:
        entry["slices"][0]["segments"][0]["departing_at"] = f"{OUT}T00:01:00"
    with pytest.raises(OfferGone, match="Search again"):
        orders.reprice(offer)


def test_a_test_offer_is_never_bought_or_looked_for_with_a_live_token(duffel, settings):
    offer, settings.DUFFEL_API_TOKEN = search(), LIVE_TOKEN
    duffel.requests.clear()
    with pytest.raises(OrderRefused, match="test offer"):
        orders.reprice(offer)
    with pytest.raises(OutcomeUnknown, match="test offer"):
        orders.find(offer, "tag-1")
    assert duffel.requests == []


def test_a_family_is_seated_by_age_on_the_last_flight(duffel):
    offer = search(Party(2, (1, 8)))
    duffel.offer(offer.reference)["passenger_identity_documents_required"] = True
    family = [
        child(date(2019, 5, 10)),
        ADULT,
        child(date(2025, 5, 11)),
        replace(ADULT, given_name="Zoë O’Test"),
    ]
    passport = Passport(number="X1234567", country="GB", expires_on=date(2030, 1, 1))
    order = book(offer, *(replace(each, passport=passport) for each in family))
    eight, mother, baby, other = duffel.orders[order.id]["passengers"]
    assert (mother["infant_passenger_id"], other["given_name"]) == (baby["id"], "Zoë O'Test")
    assert eight["identity_documents"][0]["unique_identifier"] == "X1234567"


def test_what_does_not_fit_is_named_without_a_detail(duffel):
    priced = orders.reprice(search(Party(1, (8,))))
    eight = child(date(2019, 1, 1))
    expired = replace(ADULT, passport=Passport(number="X1234567", country="GB", expires_on=OUT))
    cases = [
        (False, [ADULT], "for 2 passengers, not 1"),
        (False, [ADULT, ADULT], "given twice"),
        (False, [ADULT, child(date(2018, 5, 10))], "second passenger's age.*1 adult and a child aged 8"),
        (False, [replace(ADULT, family_name="Placehælder"), eight], "first passenger's name"),
        (True, [ADULT, eight], "needs passports"),
        (True, [expired, eight], "passport expires"),
    ]
    for passports, passengers, said in cases:
        with pytest.raises(OrderRefused, match=said) as refused:
            orders.prepare(replace(priced, needs_passports=passports), passengers, "tag-1")
        assert not any(detail in str(refused.value) for detail in ("Test", "Placeh", "X123", "2018"))


def test_an_unknown_outcome_is_sent_once_and_can_be_found(duffel, monkeypatch):
    offer = search()
    answers = [200, 202, 302, 408, 500, 502, 503, 504, DROP, Response(b'{"data": {"id', 201), HANG]
    for count, answer in enumerate(answers, 1):
        monkeypatch.setattr(orders, "ORDER_TIMEOUT_SECONDS", 1 if answer == HANG else 130)
        duffel.next_write(answer, acted=True)
        with pytest.raises(OutcomeUnknown, match="GBx1" if answer == 502 else None):
            book(offer, tag=f"tag-{count}")
        assert duffel.order_posts == count
        assert orders.find(offer, f"tag-{count}").id == list(duffel.orders)[-1]


@pytest.mark.parametrize("code", ["order_creation_already_attempted", "duplicate_booking"])
def test_a_refusal_that_hints_at_an_order_is_an_unknown_outcome(duffel, code):
    duffel.next_write(422, code=code)
    with pytest.raises(OutcomeUnknown, match=code):
        book(search())


def test_refusals(duffel):
    offer = search()
    request = request_for(offer)
    duffel.balance = Decimal(1)
    with pytest.raises(OrderRefused, match="balance is too low"):
        orders.place(request)
    duffel.set_price(offer.reference, "999.00")
    with pytest.raises(OrderRefused, match="changed the price"):
        orders.place(request)
    duffel.withdraw(offer.reference)
    with pytest.raises(OfferGone):
        orders.place(request)
    duffel.next_write(Response(b"Slow down", 429, {"Retry-After": "0"}))
    with pytest.raises(OrderRefused, match="too many requests"):
        orders.place(request)
    assert (duffel.orders, duffel.order_posts) == ({}, 4)


def test_a_request_that_never_left_is_a_refusal(duffel, settings):
    request = request_for(search())
    breaker.throttled(SERVICES["duffel"], 60)
    with pytest.raises(OrderRefused, match="Nothing was sent"):
        orders.place(request)
    with DuffelStandIn(TEST_TOKEN) as closed:
        closed.configure(settings)
    with pytest.raises(OrderRefused, match=r"couldn't be reached\. Nothing was sent"):
        orders.place(request)
    assert duffel.order_posts == 0


def test_no_passenger_detail_is_repeated(duffel, caplog):
    caplog.set_level(logging.DEBUG)
    request = request_for(search())
    quoted = f"{ADULT.name} {ADULT.phone}"
    duffel.next_write(error(422, "validation_error", quoted, quoted, source={"field": "phone_number"}))
    with pytest.raises(OrderRefused, match="passenger's phone number") as refused:
        orders.place(request)
    duffel.next_write(error(500, "api_error", quoted, quoted))
    with pytest.raises(OutcomeUnknown) as unknown:
        orders.place(request)
    traces = [line for each in (refused, unknown) for line in traceback.format_exception(each.value)]
    shown = " ".join([repr(request), caplog.text, *traces])
    assert not any(detail in shown for detail in (ADULT.family_name, ADULT.phone, ADULT.email))


@pytest.mark.parametrize("offer_filter", ["applied", "ignored", "refused"])
def test_finding_goes_by_the_tag_through_every_page(duffel, monkeypatch, offer_filter):
    monkeypatch.setattr(orders, "PAGE_SIZE", 1)
    offer, duffel.offer_filter = search(), offer_filter
    book(search(), tag="another-offer")
    book(offer, tag="another-traveller")
    duffel.hide_orders = True
    order = book(offer)
    assert orders.find(offer, "tag-1") is None
    duffel.reveal()
    assert orders.find(offer, "tag-1") == order
    monkeypatch.setattr(orders, "MOST_PAGES", 1)
    with pytest.raises(OutcomeUnknown, match="too many"):
        orders.find(offer, "tag-1")


@pytest.mark.parametrize("fault", ["down", "misshapen", Response({"data": {}, "meta": {"after": None}})])
def test_a_failed_read_is_a_refusal_and_a_failed_search_for_an_order_is_not_a_no(duffel, fault):
    offer, duffel.fault = search(), fault
    with pytest.raises(OutcomeUnknown):
        orders.find(offer, "tag-1")
    with pytest.raises(OrderRefused):
        orders.reprice(offer)
    with pytest.raises(OrderRefused):
        orders.quote_cancellation("ord_1")


@pytest.mark.parametrize(
    ("fee", "refund_to", "amount", "said"),
    [
        ("50.00", "balance", gbp(-150), "Duffel balance"),
        ("0.00", "airline_credits", gbp(-200), "credit with the airline, not as money"),
        (None, "voucher", None, "may be nothing. The refund comes as a voucher"),
        (False, "voucher", gbp(0), ""),
    ],
)
def test_a_cancellation(duffel, fee, refund_to, amount, said):
    offer, duffel.refund_to = search(), refund_to
    duffel.set_price(offer.reference, "200.00")
    duffel.set_conditions(offer.reference, refund=fee)
    order = book(offer)
    quote = orders.quote_cancellation(order.id)
    assert (quote.amount, quote.confirmed, bool(quote.remarks)) == (amount, False, bool(said))
    assert said in " ".join(quote.remarks)
    assert not duffel.orders[order.id]["cancelled_at"]
    assert orders.cancel(quote.id) == replace(quote, confirmed=True, expires_at=None)
    assert duffel.orders[order.id]["cancelled_at"]


def test_a_cancellation_whose_answer_is_lost_or_that_was_done_already(duffel):
    offer = search()
    duffel.set_conditions(offer.reference, refund="0.00")
    order = book(offer)
    first, second = orders.quote_cancellation(order.id), orders.quote_cancellation(order.id)
    for acted in (False, True):
        duffel.next_write(504, acted=acted)
        with pytest.raises(OutcomeUnknown):
            orders.cancel(first.id)
        assert orders.read_cancellation(first.id).confirmed == acted
    assert duffel.posts(CANCEL) == 2
    again, other = orders.cancel(first.id), orders.cancel(second.id)
    assert (again.confirmed, again.amount, other.confirmed, other.amount) == (True, first.amount, True, None)
    assert orders.quote_cancellation(order.id).confirmed
    with pytest.raises(OutcomeUnknown, match="cancelled since"):
        orders.find(offer, "tag-1")


def test_only_an_available_action_is_asked_for(duffel):
    offer = search(fare="Light")
    order = book(offer)
    with pytest.raises(OrderRefused, match="can't be changed"):
        orders.quote_change(order.id, offer, [OUT, LATER])
    duffel.orders[order.id]["available_actions"] = []
    with pytest.raises(OrderRefused, match="can't be cancelled"):
        orders.quote_cancellation(order.id)
    assert duffel.posts("/air/order_*") == 0


@pytest.mark.parametrize("difference", [25, -60, -400])
def test_a_change_keeps_the_other_journey_and_pays_only_what_is_due(duffel, difference):
    offer, duffel.fare_difference = search(), Decimal(difference)
    duffel.set_price(offer.reference, "900.00")
    offer = orders.reprice(offer).offer
    order, duffel.balance = book(offer), Decimal(1000)
    duffel.edit = lambda offers: offers.__setitem__(slice(1, None), [])
    quote = orders.quote_change(order.id, offer, [OUT, LATER])
    assert (quote.amount, quote.offer.price) == (gbp(difference + 60), gbp(960 + difference))
    assert "change fee of £60" in quote.remarks[0]
    assert (quote.offer.journeys[0], quote.offer.journeys[1].departs.date()) == (offer.journeys[0], LATER)
    assert orders.change(quote).confirmed
    assert duffel.balance == 1000 - max(difference + 60, 0)


def test_a_ticket_is_changed_twice_and_stays_nonstop(duffel):
    ticket = search()
    order = book(ticket)
    for days in ([OUT + timedelta(1), BACK], [OUT, LATER]):
        quote = orders.quote_change(order.id, ticket, days)
        orders.change(quote)
        ticket = quote.offer
        assert ([way.departs.date() for way in ticket.journeys], ticket.stops) == (days, 0)
        held = sorted(way["segments"][0]["departing_at"] for way in duffel.orders[order.id]["slices"])
        assert held == [f"{way.departs:%Y-%m-%dT%H:%M:%S}" for way in ticket.journeys]


def test_changes_that_cannot_be_made(duffel):
    offer = search()
    order = book(offer)
    for days, said in (([OUT, BACK], "already"), ([LATER, BACK], "before the flight out")):
        with pytest.raises(OrderRefused, match=said):
            orders.quote_change(order.id, offer, days)
    quote = orders.quote_change(order.id, offer, [OUT, LATER])
    duffel.changes[quote.id]["change_total_amount"] = "999.00"
    with pytest.raises(OfferGone, match="changed the price"):
        orders.change(quote)
    assert duffel.posts(CHANGE) == 0
    duffel.lifetime = timedelta(0)
    with pytest.raises(OfferGone, match="lapsed"):
        orders.change(orders.quote_change(order.id, offer, [OUT, LATER]))
    with pytest.raises(OfferGone, match="lapsed"):
        orders.cancel(orders.quote_cancellation(order.id).id)
    duffel.nothing = True
    with pytest.raises(OrderRefused, match="no flights"):
        orders.quote_change(order.id, offer, [OUT, LATER])


def test_a_change_whose_answer_is_lost_is_paid_for_once(duffel):
    offer = search()
    quote = orders.quote_change(book(offer).id, offer, [OUT, LATER])
    duffel.next_write(DROP, acted=True)
    with pytest.raises(OutcomeUnknown):
        orders.change(quote)
    assert orders.read_change(quote.id).confirmed
    assert orders.change(quote).confirmed
    assert duffel.posts(CHANGE) == 1
