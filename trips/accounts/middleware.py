from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from trips.accounts.clients import network_of
from trips.accounts.limits import allow


class RequestLimitMiddleware(MiddlewareMixin):
    """Limits each account, and each address that isn't signed in."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        key = str(request.user.pk or network_of(request))
        if allow("request", key, limit=settings.VOYAGER_REQUESTS_PER_MINUTE, seconds=60):
            return None
        response = render(request, "429.html", status=429)
        response["Retry-After"] = "60"
        return response


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        # htmx would follow a redirect and swap the sign-in page into a fragment; reloading gets there whole.
        if request.headers.get("HX-Request"):
            return HttpResponse(status=403, headers={"HX-Refresh": "true"})
        return super().handle_no_permission(request, view_func)
