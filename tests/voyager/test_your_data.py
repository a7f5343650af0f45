import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from allauth.account.models import EmailAddress
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from agent.consumers import SIGNED_OUT
from agent.models import ModelCall
from agent.threads import quickly
from tests.conftest import PASSWORD
from tests.page_kit import joined
from tests.permissions import world
from tests.trips.bookings.kit import DETAILS
from trips import changes, notices
from trips.access import access_trip
from trips.accounts.models import User
from trips.alerts import watching
from trips.bookings.models import AuditEntry, Booking, Proposal, Seller, dump_items
from trips.escalations import asking
from trips.expenses.ledger import Ledger
from trips.expenses.people import Roster
from trips.models import Trip
from trips.opinions import votes
from trips.passengers.models import Passenger
from trips.planning.plan import PlanError
from trips.sharing import members
from trips.tastes.models import Decision
from voyager.asgi import application
from voyager.your_data import deletion, forms, views
from voyager.your_data.contents import LEFT_OUT, TABLES

DOWNLOAD, DELETE = reverse("your_data:download"), reverse("your_data:delete")
NAME = "Placeholderina"


@pytest.fixture
def editor(db):
    return User.objects.create_user("editor@example.com", PASSWORD)


@pytest.fixture
def signed_in(client, user):
    client.force_login(user)
    return client


@pytest.fixture
def things(user, editor, stranger, monkeypatch, settings, tmp_path):
    """An account that has used everything, on two trips that it shares with an editor and a viewer."""
    settings.VOYAGER_DATA_DIR = tmp_path
    monkeypatch.setattr(watching, "obstacle", lambda item: "")  # sample prices can't be watched
    user.name = NAME
    user.save()
    things = world.build(user, editor, stranger)
    access = access_trip(user, things["trip_id"])
    trip, turn = access.trip, access.trip.turns.get()
    theirs = trip.turns.create(
        author=editor, message="Her question", status="done", finished_at=timezone.now()
    )
    for member, said in ((user, turn), (editor, theirs)):
        epoch = trip.epochs.create(member=member)
        epoch.messages.create(position=0, turn=said, role="user", content=f"{NAME}: {turn.message}")
    ModelCall.objects.create(turn=turn, user=user, model="claude", cost="0.25", milliseconds=1)
    votes.cast(access, things["other_stay"])
    notices.post(trip.pk, "For you alone", to=user)
    notices.post(trip.pk, "For her alone", to=editor)
    asking.ask(trip, user, "human", context=f"Write to {user.email}")
    Decision.objects.create(learner_id=user.pk, trip=trip, revision=1, kind="stay", observation={})
    EmailAddress.objects.create(user=user, email=user.email)
    LogEntry.objects.log_actions(editor.pk, [user], CHANGE)
    LogEntry.objects.log_actions(editor.pk, EmailAddress.objects.all(), CHANGE)
    for deal in (*Proposal.objects.all(), *Booking.objects.all()):
        deal.passengers.add(things["passenger_id"])
        deal.document = dump_items(replace(item, note=f"Ask for {NAME}") for item in deal.items)
        deal.save()
    hers = changes.create(editor)
    hers.trip.invitations.create(role="viewer", email=user.email.upper())
    members.add(hers.trip, user, "editor")
    Roster(hers.trip)
    members.remove(hers, user)
    return things


def everything_stored():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }


def files_in(response):
    async def read():
        return b"".join([chunk async for chunk in response.streaming_content])

    content = async_to_sync(read)()
    assert int(response["Content-Length"]) == len(content)
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_every_relation_to_an_account_is_exported_or_has_a_reason_not_to_be():
    def last_step(model, tie):
        for name in tie.split("__"):
            field = model._meta.get_field(name)
            model = field.related_model
        return str(field)

    exported = {last_step(table.model, tie) for table in TABLES for tie in table.ties.split()}
    incoming = [
        each for each in User._meta.get_fields(include_hidden=True) if each.auto_created and each.is_relation
    ]
    assert {str(relation.field) for relation in incoming} - exported == set(LEFT_OUT)


def test_the_download_has_all_that_is_theirs_and_no_secret(signed_in, user, editor, things):
    files = files_in(signed_in.post(DOWNLOAD, {"password": PASSWORD}))
    tables = {table.name: json.loads(files[table.file_name]) for table in TABLES}
    assert [name for name, rows in tables.items() if not rows] == ["memberships"]
    assert all(table.file_name in files["README.txt"] for table in TABLES)
    assert tables["account"][0]["email"] == user.email
    assert tables["passengers"][0]["details"]["born_on"] == "1990-04-02"
    assert [row["reference"] for row in tables["bookings"]] == [things["reference"]]
    assert [row["parts"][NAME] for row in tables["expenses"]] in (["33.340"], ["33.330"])
    tokens = [value for name, value in things.items() if name.endswith("_token")]
    others = ["Her question", "For her alone", "And a boat", editor.email, "invited@example.com"]
    for secret in (user.password, signed_in.session.session_key, *tokens, *others):
        assert secret not in "".join(files.values())

    trip_file = files[f"trips/our-hidden-holiday-{things['trip_id']}.json"].encode()
    signed_in.post(reverse("import_trip"), {"file": SimpleUploadedFile("trip.json", trip_file)})
    original, copy = user.trips.filter(title=world.TITLE).order_by("created_at")
    assert [item.title for item in copy.plan.items] == [item.title for item in original.plan.items]

    signed_in.force_login(editor)
    hers = files_in(signed_in.post(DOWNLOAD, {"password": PASSWORD}))
    assert [len(json.loads(hers[f"{name}.json"])) for name in ("memberships", "bookings")] == [2, 0]
    for secret in (DETAILS.email, "bellringing", "Unshared words", user.email):
        assert secret not in "".join(hers.values())


def test_downloads_and_guesses_at_the_password_are_limited(signed_in):
    for _ in range(views.DOWNLOADS_AN_HOUR):
        assert files_in(signed_in.post(DOWNLOAD, {"password": PASSWORD}))
    assert "times an hour" in signed_in.post(DOWNLOAD, {"password": PASSWORD}).text
    for _ in range(forms.PASSWORD_TRIES - views.DOWNLOADS_AN_HOUR - 1):
        assert "t your password" in signed_in.post(DOWNLOAD, {"password": "wrong"}).text
    assert "too many tries" in signed_in.post(DELETE, {"password": PASSWORD}).text
    assert User.objects.exists()


def test_deletion_leaves_nothing_personal_and_moves_no_balance(signed_in, user, editor, things):
    Client().force_login(user)
    Client().force_login(editor)
    kept, steps = things["trip_id"], AuditEntry.objects.count()
    balances = Ledger(Trip.objects.get(pk=kept)).balances
    personal = [user.email, NAME, "Unshared words", "A slow start", "bellringing", "For you alone"]
    personal = [text.lower() for text in (*personal, things["reference"], things["feed_token"])]
    assert all(text in str(everything_stored()).lower() for text in personal)

    response = signed_in.post(
        DELETE, {"password": PASSWORD, kept: editor.pk, things["booked_trip"]: "delete"}
    )

    assert response.url == reverse("account_login")
    stored = {label: str(rows).lower() for label, rows in everything_stored().items()}
    assert [(label, text) for label, rows in stored.items() for text in personal if text in rows] == []
    assert not Passenger.with_deleted.exists()
    assert [each.get_decoded()["_auth_user_id"] for each in Session.objects.all()] == [str(editor.pk)]
    trip = Trip.objects.get(memberships__isnull=False)
    assert (trip.pk, trip.owner, trip.comments.get().text) == (kept, editor, "And a boat")
    assert Ledger(trip).balances == balances
    assert [person.name for person in Roster(trip).people if Roster(trip).has_left(person)] == [
        "Former member"
    ]
    assert AuditEntry.objects.filter(actor=None).count() == steps + 1  # the open proposal was withdrawn
    assert Booking.objects.get(traveller=None).amount
    assert ModelCall.objects.get(user=None).cost == 0.25
    signed_in.force_login(editor)
    assert "the trip is now editor" in signed_in.get(trip.get_absolute_url()).text
    assert "Former member" in signed_in.get(reverse("trips:panel", args=[kept, "expenses"])).text


def test_an_unknown_outcome_or_an_unmade_choice_holds_everything_back(signed_in, user, editor, things):
    choices = {"password": PASSWORD, things["trip_id"]: editor.pk, things["booked_trip"]: "delete"}
    proposal = Proposal.objects.filter(pk=things["proposal_id"])

    def refusal(data):
        before = everything_stored()
        page = signed_in.post(DELETE, data).text
        assert everything_stored() == before
        return page

    assert "Choose what becomes" in refusal(choices | {things["trip_id"]: ""})
    assert "no longer on this trip" in refusal(choices | {things["trip_id"]: user.pk})
    with pytest.raises(PlanError, match="just joined"):
        deletion.delete_account(user, {things["trip_id"]: None})
    proposal.update(status="confirming")
    assert "can't be deleted yet" in signed_in.get(DELETE).text
    assert "still being confirmed" in refusal(choices | {things["booked_trip"]: editor.pk})
    proposal.update(traveller=editor)
    assert "A booking on this trip is still being confirmed" in refusal(choices)

    assert signed_in.post(DELETE, choices | {things["booked_trip"]: editor.pk}).status_code == 302
    assert proposal.get().status == "confirming"


def test_real_bookings_and_the_last_admin_are_warned_of(signed_in, user, editor):
    booking = Booking.objects.create(traveller=user, seller=Seller.PRACTICE, document=[], reference="K7Q2ZP")
    User.objects.update(is_superuser=True)
    assert not any(words in signed_in.get(DELETE).text for words in ("K7Q2ZP", "last admin"))
    booking.seller = Seller.DUFFEL_LIVE
    booking.save()
    editor.delete()
    assert all(words in signed_in.get(DELETE).text for words in ("K7Q2ZP", "last admin"))


@pytest.mark.django_db(transaction=True)
async def test_their_socket_on_a_companions_trip_closes(signed_in, user, editor):
    access = await quickly(lambda: joined(changes.create(editor), user))
    cookie = f"voyager_session={signed_in.cookies['voyager_session'].value}"
    headers = [(b"host", b"localhost"), (b"origin", b"http://localhost"), (b"cookie", cookie.encode())]
    socket = WebsocketCommunicator(application, f"/trips/{access.trip.pk}/socket/", headers)
    await socket.connect(10)
    await socket.receive_from(10)
    await quickly(deletion.delete_account, user, {})
    while (message := await socket.receive_output(10))["type"] != "websocket.close":
        pass
    assert message["code"] == SIGNED_OUT
    await socket.disconnect(timeout=10)
