"""PostgreSQL refuses NUL, and both databases a lone surrogate. Some of these can fail only on PostgreSQL."""

import pytest
from django.urls import reverse

from trips import changes


@pytest.fixture
def staff(client, user):
    user.is_staff = user.is_superuser = True
    user.save()
    client.force_login(user)
    return client


def test_an_address_with_nul_is_not_found(staff):
    for address in ("/trips/a%00b/", f"{reverse('admin:trips_trip_changelist')}a%00b/change/"):
        assert staff.get(address).status_code == 404


@pytest.mark.parametrize(
    ("query", "charset", "read"), [("Ro%00me", "utf-8", "Rome"), ("Ro%2B2AA-me", "utf-7", "Ro\ufffdme")]
)
def test_a_query_is_mended(staff, query, charset, read):
    address = f"{reverse('admin:trips_trip_changelist')}?q={query}"
    assert staff.get(address, CONTENT_TYPE=f"text/plain; charset={charset}").context["cl"].query == read


@pytest.mark.parametrize(
    ("typed", "charset", "saved"), [(b"Ro\0me", "utf-8", "Rome"), (b"Ro+2AA-me", "utf-7", "Ro\ufffdme")]
)
def test_a_form_is_mended_and_saved(client, user, typed, charset, saved):
    client.force_login(user)
    access = changes.create(user)
    body = b'--B\r\nContent-Disposition: form-data; name="title"\r\n\r\n' + typed + b"\r\n--B--\r\n"
    address = reverse("trips:rename", args=[access.trip.pk])
    client.generic("POST", address, body, f"multipart/form-data; boundary=B; charset={charset}")
    assert access.refreshed().trip.title == saved


@pytest.mark.parametrize("charset", ["rot13", "idna"])
def test_a_form_in_a_charset_that_is_none_is_refused(client, db, charset):
    body = b'--B\r\nContent-Disposition: form-data; name="login"\r\n\r\nme\r\n--B--\r\n'
    kind = f"multipart/form-data; boundary=B; charset={charset}"
    assert client.generic("POST", reverse("account_login"), body, kind).status_code == 400


def test_signing_in_with_nul_is_a_wrong_password(client, user):
    response = client.post(reverse("account_login"), {"login": f"\0{user.email}", "password": "\0wrong"})
    assert "email address and password don" in response.text
