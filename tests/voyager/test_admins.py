import pytest
from django.urls import reverse

from tests.conftest import PASSWORD
from trips.accounts.models import User
from voyager.pages.admins import first_admin_path

pytestmark = pytest.mark.django_db


def test_the_link_makes_one_admin_once(client, user):
    path = first_admin_path()
    client.force_login(user)
    client.get(path)
    assert first_admin_path() == path

    client.post(path)
    assert User.objects.get(is_superuser=True, is_staff=True) == user
    assert first_admin_path() is None

    User.objects.update(is_superuser=False)
    assert client.post(path).status_code == 404


def test_a_wrong_link_is_not_found(client, user):
    client.force_login(user)
    assert client.post(reverse("first_admin", args=["wrong"])).status_code == 404


def test_a_newcomer_signs_up_on_the_way(client):
    assert client.get(first_admin_path()).url == f"{reverse('account_signup')}?next={first_admin_path()}"


def test_the_admin_has_no_sign_in_of_its_own(client):
    admin = User.objects.create_superuser("admin@example.com", PASSWORD)
    response = client.post(reverse("admin:login"), {"username": admin.email, "password": PASSWORD})
    assert response.url.startswith(reverse("account_login"))
    assert not client.session.keys()


def test_a_traveller_is_refused_the_admin(client, user):
    client.force_login(user)
    assert client.get("/admin/", follow=True).status_code == 403


def test_an_admin_adds_a_user(client):
    client.force_login(User.objects.create_superuser("admin@example.com"))
    form = {"email": "Friend@example.com", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post(reverse("admin:accounts_user_add"), form, follow=True).status_code == 200
    assert User.objects.get(email="friend@example.com").check_password(PASSWORD)
