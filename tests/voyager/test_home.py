import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agent.models import Turn
from agent.transcript import TURNS_A_PAGE
from tests.page_kit import START
from trips import changes
from trips.models import Trip


@pytest.fixture
def client(client, user):
    client.force_login(user)
    return client


@pytest.mark.parametrize(("message", "reason"), [("Rome " * 1000, "Shorten it"), ("  ", "Write a message")])
def test_a_refused_first_message_is_kept_and_leaves_no_trip(client, user, message, reason):
    html = client.post("/", {"message": message}).text
    assert reason in html
    assert f">{message}</textarea>" in html
    assert not user.trips.exists()


def test_the_form_can_leave_everything_open(client, user):
    response = client.post("/trips/new/", {"adults": 2, "interests": ["art"]}, follow=True)
    assert "Where would you like to go?" in response.text
    brief = user.trips.get().plan.brief
    assert (brief.party.adults, brief.interests, brief.assumptions) == (2, ("art",), {})


def test_a_form_with_a_problem_is_kept_and_leaves_no_trip(client, user):
    html = client.post("/trips/new/", {"place_0": "Xqzzyville", "start": START, "budget": "1.150,32"}).text
    assert "know a place called" in html
    assert 'value="1.150,32"' in html
    assert not user.trips.exists()


def test_trips_are_paged_and_private(client, user, stranger, django_assert_max_num_queries):
    for owner in [user] * 13 + [stranger]:
        changes.create(owner)
    with django_assert_max_num_queries(6):
        assert client.get("/").text.count('class="trip-card"') == 12
    assert client.get("/?page=2&status=nonsense").text.count('class="trip-card"') == 1


def test_many_trips_can_be_found_by_name(client, user, stranger):
    assert 'role="search"' not in client.get("/").text
    for owner, title in [(user, "Rome")] * 13 + [(user, "<b>Oslo and Bergen"), (stranger, "Oslo")]:
        Trip.objects.filter(pk=changes.create(owner).trip.pk).update(title=title)
    assert 'role="search"' in client.get("/").text
    found = client.get("/", {"q": "bergen  <b>OSLO\0"}).text
    assert (found.count('class="trip-card"'), "<b>" in found) == (1, False)
    assert 'href="?q=rome&amp;page=2#trips"' in client.get("/", {"q": "rome"}).text
    assert "No archived trip has “oslo”" in client.get("/", {"q": "oslo", "status": "archived"}).text


def test_a_long_conversation_takes_no_more_queries_than_a_short_one(client, user):
    trip = changes.create(user).trip

    def queries_after(messages):
        ended = {"status": "done", "finished_at": timezone.now()}
        for turn in Turn.objects.bulk_create(Turn(trip=trip, author=user, **ended) for _ in range(messages)):
            turn.tool_calls.create(name="undo", status="done")
        with CaptureQueriesContext(connection) as queries:
            assert client.get(trip.get_absolute_url()).text.count('id="turn-') <= TURNS_A_PAGE + 1
        return len(queries)

    assert queries_after(2) == queries_after(50)
