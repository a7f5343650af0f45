from ipaddress import ip_network

import pytest
from django.core.exceptions import ImproperlyConfigured

from trips.accounts.clients import network_of
from voyager.serving import addresses
from voyager.serving.proxies import BehindProxies


@pytest.mark.parametrize(
    ("peer", "forwarded", "client", "scheme"),
    [
        ("10.0.0.2", ["192.0.2.7"], "192.0.2.7", "https"),
        ("10.0.0.2", ["198.51.100.1, 192.0.2.7"], "192.0.2.7", "https"),
        ("10.0.0.2", ["10.0.0.9", "192.0.2.7"], "192.0.2.7", "https"),
        ("10.0.0.2", ["198.51.100.1, 192.0.2.7:4711, 10.0.0.3"], "192.0.2.7", "https"),
        ("::ffff:10.0.0.2", ["[2001:db8::1]:4711"], "2001:db8::1", "https"),
        ("10.0.0.2", ["198.51.100.1, unknown"], "10.0.0.2", "https"),
        ("10.0.0.2", [], "10.0.0.2", "https"),
        ("192.0.2.7", ["198.51.100.1"], "192.0.2.7", "http"),
    ],
)
async def test_only_what_a_trusted_proxy_added_is_believed(settings, peer, forwarded, client, scheme):
    settings.VOYAGER_TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]

    async def application(scope, receive, send):
        return scope["client"][0], scope["scheme"]

    headers = [(b"x-forwarded-proto", b"https"), *((b"x-forwarded-for", each.encode()) for each in forwarded)]
    scope = {"type": "http", "scheme": "http", "client": [peer, 1], "headers": headers}
    assert await BehindProxies(application)(scope, None, None) == (client, scheme)


@pytest.mark.django_db
def test_allauths_limits_count_by_the_same_address(client, settings):
    settings.ACCOUNT_RATE_LIMITS = {"reset_password": "2/m/ip"}

    def status(address, forged):
        headers = {"X-Forwarded-For": forged, "X-Real-IP": forged}
        form = {"email": "nobody@example.com"}
        return client.post(
            "/accounts/password/reset/", form, headers=headers, REMOTE_ADDR=address
        ).status_code

    assert [status("192.0.2.7", f"198.51.100.{n}") for n in range(3)] == [302, 302, 429]
    assert status("192.0.2.8", "192.0.2.7") == 302


def test_a_household_on_ipv6_counts_as_one(rf):
    one, same, other = (
        network_of(rf.get("/", REMOTE_ADDR=each)) for each in ("2001:db8::1", "2001:db8::2", "2001:db8:1::1")
    )
    assert one == same != other


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("HTTPS://Trips.Example.com:443/", "https://trips.example.com"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_the_public_address_is_written_as_a_browser_would(monkeypatch, typed, origin):
    monkeypatch.setenv("SITE", typed)
    assert addresses.origin("SITE") == origin


@pytest.mark.parametrize(
    "typed",
    ["example.com", "ftp://example.com", "https://example.com/trips", "https://a:b@x.org", "https://"],
)
def test_a_wrong_address_is_named(monkeypatch, typed):
    monkeypatch.setenv("SITE", typed)
    with pytest.raises(ImproperlyConfigured, match="SITE must be an address with no path"):
        addresses.origin("SITE")
    with pytest.raises(ImproperlyConfigured, match="SITE must be IP addresses or networks"):
        addresses.networks("SITE")
