import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, timedelta

import pytest
from django.db import IntegrityError, connection
from django.urls import reverse
from django.utils import timezone

from providers import atlas, gateway
from providers.models import Search
from providers.offers import Receipt
from providers.queries import Amenity, ExperienceQuery, FlightLeg, FlightQuery, GroundQuery, Party, StayQuery
from providers.results import Status
from providers.sources.base import SourceError
from providers.sources.registry import sources_for, using
from providers.sources.sample import SampleStays

pytestmark = pytest.mark.django_db

DAY = date(2027, 5, 10)
BARCELONA, MADRID = atlas.find("Barcelona").place, atlas.find("Madrid").place
PARTY = Party(2, (7, None))
STAYS = StayQuery(place=BARCELONA, check_in=DAY, check_out=DAY + timedelta(7), party=PARTY, currency="JPY")
EVERY_KIND = [
    STAYS,
    FlightQuery(legs=(FlightLeg(("SFO",), ("BCN",), DAY),), party=PARTY, currency="USD"),
    GroundQuery(origin=BARCELONA, destination=MADRID, day=DAY, party=PARTY, currency="EUR"),
    ExperienceQuery(place=BARCELONA),
]


class Canned:
    name = "canned"
    synthetic = False

    def __init__(self, *answers):
        self.answers = list(answers)

    def search(self, query):
        answer = self.answers.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return answer


def stay(**changes):
    return replace(SampleStays().search(STAYS)[0], **{"receipt": Receipt(source="canned"), **changes})


@pytest.mark.parametrize("query", EVERY_KIND, ids=lambda query: query.kind)
def test_offers_come_back_from_the_database_as_the_source_gave_them(query):
    result = gateway.search(query)

    given = sources_for(query)[0].search(query)
    stamped = [replace(one, receipt=replace(one.receipt, fetched_at=result.fetched_at)) for one in given]
    assert (result.status, result.query, list(result.offers)) == (Status.FOUND, query, stamped)
    assert gateway.load(Search.objects.get(pk=result.search_id)) == result


def test_stored_times_keep_their_local_offsets():
    journey = gateway.search(EVERY_KIND[1]).offers[0].journeys[0]
    assert (f"{journey.departs:%z}", f"{journey.arrives:%z}") == ("-0700", "+0200")


def test_an_equal_search_is_reused_with_one_query(django_assert_num_queries):
    first = gateway.search(STAYS)
    with django_assert_num_queries(1):
        second = gateway.search(STAYS)
    assert not first.cached
    assert second == replace(first, cached=True)


def test_case_spacing_and_order_do_not_make_a_new_search():
    gateway.search(replace(STAYS, name="Hotel Arts", amenities=(Amenity.POOL, Amenity.GYM)))
    assert gateway.search(replace(STAYS, name=" hotel\0 ARTS", amenities=(Amenity.GYM, Amenity.POOL))).cached


def test_another_query_or_source_makes_a_new_search():
    gateway.search(STAYS)
    assert not gateway.search(replace(STAYS, rooms=2)).cached
    with using("stays", Canned([])):
        assert gateway.search(STAYS).source == "canned"
    assert gateway.search(STAYS).source == "sample"


@pytest.mark.parametrize(("minutes", "reused"), [(359, True), (361, False)])
def test_a_search_is_fresh_for_six_hours_and_is_kept_after(monkeypatch, minutes, reused):
    first = gateway.search(STAYS)
    monkeypatch.setattr(timezone, "now", lambda: first.fetched_at + timedelta(minutes=minutes))
    assert gateway.search(STAYS).cached is reused
    assert gateway.load(Search.objects.get(pk=first.search_id)) == first


def test_an_expired_offer_is_searched_again():
    expired = stay(receipt=Receipt(source="canned", expires_at=timezone.now()))
    with using("stays", Canned([expired], [])):
        gateway.search(STAYS)
        assert gateway.search(STAYS).status is Status.EMPTY


def test_a_sources_own_time_of_fetching_is_kept():
    yesterday = timezone.now() - timedelta(days=1)
    with using("stays", Canned([stay(receipt=Receipt(source="canned", fetched_at=yesterday))])):
        assert gateway.search(STAYS).offers[0].receipt.fetched_at == yesterday


def test_an_empty_sample_result_is_labelled_and_reused():
    query = replace(STAYS, name="Hotel Arts")
    result = gateway.search(query)
    assert (result.status, result.synthetic, result.problem) == (Status.EMPTY, True, "")
    assert gateway.search(query).cached


def test_a_failure_is_stored_but_is_neither_empty_nor_reused():
    with using("stays", Canned(SourceError("The hotel service is down."), [stay()])):
        failed, retried = gateway.search(STAYS), gateway.search(STAYS)
    assert (failed.status, failed.problem) == (Status.FAILED, "The hotel service is down.")
    assert (retried.status, retried.synthetic) == (Status.FOUND, False)
    assert Search.objects.count() == 2


def test_a_crash_is_logged_and_its_text_is_not_shown(caplog):
    with using("stays", Canned(KeyError("inner detail"))):
        result = gateway.search(STAYS)
    assert result.status is Status.FAILED
    assert "inner detail" not in result.problem
    assert "KeyError" in caplog.text


def test_a_malformed_offer_is_a_failure():
    with using("stays", Canned([stay(stars="many")])):
        assert gateway.search(STAYS).status is Status.FAILED


def test_a_stored_search_cannot_be_saved_again():
    row = Search.objects.get(pk=gateway.search(STAYS).search_id)
    with pytest.raises(TypeError, match="can't be changed"):
        row.save()


def test_the_database_refuses_a_fresh_failure():
    gateway.search(STAYS)
    with pytest.raises(IntegrityError):
        Search.objects.update(status=Status.FAILED)


@pytest.mark.django_db(transaction=True)
def test_sources_run_side_by_side_and_outside_transactions():
    everyone = threading.Barrier(4, timeout=10)

    class Meeting(Canned):
        def search(self, query):
            everyone.wait()
            assert not connection.in_atomic_block
            return [stay(rooms=query.rooms)]

    def search(rooms):
        try:
            return gateway.search(replace(STAYS, rooms=rooms))
        finally:
            connection.close()

    with using("stays", Meeting()), ThreadPoolExecutor(4) as pool:
        results = list(pool.map(search, [1, 2, 3, 4]))
    assert [offer.rooms for result in results for offer in result.offers] == [1, 2, 3, 4]


@pytest.fixture
def staff(client, django_user_model):
    client.force_login(django_user_model.objects.create_superuser("admin@example.com", "harbour-at-dawn"))
    return client


@pytest.mark.parametrize("query", EVERY_KIND, ids=lambda query: query.kind)
def test_the_admin_shows_a_search_and_its_offers(staff, query):
    result = gateway.search(query)
    listing = staff.get(reverse("admin:providers_search_changelist"), {"kind": query.kind})
    page = staff.get(reverse("admin:providers_search_change", args=[result.search_id]))
    assert "Barcelona" in listing.text or "SFO to BCN" in listing.text
    assert result.offers
    assert all(offer.id in page.text for offer in result.offers)


def test_the_admin_only_reads_and_shows_markup_as_text(staff):
    with using("stays", Canned([stay(name="<b>Inn</b>")])):
        pk = gateway.search(replace(STAYS, name="<b>Inn</b>")).search_id
    assert "<b>Inn" not in staff.get(reverse("admin:providers_search_change", args=[pk])).text
    for action in ("change", "delete"):
        assert staff.post(reverse(f"admin:providers_search_{action}", args=[pk])).status_code == 403
