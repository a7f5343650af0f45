"""The settings that say where Voyager is: its public address, and the proxies before it."""

from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from voyager import environment as env

DEFAULT_SITE = "http://127.0.0.1:8000"
_USUAL_PORTS = {"http": 80, "https": 443}


def origin(name: str) -> str:
    """As a browser writes it: in lower case and ASCII, and without the scheme's usual port."""
    if not (value := env.text(name)):
        return ""
    try:
        url = urlsplit(value)
        host, _ = split_domain_port(url.netloc.encode("idna").decode())
        port = "" if url.port in (None, _USUAL_PORTS[url.scheme]) else f":{url.port}"
        if host and not (url.path.strip("/") or url.query or url.fragment):
            return f"{url.scheme}://{host}{port}"
    except (KeyError, ValueError):
        pass
    raise ImproperlyConfigured(f"{name} must be an address with no path, such as https://trips.example.com.")


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(word, strict=False) for word in env.words(name)]
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} must be IP addresses or networks, such as 127.0.0.1,10.0.0.0/8, not {env.text(name)!r}."
        ) from None


def host_of(url: str) -> str:
    """As ALLOWED_HOSTS writes it."""
    return split_domain_port(urlsplit(url).netloc)[0]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
