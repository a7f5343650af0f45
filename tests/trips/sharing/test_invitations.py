import logging
import re

import pytest
from django.utils import timezone

from tests.conftest import PASSWORD
from tests.page_kit import joined
from tests.trips.sharing.conftest import browser_of, press
from trips.planning.plan import PlanError
from trips.sharing import invitations
from trips.sharing.models import Invitation
from voyager.logs import Formatter


def roles(access):
    return list(access.trip.memberships.values_list("user__name", "role"))


@pytest.mark.parametrize(
    ("button", "credentials"),
    [
        ({}, {"email": "new@example.com", "password1": PASSWORD}),
        ({"sign_in": ""}, {"login": "friend@example.com", "password": PASSWORD}),
    ],
)
def test_an_emailed_invitation_opened_signed_out_ends_in_the_trip(
    owner, friend, client, mailoutbox, button, credentials
):
    press(owner, "invite", address="Another@example.com", role="viewer")
    link = re.search(r"http://testserver(\S+)", mailoutbox[0].body)[1]
    assert "Olive invited you" in client.get(link).text

    entrance = client.post(link, {"name": " Nia\u202e\n B "} | button).url
    assert link.split("/")[2] not in entrance
    landed = client.post(entrance, credentials, follow=True)

    assert landed.redirect_chain[-1][0] == owner.trip.get_absolute_url()
    assert roles(owner) == [("Nia B", "viewer")]
    assert "Shared by Olive" in client.get("/").text
    assert "Shared with 1 other" in browser_of(owner.user).get("/").text


def test_only_a_post_joins_and_only_the_first(owner, friend, stranger, client):
    link = invitations.invite(owner, "editor").get_absolute_url()
    client.get(link)
    client.post("/accounts/login/", {"login": friend.email, "password": PASSWORD})
    client.get(link)
    assert "already" in browser_of(owner.user).post(link, {"name": "Olive"}).text
    assert roles(owner) == []

    client.post(link, {"name": "Fern"})
    late = browser_of(stranger).post(link, {"name": "Late"})
    assert (late.status_code, "has been used" in late.text) == (410, True)
    assert roles(owner) == [("Fern", "editor")]


def test_an_invitation_that_ends_during_sign_up_says_why(owner, client):
    invitation = invitations.invite(owner, "editor")
    entrance = client.post(invitation.get_absolute_url(), {"name": "Nia"}).url
    press(owner, "revoke", id=invitation.pk)
    landed = client.post(entrance, {"email": "new@example.com", "password1": PASSWORD}, follow=True)
    assert "was withdrawn" in landed.text
    assert roles(owner) == []


def test_an_expired_invitation_joins_nobody(owner, friend):
    link = invitations.invite(owner, "editor").get_absolute_url()
    Invitation.objects.update(expires_at=timezone.now())
    assert "has expired" in browser_of(friend).post(link, {"name": "Fern"}).text
    assert roles(owner) == []


def test_invitations_are_limited_in_number_and_rate(owner):
    for _ in range(invitations.RECIPIENT_DAILY):
        invitations.invite(owner, "viewer", "a@example.com")
    assert "enough invitations" in press(owner, "invite", address="a@example.com", role="viewer")
    assert Invitation.objects.waiting().count() == 1

    Invitation.objects.bulk_create(Invitation(trip=owner.trip, role="viewer") for _ in range(18))
    assert "holds 20 people" in press(owner, "invite", by="link", role="viewer")
    Invitation.objects.revoke()
    for _ in range(invitations.SENDER_HOURLY - invitations.RECIPIENT_DAILY - 1):
        invitations.invite(owner, "viewer")
    with pytest.raises(PlanError, match="an hour"):
        invitations.invite(owner, "viewer")


def test_bad_input_is_named_and_kept(owner):
    sheet = press(owner, "invite", address="nia at home", role="viewer")
    assert "Enter one email address" in sheet
    assert 'value="nia at home"' in sheet
    assert "valid choice" in press(owner, "invite", by="link", role="owner")
    assert not Invitation.objects.exists()


def test_addresses_and_links_are_for_the_owner_alone(owner, friend, stranger):
    joined(owner, friend), joined(owner, stranger)
    secrets = (stranger.email, owner.user.email, invitations.invite(owner, "viewer").token)
    sheet = f"{owner.trip.get_absolute_url()}share/"
    owners, friends = (browser_of(user).get(sheet).text for user in (owner.user, friend))
    assert [(secret in owners, secret in friends) for secret in secrets] == [(True, False)] * 3


@pytest.mark.parametrize("path", ["/join/", "/shared/"])
def test_tokens_stay_out_of_logs(path):
    record = logging.makeLogRecord({"msg": f"Gone: {path}Ab-c_dEf/"})
    assert Formatter().format(record) == f"Gone: {path}[hidden]/"
