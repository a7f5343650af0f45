import pytest

from tests.page_kit import START
from trips import changes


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
