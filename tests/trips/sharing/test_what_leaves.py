"""What a public link and an export give away."""

from dataclasses import replace
from datetime import UTC, datetime, time

from django.urls import reverse

from agent import turns
from providers.geo import Position
from providers.offers import GOOGLE_PLACES, Experience, Receipt
from tests.page_kit import START, joined, planned
from tests.trips.sharing.conftest import browser_of, press
from trips import changes, notices
from trips.accounts.tokens import READS_PER_MINUTE
from trips.bookings.models import Booking
from trips.planning.plan import Change, Item, Kind, Memo, Plan, Specialist
from trips.sharing import links
from trips.sharing.itinerary import itinerary_of

NOON = datetime.combine(START, time(12), UTC)
A_HOME = Position(41.40404, 2.17171)


def test_the_public_page_has_the_days_and_nothing_personal(user, client, django_assert_num_queries):
    access = planned(user, origin="Manchester", requirements={"diets": ["vegan"], "step_free": True})

    def personal(plan):
        items = [replace(item, title="SECRET", note="SECRET", reference="SECRET") for item in plan.items]
        items += [Item(id=kind, kind=kind, title="SECRET", start=NOON, position=A_HOME) for kind in Kind]
        memo = Memo(id="m", by=Specialist.SCOUT, topic="SECRET", text="SECRET", found_at=NOON)
        return Change(
            replace(plan, title="SECRET", notes="SECRET", memos=(memo,), items=tuple(items)), "Mine"
        )

    plan = changes.apply(access, personal).plan
    url = links.turn_on(access).get_absolute_url()
    with django_assert_num_queries(1):
        page = client.get(url)

    sight = next(item for item in plan.of_kind(Kind.VISIT) if item.offer and item.position)
    for shown in ("to Barcelona", "Check in at", "Private plans", str(round(sight.position.lat, 5))):
        assert shown in page.text
    for hidden in ("SECRET", "Manchester", "MAN", "vegan", "step-free", "41.40404", "traveller@", "$"):
        assert hidden not in page.text
    assert access.trip.pk not in page.text
    assert (page["X-Robots-Tag"], page["Referrer-Policy"]) == ("noindex, nofollow", "strict-origin")
    assert not page.cookies


def test_googles_places_are_credited_and_never_pinned():
    receipt = Receipt(source=GOOGLE_PLACES)
    facts = {"place_id": "b", "category": "museum", "minutes": 60, "price": None, "description": "A summary"}
    offer = Experience(id="g", receipt=receipt, name="Museu", position=A_HOME, **facts)
    item = Item(id="g", kind=Kind.VISIT, title="Museu", start=NOON, position=A_HOME, offer=offer)
    [line] = itinerary_of(Plan(items=(item,))).days[0].lines
    assert (line.title, line.from_google, line.position, line.about) == ("Museu", True, None, "")


def test_a_link_is_limited_and_ends_for_good(owner, client):
    url = links.turn_on(owner).get_absolute_url()
    assert "No days are planned yet" in client.get(url).text
    press(owner, "close_link")
    assert url not in press(owner, "open_link")
    statuses = [client.get(url).status_code for _ in range(READS_PER_MINUTE)]
    assert statuses == [404] * (READS_PER_MINUTE - 1) + [429]


def test_a_viewer_exports_the_plan_and_nothing_of_anyones_account(owner, friend, mailoutbox, settings):
    settings.REDIS_URL = ""  # so that the email is sent at once, not by a worker
    item = Item(id="tour", kind=Kind.VISIT, title="Harbour tour", start=NOON)
    changes.apply(owner, lambda plan: Change(plan.with_items(item), "Added"))
    turns.start(owner, "SECRET words")
    notices.post(owner.trip.pk, "SECRET answer", to=owner.user)
    Booking.objects.create(trip=owner.trip, traveller=owner.user, order_id="SECRET", document=[])
    joined(owner, friend, "viewer")
    client, trip = browser_of(friend), owner.trip.pk
    urls = [reverse("trips:export", args=[trip, extension]) for extension in ("md", "ics", "csv")]
    urls += [reverse("trips:trip_file", args=[trip]), reverse("offline_trip", args=[trip])]
    urls += [owner.trip.feeds.create(user=friend).get_absolute_url()]
    client.post(reverse("trips:email_trip", args=[trip]), {"address": friend.email})

    for text in (*(client.get(url).text for url in urls), mailoutbox[0].body):
        assert "Harbour tour" in text
        assert [word for word in ("SECRET", owner.user.email, owner.user.name) if word in text] == []
