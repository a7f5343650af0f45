"""What every page with a secret in its address needs."""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from trips.accounts.clients import network_of
from trips.accounts.limits import allow

READS_PER_MINUTE = 30


def opened_by_token(view: Callable[[HttpRequest, str], HttpResponse]) -> Callable[..., HttpResponse]:
    """Open to anyone, limited for each network address, and kept from caches, indexes and referrers."""

    @wraps(view)
    def guarded(request: HttpRequest, token: str) -> HttpResponse:
        if allow("token-page", network_of(request), limit=READS_PER_MINUTE, seconds=60):
            response = view(request, token)
        else:
            response = render(request, "429.html", status=429)
            response["Retry-After"] = "60"
        response["X-Robots-Tag"] = "noindex, nofollow"
        # Not "no-referrer": OpenStreetMap's tiles and the check of a form's origin both need the origin.
        response["Referrer-Policy"] = "strict-origin"
        return response

    return login_not_required(never_cache(guarded))
