import pytest
from asgiref.sync import sync_to_async
from channels.testing import WebsocketCommunicator
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from agent import turns
from agent.consumers import NO_TRIP
from tests.page_kit import joined
from tests.trips.sharing.conftest import browser_of, press
from trips.access import Role
from trips.bookings.models import Proposal
from trips.planning.plan import PlanError
from trips.sharing import invitations, members
from trips.sharing.models import Invitation
from voyager.asgi import application


def proposal_of(access, status):
    fields = {"action": "book", "seller": "practice", "kind": "stay", "document": []}
    return Proposal.objects.create(
        trip=access.trip, traveller=access.user, status=status, expires_at=timezone.now(), **fields
    )


def test_removal_ends_all_that_is_theirs_but_an_approved_booking(owner, friend, client):
    member = joined(owner, friend)
    feed = owner.trip.feeds.create(user=friend)
    turn = turns.start(member, "A week in Rome")
    proposal_of(member, "open"), proposal_of(member, "confirming"), proposal_of(owner, "open")

    press(owner, "remove", id=friend.pk)

    turn.refresh_from_db()
    assert turn.stop_requested
    assert [each.status for each in Proposal.objects.all()] == ["declined", "confirming", "open"]
    copy = browser_of(friend).get(f"{owner.trip.get_absolute_url()}offline/")
    assert (copy.status_code, copy["Voyager-Trip"]) == (404, "null")
    joined(owner, friend)
    assert client.get(feed.get_absolute_url()).status_code == 404


def test_leaving_leaves_anothers_turn_running(owner, friend):
    turn = turns.start(owner, "A week in Rome")
    members.remove(joined(owner, friend), friend)
    turn.refresh_from_db()
    assert not turn.stop_requested
    assert not owner.trip.memberships.exists()


def test_a_new_viewer_has_nothing_left_to_approve(owner, friend):
    member = joined(owner, friend)
    proposal_of(member, "open")
    press(owner, "set_role", id=friend.pk, role="viewer")
    assert (member.refreshed().role, Proposal.objects.get().status) == (Role.VIEWER, "declined")
    assert "editor or a viewer" in press(owner, "set_role", id=friend.pk, role="owner")


def test_handing_over_swaps_the_owner_and_ends_their_powers(owner, friend, stranger):
    member = joined(owner, friend, "viewer")
    invitations.invite(owner, "editor")
    with pytest.raises(PlanError, match="isn't a member"):
        members.hand_over(owner, stranger)
    with pytest.raises(PlanError, match="Hand it over first"):
        members.remove(owner, owner.user)

    press(owner, "hand_over", id=friend.pk)

    assert (owner.refreshed().role, member.refreshed().role) == (Role.EDITOR, Role.OWNER)
    assert not Invitation.objects.waiting().exists()
    with pytest.raises(PermissionDenied):
        invitations.invite(owner, "editor")  # loaded while it was still theirs


@pytest.mark.django_db(transaction=True)
async def test_removal_cuts_an_open_socket(owner, friend):
    await sync_to_async(joined)(owner, friend)
    cookies = (await sync_to_async(browser_of)(friend)).cookies
    headers = [
        (b"host", b"localhost"),
        (b"origin", b"http://localhost"),
        (b"cookie", f"voyager_session={cookies['voyager_session'].value}".encode()),
    ]
    socket = WebsocketCommunicator(application, f"{owner.trip.get_absolute_url()}socket/", headers)
    await socket.connect(timeout=20)
    assert (await socket.receive_output(20))["type"] == "websocket.send"

    await sync_to_async(members.remove)(owner, friend)

    while (frame := await socket.receive_output(20))["type"] == "websocket.send":
        assert "was removed" not in frame["text"]
    assert frame["code"] == NO_TRIP
    await socket.disconnect()
