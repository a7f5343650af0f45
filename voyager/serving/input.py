"""What every request goes through before a view reads it."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from agent.storable import storable_text


class StorableInputMiddleware(MiddlewareMixin):
    """No view, the admin's and allauth's included, is handed text that a database would refuse."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if "\0" in request.path:
            raise Http404
        try:
            request.GET, request.POST = _storable(request.GET), _storable(request.POST)  # type: ignore[assignment]
        except RequestDataTooBig:
            return _refusal(request, f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g} MiB of text")
        except TooManyFieldsSent:
            return _refusal(request, f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields")
        except TooManyFilesSent:
            return _refusal(request, f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files")
        except (LookupError, UnicodeError):  # Django takes any codec as a charset, rot13 included
            return render(request, "400.html", status=400)
        return None


def _storable(fields: QueryDict) -> QueryDict:
    if all(text == storable_text(text) for name, values in fields.lists() for text in (name, *values)):
        return fields
    mended = QueryDict(mutable=True)
    for name, values in fields.lists():
        mended.setlist(storable_text(name), list(map(storable_text, values)))
    return mended


def _refusal(request: HttpRequest, limit: str) -> HttpResponse:
    return render(request, "400.html", {"cause": f"A form can hold up to {limit}."}, status=400)
