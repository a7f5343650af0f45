"""The installable app, and the pages that it keeps for use with no connection. See docs/using/phone.md."""

import json
from base64 import b64encode
from hashlib import sha256
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotModified, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from trips.exports.document import SMALL_PRINT, document_of
from trips.models import Trip
from trips.planning.today import outlooks
from trips.views.reading import access_for
from trips.views.today import cards
from voyager.environment import ASSETS_DIR

ABOUT_HEADER = "Voyager-Trip"
_STYLES = ("static/css/tokens.css", "templates/offline/page.css", "static/css/today.css")
_TRIP_SCRIPTS = ("templates/offline/trip.js", "static/js/today.js")


@login_not_required
@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [("icon-192", 192, "any"), ("icon-512", 512, "any"), ("icon-maskable", 512, "maskable")]
    app = {
        "id": reverse("home"),
        "name": "Voyager",
        "description": "Costed, day-by-day trips that have been checked.",
        "start_url": reverse("current_trip"),
        "scope": reverse("home"),
        "display": "standalone",
        "background_color": "#faf7f1",
        "theme_color": "#faf7f1",
        "icons": [
            {"src": static(f"img/{name}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": use}
            for name, size, use in icons
        ],
    }
    return JsonResponse(app, content_type="application/manifest+json")


@login_not_required
@require_safe
@cache_control(no_cache=True)
def worker(request: HttpRequest) -> HttpResponse:
    """A view, because a worker looks after only the addresses below its own."""
    script = render_to_string("offline/worker.js", {"version": _digest(_home().content)})
    return HttpResponse(script, content_type="text/javascript")


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _home()


def _home() -> HttpResponse:
    return _whole_page("offline/home.html", _joined("templates/offline/home.js"), {})


@require_safe
@never_cache
def trip_copy(request: HttpRequest, trip_id: str) -> HttpResponse:
    try:
        access = access_for(request, trip_id)
    except Http404:
        return HttpResponse(status=404, headers={ABOUT_HEADER: "null"})
    trip, locale, now = access.trip, access.user.locale, timezone.now()
    # With the date, so that its checks and the copy's own look are never more than a day behind.
    version = f'"{trip.revision}.{trip.status}.{locale}.{now.date()}"'
    if request.headers.get("If-None-Match", "").removeprefix("W/") == version:
        return HttpResponseNotModified()
    plan = trip.stored_plan
    document, stretches = document_of(plan, now=now, locale=locale), outlooks(plan)
    context = {
        "trip": trip,
        "document": document,
        "today": cards(plan, stretches, now, locale),
        "lists": (("On no day", document.undated), ("Ideas", document.ideas)),
        "small_print": SMALL_PRINT,
    }
    about: dict[str, object] = {"url": trip.get_absolute_url(), "title": trip.title, "dates": document.dates}
    if stretches and trip.status != Trip.Status.ARCHIVED:
        about |= {"since": stretches[0].since.timestamp(), "until": stretches[-1].until.timestamp()}
    response = _whole_page("offline/trip.html", _joined(*_TRIP_SCRIPTS), context)
    response[ABOUT_HEADER], response["ETag"] = json.dumps(about), version
    return response


def _whole_page(template: str, script: str, context: dict[str, Any]) -> HttpResponse:
    """With its style and script inside it, under a policy that allows those two and nothing else."""
    style = _joined(*_STYLES)
    html = render_to_string(template, context | {"style": mark_safe(style), "script": mark_safe(script)})
    policy = (
        "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        f"style-src 'sha256-{_digest(style.encode())}'; script-src 'sha256-{_digest(script.encode())}'"
    )
    return HttpResponse(html, headers={"Content-Security-Policy": policy})


def _joined(*paths: str) -> str:
    return "".join((ASSETS_DIR / path).read_text(encoding="utf-8") for path in paths)


def _digest(data: bytes) -> str:
    return b64encode(sha256(data).digest()).decode()
