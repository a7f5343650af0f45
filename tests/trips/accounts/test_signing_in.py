import pytest
from django.urls import reverse

from tests.conftest import PASSWORD
from trips.accounts import locales
from trips.accounts.models import User

pytestmark = pytest.mark.django_db


def sign_in(client, email, password, **options):
    return client.post(reverse("account_login"), {"login": email, "password": password}, **options)


def test_signing_up_signs_in_and_takes_the_browsers_locale_and_currency(client):
    form = {"email": "New@Example.com", "password1": PASSWORD}
    response = client.post(reverse("account_signup"), form, headers={"accept-language": "de-AT,de;q=0.9"})
    assert response.url == reverse("home")
    assert response.cookies["voyager_session"]["httponly"]
    assert User.objects.values_list("email", "locale", "currency").get() == (
        "new@example.com",
        "de_AT",
        "EUR",
    )


def test_an_address_signs_up_once(client, user):
    response = client.post(reverse("account_signup"), {"email": user.email.upper(), "password1": PASSWORD})
    assert "already has an account" in response.text


@pytest.mark.parametrize(
    ("header", "locale"),
    [
        ("en-GB,en;q=0.9", "en_GB"),
        ("fr", "fr_FR"),
        ("zh-Hant-TW", "zh_TW"),
        ("xx,ja;q=0.5", "ja_JP"),
        ("", "en_US"),
        (";;", "en_US"),
    ],
)
def test_locale_from_the_browser(header, locale):
    assert locales.from_browser(header) == locale


@pytest.mark.parametrize(("failures", "let_in"), [(9, True), (10, False)])
def test_ten_failures_stop_sign_in_on_any_spelling_of_the_host(client, user, failures, let_in):
    for _ in range(failures):
        sign_in(client, user.email, "wrong", headers={"host": "localhost"})
    response = sign_in(client, user.email.upper(), PASSWORD)
    assert (response.status_code == 302) is let_in
    assert ("Too many failed sign-ins" in response.text) is not let_in


def test_pages_need_a_sign_in(client):
    assert client.get(reverse("account")).url.startswith(reverse("account_login"))
    assert client.get(reverse("account"), headers={"hx-request": "true"})["HX-Refresh"] == "true"


def test_a_mail_failure_is_reported(client, user, monkeypatch):
    def refuse(*args, **kwargs):
        raise ConnectionRefusedError

    monkeypatch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", refuse)
    response = client.post(reverse("account_reset_password"), {"email": user.email}, follow=True)
    assert "Tell the person who runs this Voyager" in response.text
