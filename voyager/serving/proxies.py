"""Seeing the traveller's address and scheme through the proxies that the operator trusts."""

import logging
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from django.conf import settings

logger = logging.getLogger(__name__)


class BehindProxies:
    """Corrects the scope itself, so that nothing further in need read a header that anyone can write."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner
        self._has_warned = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        peer = _address((scope.get("client") or [""])[0])
        if peer and _is_trusted(peer):
            scope = scope | {"client": [str(_client(peer, _listed(scope, b"x-forwarded-for"))), 0]}
            # The first is the traveller's, where proxies each add their own.
            if _listed(scope, b"x-forwarded-proto")[:1] == ["https"]:
                scope["scheme"] = "wss" if scope["type"] == "websocket" else "https"
        # A public address is more likely a traveller's than a proxy's, and no log holds theirs.
        elif peer and not (peer.is_global or self._has_warned) and _listed(scope, b"x-forwarded-for"):
            self._has_warned = True
            logger.warning("If %s is your proxy, add it to VOYAGER_TRUSTED_PROXIES.", peer)
        return await self.inner(scope, receive, send)


def _client(peer: IPv4Address | IPv6Address, hops: list[str]) -> IPv4Address | IPv6Address:
    """Each proxy adds whom it heard from, so only what a trusted one added is believed."""
    client = peer
    while hops and _is_trusted(client) and (earlier := _address(hops.pop())):
        client = earlier
    return client


def _listed(scope: Any, header: bytes) -> list[str]:
    lines = [value.decode("latin-1") for name, value in scope["headers"] if name == header]
    return [each.strip().lower() for line in lines for each in line.split(",")]


def _address(text: str) -> IPv4Address | IPv6Address | None:
    if text.startswith("["):  # some proxies add the port
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_trusted(address: IPv4Address | IPv6Address) -> bool:
    return any(address in network for network in settings.VOYAGER_TRUSTED_PROXIES)
