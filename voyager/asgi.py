"""The ASGI application: pages over HTTP, conversations over WebSockets."""

import os
from typing import Any

from channels.middleware import BaseMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import AllowedHostsOriginValidator, WebsocketDenier
from channels.sessions import SessionMiddlewareStack
from django.conf import settings
from django.core.asgi import get_asgi_application

from voyager import occupancy
from voyager.serving import heap
from voyager.serving.health import Probes
from voyager.serving.proxies import BehindProxies
from voyager.serving.request_log import RequestLog


class SameOrigin(BaseMiddleware):
    """Refuse a socket opened by a page on another port or scheme, which ALLOWED_HOSTS alone lets through."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        headers = dict(scope["headers"])
        scheme = b"https://" if scope.get("scheme") == "wss" else b"http://"
        own = [scheme + headers.get(b"host", b""), *map(str.encode, settings.CSRF_TRUSTED_ORIGINS)]
        if headers.get(b"origin") not in own:
            return await WebsocketDenier()(scope, receive, send)
        return await super().__call__(scope, receive, send)


def _build() -> Probes:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "voyager.settings")
    pages = get_asgi_application()
    occupancy.join()

    # These import models, so Django has to be set up first.
    from agent.threads import favour_the_event_loop
    from voyager.urls import websocket_urlpatterns

    favour_the_event_loop()
    heap.share_among_threads()
    sockets = SessionMiddlewareStack(URLRouter(websocket_urlpatterns))
    site = ProtocolTypeRouter({"http": pages, "websocket": AllowedHostsOriginValidator(SameOrigin(sockets))})
    return Probes(BehindProxies(RequestLog(site)))  # probes outermost, or they would fill the log


application = _build()
