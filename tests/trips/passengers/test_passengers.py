from dataclasses import replace
from datetime import date
from io import StringIO

import pytest
from cryptography.fernet import Fernet
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from providers.orders import PassengerDetails, Passport
from trips.bookings.models import Proposal
from trips.passengers import roster, vault
from trips.passengers.forms import PassengerForm
from trips.passengers.models import Passenger
from trips.planning.plan import PlanError
from voyager import doctor

DETAILS = PassengerDetails(
    title="ms",
    gender="f",
    given_name="Zoë",
    family_name="Quillfeather",
    born_on=date(1990, 4, 23),
    email="placeholder@example.com",
    phone="+442079460958",
    passport=Passport(number="X1234567", country="GB", expires_on=date(2090, 1, 1)),
)
TYPED = PassengerForm.initial_from(DETAILS) | {
    "phone": "0044 (0)20 7946-0958",
    "passport_number": "x 1234567",
}


@pytest.fixture(autouse=True)
def own_keys(settings, tmp_path):
    settings.VOYAGER_DATA_DIR = tmp_path


def rotate():
    call_command("rotate_passenger_key", stdout=StringIO())


def test_what_is_typed_is_stored_unreadably_and_shown_to_its_owner_alone(client, user, stranger):
    client.force_login(user)
    assert client.post(reverse("passengers:add") + "?next=/trips/new/", TYPED).url == "/trips/new/"
    passenger = user.passengers.get()
    assert passenger.details == DETAILS
    assert "Quillfeather" not in str(list(Passenger.objects.values()))
    assert vault.key_file().stat().st_mode & 0o777 == 0o600
    edit, delete = (reverse(f"passengers:{name}", args=[passenger.pk]) for name in ("edit", "delete"))
    for url in (reverse("passengers:list"), edit, delete):
        response = client.get(url)
        assert "Quillfeather" in response.text
        assert "no-store" in response["Cache-Control"]
    response = client.post(edit + "?next=//example.com/", TYPED | {"title": "dr"})
    assert (response.url, user.passengers.get().details.title) == (reverse("passengers:list"), "dr")
    client.force_login(stranger)
    assert {client.post(url, TYPED).status_code for url in (edit, delete)} == {404}
    with pytest.raises(PlanError, match="none yet"):
        roster.resolve(stranger, "[Passenger 1]")


@pytest.mark.parametrize(
    ("field", "value", "advice"),
    [
        ("family_name", "Sætre", "photo page: Saetre"),
        ("family_name", "山田", "machine-readable"),
        ("given_name", "A" * 21, "this has 21"),
        ("born_on", "2999-01-01", "still to come"),
        ("born_on", "0090-01-01", "all four"),
        ("phone", "020 7946 0958", "country code"),
        ("phone", "+44 20 79", "too few"),
        ("passport_country", "", "Give this too"),
        ("passport_expires_on", "2001-01-01", "has expired"),
    ],
)
def test_a_mistake_is_explained(field, value, advice):
    errors = PassengerForm(TYPED | {field: value}).errors
    assert list(errors) == [field]
    assert advice in errors[field][0]


def test_a_number_is_never_given_twice_and_the_limit_counts_those_kept(user, monkeypatch):
    monkeypatch.setattr(roster, "MOST_PASSENGERS", 2)
    first, second = roster.add(user, DETAILS), roster.add(user, DETAILS)
    with pytest.raises(PlanError, match="can hold 2"):
        roster.add(user, DETAILS)
    roster.delete(second)
    assert Passenger.with_deleted.get(pk=second.pk).sealed == ""
    assert str(roster.add(user, DETAILS)) == "[Passenger 3]"
    assert roster.resolve(user, "passenger 1") == first
    with pytest.raises(PlanError, match="isn't one of"):
        roster.resolve(user, "[Passenger 2]")
    with pytest.raises(PlanError, match="has been deleted"):
        roster.edit(second, DETAILS)


def test_someone_whose_booking_is_confirming_stays(user):
    passenger = roster.add(user, DETAILS)
    proposal = Proposal.objects.create(status="confirming", document=[], expires_at=timezone.now())
    proposal.passengers.add(passenger)
    with pytest.raises(PlanError, match="still being confirmed"):
        roster.delete(passenger)
    assert user.passengers.get().details == DETAILS


def test_a_rotation_can_be_interrupted_and_frees_the_old_keys(user, monkeypatch):
    everyone = [DETAILS, replace(DETAILS, title="dr")]
    for details in everyone:
        roster.add(user, details)
    seals = [vault.seal]
    with monkeypatch.context() as patch:
        patch.setattr(vault, "seal", lambda plain: seals.pop()(plain))
        with pytest.raises(IndexError):
            rotate()
    assert [each.details for each in user.passengers.all()] == everyone
    rotate()
    vault.key_file().write_bytes(vault.key_file().read_bytes().split()[-1])
    assert [each.details for each in user.passengers.all()] == everyone


def test_keys_move_to_the_setting_and_a_lost_one_is_reported(client, user, settings):
    roster.add(user, DETAILS)
    settings.VOYAGER_PASSENGER_KEYS = [Fernet.generate_key().decode()]
    rotate()
    vault.key_file().unlink()
    assert user.passengers.get().details == DETAILS

    settings.VOYAGER_PASSENGER_KEYS = [Fernet.generate_key().decode()]
    with pytest.raises(CommandError, match="no key opens, left as they were: 1"):
        rotate()
    assert {each.name: each.state for each in doctor.examine(live=False)}["Passenger keys"] == "FAILED"
    client.force_login(user)
    assert "no longer has the key" in client.get(reverse("passengers:list")).text

    settings.VOYAGER_PASSENGER_KEYS = ["too-short"]
    with pytest.raises(vault.Unreadable, match="32 bytes"):
        roster.add(user, DETAILS)
