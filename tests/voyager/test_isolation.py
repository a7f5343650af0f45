"""The guard's decisions alone: nothing here opens a socket."""

import pytest

from providers.services import SERVICES
from tests.isolation import is_inherited_setting, refused_host


@pytest.mark.parametrize(
    ("host", "refused"),
    [
        ("127.0.0.1", False),
        ("::1", False),
        ("localhost", False),
        ("192.0.2.1", True),
        ("localhost.example", True),
    ],
)
def test_only_loopback_is_in_reach(host, refused):
    assert bool(refused_host("socket.connect", (None, (host, 80)))) is refused
    assert bool(refused_host("socket.getaddrinfo", (host, 80))) is refused


def test_keys_proxies_and_the_operators_services_are_dropped():
    names = [
        "ANTHROPIC_AUTH_TOKEN",
        *(service.url_setting for service in SERVICES.values()),
        *(service.key_setting for service in SERVICES.values() if service.key_setting),
        "https_proxy",
        "DATABASE_URL",
        "PATH",
        "VOYAGER_TEST_REDIS_URL",
    ]
    assert [name for name in names if not is_inherited_setting(name)] == ["PATH", "VOYAGER_TEST_REDIS_URL"]
