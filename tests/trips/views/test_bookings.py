"""The proposal card, the Bookings tab and their buttons."""

import json
import re
from dataclasses import replace
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from providers.money import Money
from providers.offers import Receipt
from tests.page_kit import MARKUP, START
from trips import changes
from trips.access import Access, Role
from trips.bookings.models import Booking, Proposal
from trips.exports.saved import Exports
from trips.exports.text import text_of
from trips.passengers.models import Passenger
from trips.planning.plan import Change, Kind
from trips.views import cards
from trips.views.panels import TABS
from trips.views.reading import Reading

WRITES = ("book", "change", "cancel", "decline", "add_passenger", "fetch_terms", "approve")
PASSENGER = {
    "title": "ms",
    "given_name": "Placeholder",
    "family_name": "Example",
    "gender": "f",
    "born_on": "1990-04-23",
    "email": "placeholder@example.com",
    "phone": "+44 20 7946 0958",
}


def url(page, name, *arguments):
    return reverse(f"bookings:{name}", args=[page.access.trip.pk, *arguments])


def post(page, name, /, **data):
    response = page.client.post(url(page, name), data)
    assert response.status_code == 200
    return unescape(response.text)


def stage(page, name, /, **data):
    response = page.client.post(url(page, name), data)
    return Proposal.objects.get(pk=json.loads(response["HX-Trigger"])["staged"]["id"])


def card(page, proposal):
    return unescape(page.client.get(url(page, "proposal", proposal.pk)).text)


def first(page, kind):
    return page.plan.of_kind(kind)[0]


def propose(page, kind):
    return stage(page, "book", id=first(page, kind).id)


def book(page, kind, **data):
    post(page, "approve", id=propose(page, kind).pk, **data)
    return Booking.objects.get(kind=kind)


def reoffer(page, kind, **terms):
    """Change the offer that the plan holds, behind its seller's back."""
    items = [
        replace(
            item,
            offer=replace(item.offer, **terms),
            **{name: terms[name] for name in ("receipt", "price") if name in terms},
        )
        for item in page.plan.of_kind(kind)
    ]
    changes.apply(page.access.refreshed(), lambda plan: Change(plan.with_items(*items), "Other terms"))


def test_only_the_travellers_own_post_commits(page, stranger):
    proposal, outsider, forger = propose(page, Kind.STAY), Client(), Client(enforce_csrf_checks=True)
    outsider.force_login(stranger)
    forger.force_login(page.access.user)
    for name in WRITES:
        address, data = url(page, name), {"id": proposal.pk}
        answers = [each.post(address, data).status_code for each in (outsider, Client(), forger)]
        assert [*answers, page.client.get(address, data).status_code] == [404, 302, 403, 405], name
    for address in (url(page, "proposal", proposal.pk), url(page, "passenger_sheet")):
        assert [each.get(address).status_code for each in (page.client, outsider)] == [200, 404]
    Proposal.objects.update(traveller=stranger)
    for name in ("approve", "decline", "fetch_terms"):
        assert page.client.post(url(page, name), {"id": proposal.pk}).status_code == 403
    assert (Proposal.objects.get().status, Booking.objects.count()) == ("open", 0)


def test_nonsense_stages_and_books_nothing(page):
    for junk in ("", "\x00", "9" * 300, MARKUP):
        for name in WRITES:
            response = page.client.post(url(page, name), {"id": junk, "start": junk, "title": junk})
            assert response.status_code == 404 or "snack-error" in response.text, name
            assert "<img src=x" not in response.text
    assert not Proposal.objects.exists()
    proposal = propose(page, Kind.FLIGHT)
    assert "no longer saved" in post(page, "approve", id=proposal.pk, passenger="\x00")
    assert not Booking.objects.exists()


def test_others_see_no_buttons_names_or_references(page, stranger):
    def seen_by(user, role):
        return cards.KINDS["proposal"].draw(Reading(Access(page.trip, user, role)), proposal.pk)

    proposal = propose(page, Kind.FLIGHT)
    post(page, "add_passenger", **PASSENGER)
    assert "Placeholder Example" in card(page, proposal)
    assert " id=" not in card(page, proposal)
    for html in (seen_by(stranger, Role.EDITOR), seen_by(page.access.user, Role.VIEWER)):
        assert "Nothing is reserved" in html
        assert not re.search("<button|<form|Placeholder", html)

    told = post(page, "approve", id=proposal.pk, passenger=Passenger.objects.get().pk)
    assert "(a practice booking)" in told
    assert 'class="snack-action"' not in told  # Undo
    secrets = ("Placeholder Example", Booking.objects.get().reference)
    others = seen_by(stranger, Role.OWNER) + TABS["bookings"].draw(
        Reading(Access(page.trip, stranger, Role.EDITOR))
    )
    assert all(each in card(page, proposal) and each in page.tab("bookings") for each in secrets)
    assert not any(each in others for each in secrets)
    assert secrets[0] not in page.client.get(reverse("offline_trip", args=[page.trip.pk])).text


def test_a_new_price_takes_the_old_cards_place(page):
    price = first(page, Kind.STAY).price
    reoffer(page, Kind.STAY, price=price - Money.of(10, price.currency))
    old = propose(page, Kind.STAY)
    assert "nothing was done" in post(page, "approve", id=old.pk)
    html = card(page, old)
    assert f"The price changed from {old.money} to {price}" in html
    assert f'value="{old.replacement.pk}"' in html
    assert page.tab("bookings").count("data-proposal") == 1


def test_every_ending_is_told_and_has_a_way_on(page, settings):
    proposal = propose(page, Kind.STAY)
    assert "to approve" in page.client.get(page.trip.get_absolute_url()).text
    settings.VOYAGER_SPENDING_CAP = Money.of(1, "USD")
    assert "no other staff" in card(page, proposal)
    assert 'data-key="approve"' not in card(page, proposal)

    Proposal.objects.update(status="confirming")
    assert "won't be sent twice" in card(page, proposal)
    assert "too late" in post(page, "decline", id=proposal.pk)
    refused = page.client.post(page.url("delete"), follow=True).text
    assert "still being confirmed" in refused
    assert "<span>Confirming</span>" in refused

    for fields, words in [
        ({"status": "failed", "outcome": "The seller said no."}, "The seller said no."),
        ({"status": "open", "outcome": "", "expires_at": timezone.now()}, "expired before"),
    ]:
        Proposal.objects.update(**fields)
        for html in (card(page, proposal), page.tab("bookings")):
            assert (words in html, "Ask again" in html, "<form" in html) == (True, True, False)
    post(page, "decline", id=propose(page, Kind.STAY).pk)
    assert "data-proposal" not in page.tab("bookings")


def test_booking_with_the_seller(page):
    reoffer(page, Kind.STAY, receipt=Receipt(source="serpapi"), link="https://example.com/stay")
    proposal = propose(page, Kind.STAY)
    assert 'href="https://example.com/stay"' in card(page, proposal)
    refusal = page.client.post(url(page, "approve"), {"id": proposal.pk, "price": "lots", "currency": "EUR"})
    assert refusal["HX-Retarget"] == "find .problems"
    assert "Booking reference: " in refusal.text
    assert "not an amount" in refusal.text
    booking = book(page, Kind.STAY, reference=MARKUP, price="1.234,50", currency="EUR")
    assert booking.money == Money.of("1234.50", "EUR")
    assert "<img src=x" not in page.client.get(page.url("panel", "bookings")).text
    assert "Practice" not in page.tab("stays")
    cancelling = stage(page, "cancel", id=booking.pk)
    assert "I cancelled this" in card(page, cancelling)
    post(page, "approve", id=cancelling.pk, price="1,000", currency="EUR")
    assert "Refund of €1,000" in page.tab("bookings")


def test_a_change_shows_both_dates_unless_the_fare_forbids_it(page):
    stay, later = book(page, Kind.STAY), START + timedelta(days=1)
    out = stay.items[0].last_day
    assert "dates that you have now" in post(page, "change", id=stay.pk, start=START, end=out)
    flight = book(page, Kind.FLIGHT)
    flight.document[0]["offer"]["changes"] = {"allowed": True}
    flight.save()
    html = card(page, stage(page, "change", id=flight.pk, start=later, end=flight.items[1].first_day))
    now, after = html.split("After the change")
    assert f"{START:%a} {START.day} " in now
    assert f"{later:%a} {later.day} " in after

    flight.document[0]["offer"]["changes"] = {"allowed": False}
    flight.save()
    assert "allows no changes" in post(page, "change", id=flight.pk, start=later, end=out)
    assert "allows no changes" in page.client.get(url(page, "change_sheet", flight.pk)).text


@pytest.mark.parametrize(("days", "words"), [(9, "until"), (1, "ends soon"), (-1, "ended")])
def test_the_free_cancellation_deadline_is_marked(page, days, words):
    reoffer(page, Kind.STAY, free_cancellation_until=timezone.now() + timedelta(days=days))
    assert f"<span>Free cancellation {words}" in page.tab("days")


def test_a_practice_booking_is_never_plainly_booked(page):
    book(page, Kind.FLIGHT)
    book(page, Kind.STAY)
    views = {name: page.tab(name) for name in ("days", "travel", "stays", "bookings")}
    views |= {name: page.get("export", name).replace("\r\n ", "") for name in ("ics", "csv", "md")}
    views["offline"] = page.client.get(reverse("offline_trip", args=[page.trip.pk])).text
    views["email"] = text_of(Exports(page.access.refreshed()).document)
    for name, text in views.items():
        assert "practice booking" in text.lower(), name
        assert not re.search(r"[>·:] ?[Bb]ooked\b|,yes,", text), name
    assert views["ics"].count("STATUS:TENTATIVE") == 3


def test_queries_do_not_grow_with_bookings(page):
    def count():
        with CaptureQueriesContext(connection) as queries:
            page.tab("bookings")
            page.tab("days")
        return len(queries)

    book(page, Kind.FLIGHT)
    with_one = count()
    book(page, Kind.STAY)
    assert count() == with_one
