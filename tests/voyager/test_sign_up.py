from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.conftest import PASSWORD
from trips import changes
from trips.accounts.models import SignUpInvitation, User
from trips.sharing import invitations
from voyager.pages.admins import first_admin_path
from voyager.pages.sign_up import SignUpAdapter

pytestmark = pytest.mark.django_db


@pytest.fixture
def public(settings):
    settings.VOYAGER_IS_PUBLIC = True


def signs_up(client, email="new@example.com", **request):
    client.post(reverse("account_signup"), {"email": email, "password1": PASSWORD}, **request)
    return User.objects.filter(email=email).exists()


@pytest.fixture(params=["the operator's", "a trip's"])
def invited(request, public, user):
    """Makes a visitor who has followed the one invitation, and withdraws it."""
    if request.param == "a trip's":
        invitation = invitations.invite(changes.create(user), "viewer")
    else:
        invitation = SignUpInvitation.objects.create()

    def visitor():
        client = Client()
        if request.param == "a trip's":
            response = client.post(invitation.get_absolute_url(), {"name": "Guest"})
        else:
            response = client.get(invitation.link)
        assert response.url.startswith(reverse("account_signup"))
        return client

    return visitor, invitation


@pytest.mark.parametrize(
    ("setting", "is_public", "came", "is_open"),
    [
        ("", False, {}, True),
        ("", False, {"REMOTE_ADDR": "::1"}, True),
        ("", False, {"REMOTE_ADDR": "192.0.2.7"}, False),
        ("", False, {"HTTP_X_FORWARDED_FOR": "127.0.0.1"}, False),
        ("", True, {}, False),
        ("open", True, {"REMOTE_ADDR": "192.0.2.7"}, True),
        ("invitation", False, {}, False),
    ],
)
def test_who_needs_an_invitation(client, settings, setting, is_public, came, is_open):
    settings.VOYAGER_SIGN_UP, settings.VOYAGER_IS_PUBLIC = setting, is_public
    assert ("is by invitation" not in client.get(reverse("account_signup"), **came).text) == is_open
    assert signs_up(client, **came) == is_open


def test_an_invitation_makes_one_account(invited):
    visitor, _ = invited
    first, second = visitor(), visitor()
    assert signs_up(first)
    assert not signs_up(second, "second@example.com")


def test_of_two_who_pass_the_door_at_once_only_one_gets_an_account(invited, monkeypatch):
    visitor, _ = invited
    first, second = visitor(), visitor()
    monkeypatch.setattr(SignUpAdapter, "is_open_for_signup", lambda *_: True)
    assert signs_up(first)
    assert not signs_up(second, "second@example.com")


def test_a_mistake_in_the_form_does_not_use_it_up(invited, user):
    client = invited[0]()
    client.post(reverse("account_signup"), {"email": "new@example.com", "password1": "short"})
    client.post(reverse("account_signup"), {"email": user.email, "password1": PASSWORD})
    assert signs_up(client)


def test_one_that_expires_on_the_way_lets_nobody_in(invited):
    visitor, invitation = invited
    client = visitor()
    invitation.expires_at = timezone.now() - timedelta(seconds=1)
    invitation.save()
    assert not signs_up(client)


def test_the_first_admin_needs_only_the_link(public):
    first, second, path = Client(), Client(), first_admin_path()
    first.get(path)
    second.get(path)
    assert signs_up(first)
    first.post(path)
    assert User.objects.get().is_superuser
    assert not signs_up(second, "second@example.com")


def test_the_command_prints_a_link_to_the_public_address(client, public, settings):
    settings.VOYAGER_SITE_URL = "https://trips.example.com"
    call_command("invite", "Granny", stdout=(output := StringIO()), stderr=StringIO())
    link = output.getvalue().strip()
    assert link.startswith("https://trips.example.com/accounts/join/")
    client.get(link)
    assert signs_up(client)
    assert "This invitation doesn't work" in Client().get(link).text
    with pytest.raises(CommandError, match="at most 100 characters"):
        call_command("invite", "x" * 101)


def test_an_admin_invites(client):
    client.force_login(User.objects.create_superuser("admin@example.com"))
    form = {"note": "Granny", "expires_at_0": "2999-01-01", "expires_at_1": "12:00"}
    page = client.post(reverse("admin:accounts_signupinvitation_add"), form, follow=True)
    assert SignUpInvitation.objects.get().link in page.text
