from datetime import time, timedelta

from tests.page_kit import START, Page, planned
from trips import listings
from trips.planning.budget import budget_of
from trips.planning.plan import Kind


def test_selecting_takes_the_stored_price_once_and_can_be_undone(page):
    before = page.plan
    (stays,) = listings.current(page.trip, ["stays"])
    other = next(option.offer for option in stays.candidates if not option.selected)

    assert ">Undo</button>" in page.post("select", id=other.id, price="1")
    assert ">Undo</button>" not in page.post("select", id=other.id)
    assert [stay.price for stay in page.plan.of_kind(Kind.STAY)] == [other.price]

    page.post("remove", id=other.id)
    assert "stays" not in [line.category for line in budget_of(page.plan).lines]
    assert "has changed since" in page.post("undo", number=2, seen=2)
    page.post("undo", number=2)
    assert page.plan == before


def test_every_sight_that_the_tab_shows_can_be_added(page):
    (short,) = listings.current(page.trip, ["experiences"])
    listed = {option.offer.id for option in short.candidates}
    extra = next(offer for offer in short.result.offers if offer.id not in listed)
    assert extra.name in page.tab("things") + page.get("more", short.listing_id, tab="")
    page.post("select", id=extra.id)
    assert page.plan.item(extra.id).title == extra.name


def test_a_visit_is_moved_repaired_and_shelved(page):
    visit = next(v for v in page.plan.of_kind(Kind.VISIT) if v.opening_hours not in (None, "24/7"))
    page.post("move", id=visit.id, day=START + timedelta(days=1), time="03:00")
    assert page.plan.item(visit.id).starts_at.time() == time(3)
    assert "finding-error" in page.tab("days")

    page.post("pin", id=visit.id, pinned="false")
    assert f"Find another time for {visit.title}" in page.tab("checks")
    page.post("repair", remedy="move", id=visit.id)
    assert "finding-error" not in page.tab("days")

    page.post("shelve", id=visit.id)
    assert visit.id in [idea.id for idea in page.plan.ideas]
    page.post("replan", day=START + timedelta(days=1))
    assert page.saved


def test_an_unknown_place_is_added_as_unverified(page):
    assert "Unverified" in page.post("add_activity", title="Aunt Zelda's loft")
    assert "Aunt Zelda's loft" in page.tab("days") + page.tab("things")


def test_a_train_takes_a_departure_time_and_keeps_its_fare(client, user):
    page = Page(client, planned(user, "Prague", origin="Berlin"))
    train = page.plan.of_kind(Kind.GROUND)[0]
    assert "No departure time yet" in page.tab("days")
    page.post("set_departure", id=train.id, departs="09:16")
    timed = page.plan.of_kind(Kind.GROUND)[0]
    assert (timed.starts_at.time(), timed.price) == (time(9, 16), train.price)
    page.post("search", kind="ground", number=1)
    assert "Berlin to Prague over land" in page.tab("travel")


def test_what_is_arranged_is_entered_and_never_searched(client, user):
    page = Page(client, planned(user, transport="arranged", lodging="arranged"))
    assert "Add your flight" in page.tab("days")
    for kind in ("flights", "stays"):
        page.post("search", kind=kind, number=1)
        assert not page.saved
    flight = {"mode": "flight", "origin": "LGW", "destination": "BCN", "day": START}
    page.post("add_journey", **flight, departs="08:00", arrives="11:10")
    page.post("add_stay", title="Casa Pilar", check_in=START, check_out=page.plan.stops[0].depart)
    assert "Fly LGW to BCN" in page.tab("days")
    assert "Casa Pilar" in page.tab("stays")


def test_a_concession_shows_with_no_turn_and_applies(client, user):
    page = Page(client, planned(user, budget={"amount": 100}))
    preview = page.trip.previews.first()
    assert preview.label in page.tab("checks")
    page.post("apply_preview", id=preview.pk)
    assert not budget_of(page.plan).is_over
    assert "Applied" in page.get("preview", preview.pk)
    assert preview.label not in page.tab("checks")


def test_renaming_archiving_and_deleting(page):
    assert "needs 1 to 120" in page.post("rename", title=" ")
    page.post("rename", title="東京の旅")
    page.post("set_status", status="archived")
    assert "東京の旅" not in page.client.get("/").text
    assert "東京の旅" in page.client.get("/?status=archived").text
    assert "Deleted “東京の旅”" in page.client.post(page.url("delete"), follow=True).text
    assert not page.access.user.trips.exists()


def test_a_trip_with_no_list_of_sights_offers_to_find_them(page):
    page.trip.listings.all().delete()
    assert "Find sights in Barcelona" in page.tab("things")

    page.post("search", kind="experiences", number=1)

    assert "Things to do in Barcelona" in page.tab("things")
