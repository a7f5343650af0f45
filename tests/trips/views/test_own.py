from datetime import time, timedelta

import pytest
from django.utils import timezone

from agent.tools import views
from providers.geo import Position
from providers.money import Money
from providers.queries import Mode
from tests.page_kit import MARKUP, START, Page, as_submitted, planned
from trips import changes, drafting
from trips.planning import arrangements
from trips.planning.budget import budget_of
from trips.planning.draft import draft
from trips.planning.plan import Kind
from trips.planning.updates import BriefUpdate
from trips.searches import Searches
from trips.views.own import form_for


def day(offset):
    return START + timedelta(days=offset)


RETURN = {
    "mode": "flight",
    "origin": "LGW",
    "destination": "BCN",
    "service": "VY 7831",
    "reference": "K7Q2ZP",
}
RETURN |= {"day": START, "departs": "08:00", "arrives": "11:10", "price": "1.150,32", "currency": "EUR"}
RETURN |= {"back_day": day(4), "back_departs": "18:00", "back_arrives": "19:20"}
STAY = {"title": "Casa Pilar", "check_in": START, "check_out": day(2), "price": "300", "reference": "88.12"}


@pytest.fixture
def page(client, user):
    return Page(client, planned(user, nights=4))


def save(page, name, **data):
    told = page.post(name, **data)
    assert page.saved, told
    return told


def resave(page, item, **changed):
    form = form_for(item)(page.plan, old=page.plan.ticket_of(item))
    return save(page, form.action, **as_submitted(form) | {"id": item.id} | changed)


def afresh(page):
    return draft(page.plan, Searches(page.trip), timezone.now(), afresh=True).plan


def test_a_return_ticket_has_one_fare_and_comes_and_goes_whole(page):
    save(page, "add_journey", **RETURN)
    out, back = page.plan.of_kind(Kind.FLIGHT)
    assert (out.price, back.price) == (Money.of("1150.32", "EUR"), Money.of(0, "EUR"))
    assert (back.title, out.booked, out.receipt.estimated) == ("BCN to LGW", False, False)
    assert all(
        text in page.tab("days") for text in ("K7Q2ZP", "VY 7831", "Entered by you", "In the same fare")
    )
    assert afresh(page).of_kind(Kind.FLIGHT) == (out, back)
    assert "K7Q2ZP" not in str([views.state(page.plan, timezone.now()), views.trip(page.plan)])

    resave(page, back, back_departs="20:00", back_arrives="21:20")
    assert [(f.starts_at.hour, f.price) for f in page.plan.of_kind(Kind.FLIGHT)] == [
        (8, out.price),
        (20, back.price),
    ]
    save(page, "remove", id=back.id)
    assert not page.plan.of_kind(Kind.FLIGHT)


def test_new_times_from_the_chat_keep_the_ticket(page):
    save(page, "add_journey", **RETURN)
    later = arrangements.own_transport(Mode.FLIGHT, "LGW", "BCN", START, time(9), time(12, 10), None)
    out, back = arrangements.add_transport(
        page.plan, later, Searches(page.trip), timezone.now()
    ).plan.of_kind(Kind.FLIGHT)
    assert (out.starts_at.hour, out.reference, out.price.amount > 0, back.ticket) == (
        9,
        "K7Q2ZP",
        True,
        out.ticket,
    )


@pytest.mark.parametrize(
    ("home", "town", "ends", "times", "days_later"),
    [
        ("London", "Barcelona", ("LGW", "BCN"), ("23:30", "02:40"), 1),
        ("Tokyo", "Los Angeles", ("HND", "LAX"), ("00:05", "18:10"), -1),
        ("Los Angeles", "Sydney", ("LAX", "SYD"), ("23:30", "07:30"), 2),
    ],
)
def test_a_flight_saved_unchanged_three_times_changes_nothing(
    client, user, home, town, ends, times, days_later
):
    page = Page(client, planned(user, town, origin=home, nights=5, transport="arranged"))
    flight = dict(zip(("origin", "destination", "departs", "arrives"), (*ends, *times), strict=True))
    save(page, "add_journey", mode="flight", day=START, price="99.90", **flight)
    (saved,), revision = page.plan.of_kind(Kind.FLIGHT), page.trip.revision
    assert (saved.first_day, saved.last_day) == (START, day(days_later))
    for _ in range(3):
        assert "Nothing has changed" in resave(page, saved)
    assert page.trip.revision == revision


def test_a_train_keeps_the_estimated_fare_until_one_is_given(client, user):
    page = Page(client, planned(user, "Prague", origin="Berlin"))
    estimate = page.plan.of_kind(Kind.GROUND)[0]
    train = {"mode": estimate.mode, "origin": "berlin", "destination": "Prague", "day": START}
    save(page, "add_journey", **train, departs="09:16", arrives="13:24", service="EC 173")
    own = page.plan.of_kind(Kind.GROUND)[0]
    assert (own.service, own.price, own.receipt.estimated) == ("EC 173", estimate.price, True)
    assert "Nothing has changed" in resave(page, own)
    resave(page, own, price="59,80", currency="EUR")
    own = page.plan.item(own.id)
    assert (own.price, own.receipt.estimated) == (Money.of("59.80", "EUR"), False)


def test_a_one_way_flight_cannot_take_away_half_of_a_return_ticket(page):
    save(page, "add_journey", **RETURN)
    assert "BCN to LGW" in page.post("add_journey", mode="flight", origin="LHR", destination="BCN", day=START)
    assert not page.saved
    assert "It replaces your LGW to BCN" in save(page, "add_journey", **RETURN | {"origin": "LHR"})


def test_a_train_a_day_earlier_moves_a_night_to_the_next_stop(client, user):
    page = Page(client, planned(user, "Rome", "Florence", nights=6, keep_order=True))
    earlier = page.plan.stops[0].depart - timedelta(days=1)
    train = {"mode": "train", "origin": "Roma", "destination": "Firenze", "departs": "10:10", "price": "80"}
    assert "doesn't fit" in page.post("add_journey", **train, day=day(20))
    save(page, "add_journey", **train, day=earlier)
    save(page, "add_journey", mode="flight", origin="LHR", destination="FCO", day=START)
    nights = [(START, earlier), (earlier, day(6))]
    assert [(stop.arrive, stop.depart) for stop in page.plan.stops] == nights
    assert [(stay.first_day, stay.last_day) for stay in page.plan.of_kind(Kind.STAY)] == nights


def test_a_stay_for_part_of_a_stop_leaves_the_rest_to_be_found(page):
    save(page, "add_stay", **STAY | {"title": MARKUP}, location="https://maps.apple.com/?ll=41.3851,2.1734")
    own, rest = page.plan.of_kind(Kind.STAY)
    assert (own.last_day, rest.first_day, rest.last_day, rest.is_sample) == (day(2), day(2), day(4), True)
    assert own.position == Position(41.3851, 2.1734)
    assert "<img src=x" not in page.client.get(page.url("sheet", "edit"), {"id": own.id}).text
    assert "Nothing has changed" in resave(page, own)
    resave(page, own, check_out=day(4))
    assert [(stay.id, stay.reference) for stay in page.plan.of_kind(Kind.STAY)] == [(own.id, "88.12")]


def test_a_ticket_takes_the_place_of_the_planned_visit_and_holds_its_time(page):
    (planned_visit,) = (item for item in page.plan.items if "Sagrada" in item.title)
    ticket = {"title": "Sagrada Familia guided tour", "day": day(2), "starts": "10:15", "ends": "12:00"}
    assert "takes the place of" in save(page, "add_reservation", **ticket, price="9000", currency="JPY")
    (own,) = (item for item in afresh(page).items if "Sagrada" in item.title)
    assert (own.starts_at.time(), own.ends_at.time(), own.position) == (
        time(10, 15),
        time(12),
        planned_visit.position,
    )
    assert (own.price, budget_of(page.plan).unconverted) == (Money.of(9000, "JPY"), ())
    others = [item for item in page.plan.items if item.starts_at and item.ends_at and item.id != own.id]
    assert not any(item.starts_at < own.ends_at and own.starts_at < item.ends_at for item in others)
    assert "Nothing has changed" in resave(page, own)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("add_journey", RETURN | {"back_day": day(-1)}, "return before the departure"),
        ("add_journey", RETURN | {"back_day": ""}, "day of the way back"),
        ("add_journey", RETURN | {"destination": "LGW"}, "same place"),
        ("add_journey", RETURN | {"day": "9999-12-31"}, "too far"),
        ("add_journey", RETURN | {"price": "£40"}, "Choose its currency"),
        ("add_stay", STAY | {"check_out": START}, "after check-in"),
        ("add_stay", STAY | {"check_out": day(367)}, "don't match the trip"),
        ("add_stay", STAY | {"location": "2.1734, 41.3851"}, "km from Barcelona"),
        ("add_stay", STAY | {"location": "https://maps.app.goo.gl/abc"}, "short link"),
        ("add_stay", STAY | {"price": "-3"}, "not an amount"),
        ("add_reservation", {"title": "Opera", "day": day(30)}, "isn't a day at any stop"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(page, name, data, message):
    assert message in page.post(name, **data)
    assert page.trip.revision == 1


def test_real_prices_end_the_sample_notice_but_not_the_samples(page):
    before = page.plan
    back, stay = before.of_kind(Kind.FLIGHT)[1], before.of_kind(Kind.STAY)[0]
    assert "Enter the real price" in page.tab("stays")
    save(page, "set_price", id=back.id, price="2,000", per_person="on")
    assert budget_of(page.plan).synthetic
    assert "still a sample" in save(page, "set_price", id=stay.id, price="5000", currency="EUR")
    assert not budget_of(page.plan).synthetic
    assert [flight.price.amount for flight in page.plan.of_kind(Kind.FLIGHT)] == [4000, 0]
    assert all(text in page.tab("days") for text in ("Sample flight", "Sample stay", "Price entered by you"))
    assert "made up" in page.tab("checks")
    kinds = Kind.FLIGHT, Kind.STAY
    assert afresh(page).of_kind(*kinds) == page.plan.of_kind(*kinds)

    assert "Go back to the sample price" in page.get("sheet", "set_price", id=back.id)
    for item in (back, stay):
        save(page, "forget_price", id=item.id)
    assert page.plan.of_kind(*kinds) == before.of_kind(*kinds)


def test_a_price_for_two_is_not_kept_for_four(page):
    save(page, "set_price", id=page.plan.of_kind(Kind.STAY)[0].id, price="500")
    four = BriefUpdate(adults=4)
    changes.apply(page.access, lambda plan: drafting.redraft(plan, four, Searches(page.trip), timezone.now()))
    (stay,) = page.plan.of_kind(Kind.STAY)
    assert (stay.offer.party.size, stay.has_own_price) == (4, False)


def test_a_sample_with_a_real_price_is_still_called_a_sample(client, page):
    for item in page.plan.items:
        if item.is_sample and not item.journey:
            save(page, "set_price", id=item.id, price="410")
    assert not budget_of(page.plan).synthetic
    url = page.trip.get_absolute_url()
    assert "Flights and stays are made up" in client.get(url).text
    costs = client.get(f"{url}export/trip.csv").text
    assert 'quoted,no,,Entered by you,"A sample, with a real price.' in costs
