"""Keeps tests away from the operator's keys, data and network."""

import ipaddress
import os
import sys

_SETTING_PREFIXES = (
    "ANTHROPIC_",
    "VOYAGER_",
    "CELERY_",
    "OTEL_",
    "SERPAPI_",
    "DUFFEL_",
    "GOOGLE_PLACES_",
    "TAVILY_",
)
_SETTING_SUFFIXES = ("_API_KEY", "_API_TOKEN", "_BASE_URL", "_PROXY")
_SERVICES = ("DATABASE_URL", "REDIS_URL", "EMAIL_URL")


def is_inherited_setting(name):
    name = name.upper()
    if name.startswith("VOYAGER_TEST_"):
        return False
    return name in _SERVICES or name.startswith(_SETTING_PREFIXES) or name.endswith(_SETTING_SUFFIXES)


def isolate_environment(data_dir):
    for name in list(filter(is_inherited_setting, os.environ)):
        del os.environ[name]
    os.environ.update(VOYAGER_DATA_DIR=data_dir, VOYAGER_OFFLINE="1", VOYAGER_IGNORE_DOTENV="1")


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode()
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def refused_host(event, arguments):
    """The host beyond loopback that a socket audit event is about to reach or look up, if any."""
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return None
    return None if not host or is_loopback(host) else host


def allow_only_loopback():
    def guard(event, arguments):
        if event.startswith("socket.") and (host := refused_host(event, arguments)):
            raise RuntimeError(f"Tests may reach only loopback, not {host}.")

    sys.addaudithook(guard)
