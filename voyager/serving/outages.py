"""The error page, which tells an outage of the database from a fault in Voyager."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults


def server_error(request: HttpRequest) -> HttpResponse:
    if not isinstance(sys.exception(), OperationalError | InterfaceError):
        return defaults.server_error(request)
    # Without the request, whose user would be looked up in the database.
    return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": "5"})
