"""Booking, changing and cancelling: samples for practice, and a flight from the stand-in Duffel."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.audit import audit
from tests.journeys.conftest import PHONE, sign_up
from tests.journeys.steps import plan, say, tab
from tests.page_kit import START
from tests.standins.duffel import TEST_TOKEN, DuffelStandIn

TRIP = f"3 nights in Barcelona from London on {START.day} {START:%B %Y} for one adult"


@pytest.fixture(scope="module")
def duffel():
    with DuffelStandIn(TEST_TOKEN) as standin:
        yield standin


def approve(card):
    card.get_by_role("button", name="Approve").click()


def test_samples_are_booked_changed_and_cancelled_for_practice(page):
    plan(page, TRIP)
    bookings, sheet = page.locator("#panel-bookings"), page.locator("#sheet")
    card, booked = bookings.locator("[data-proposal]"), bookings.locator("[data-booking]")

    stays = tab(page, "Stays")
    if not stays.locator(".deadline").count():  # the cheapest on these dates may be a rate that can't change
        stays.locator(".option", has_text="Free cancellation").first.get_by_role("button").click()
    expect(stays.locator(".deadline")).to_contain_text("Free cancellation until")

    tab(page, "Travel").get_by_role("button", name="Book").click()
    expect(card).to_be_focused()
    expect(card).to_contain_text("Nothing is reserved and nobody pays")
    expect(page.locator("#trip-head")).to_contain_text("1 to approve")
    card.get_by_role("button", name="Approve").dblclick()
    expect(booked).to_contain_text("PRACTICE-")

    in_chat = say(page, "Book the hotel").locator("[data-proposal]")
    expect(card).to_be_visible()
    audit(page)
    approve(in_chat)
    expect(in_chat).to_contain_text("Booked for practice")
    expect(booked).to_have_count(2)

    booked.last.get_by_role("button", name="Change dates").click()
    sheet.get_by_role("button", name="See the price").click()
    expect(sheet.get_by_role("alert")).to_contain_text("dates that you have now")
    leaving = date.fromisoformat(sheet.get_by_label("Check-out").input_value())
    sheet.get_by_label("Check-out").fill(str(leaving - timedelta(days=1)))
    sheet.get_by_role("button", name="See the price").click()
    expect(card.locator(".is-new")).to_contain_text("2 nights")
    page.set_viewport_size(PHONE)
    audit(page)
    approve(card)
    expect(booked.last).to_contain_text("2 nights")

    booked.first.get_by_role("button", name="Cancel").click()
    expect(card).to_contain_text("Refund")
    approve(card)
    expect(bookings.get_by_role("heading", name="Cancelled")).to_be_visible()
    expect(tab(page, "Stays").locator(".entry")).to_contain_text("Practice booking")


@only_if_thorough
def test_a_duffel_flight_is_ordered_at_the_price_that_was_approved(start_server, open_page, duffel):
    page = open_page(start_server(**duffel.environment))
    sign_up(page)
    plan(page, TRIP)
    card, sheet = page.locator("#panel-bookings [data-proposal]"), page.locator("#sheet")
    tab(page, "Travel").get_by_role("button", name="Book").click()
    approve(card)
    expect(card.get_by_role("alert")).to_contain_text("Choose who is flying")

    card.get_by_role("button", name="Add a passenger").click()
    sheet.get_by_label("Title").select_option("ms")
    sheet.get_by_label("Gender").select_option("f")
    typed = {"Given name": "Placeholder", "Family name": "Example", "Date of birth": "1990-04-23"}
    for label, value in (typed | {"Email": "placeholder@example.com", "Phone": "7946"}).items():
        sheet.get_by_label(label).fill(value)
    sheet.get_by_role("button", name="Save the passenger").click()
    expect(sheet.get_by_role("alert")).to_contain_text("country code")
    audit(page)
    sheet.get_by_label("Phone").fill("+44 20 7946 0958")
    sheet.get_by_role("button", name="Save the passenger").click()
    expect(card.get_by_label("Placeholder Example")).to_be_checked()

    for offer in (each for found in duffel.searches.values() for each in found if "slices" in each):
        duffel.set_price(offer["id"], Decimal(offer["total_amount"]) + 20)
    approve(card)
    expect(card).to_contain_text("The price changed from")
    assert duffel.order_posts == 0
    approve(card)
    booked = page.locator("[data-booking]")
    expect(booked).to_contain_text("Test order")
    (order,) = duffel.orders.values()
    expect(booked).to_contain_text(order["booking_reference"])
    expect(booked).to_contain_text(order["total_amount"].removesuffix(".00"))

    booked.get_by_role("button", name="Cancel").click()
    approve(card)  # once the card has fetched the airline's terms by itself
    expect(page.locator("[data-key=cancelled]")).to_contain_text("Refund unknown")
