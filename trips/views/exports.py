"""The Export sheet: downloads, the calendar feed and email."""

from typing import Any
from urllib.parse import urlencode, urlsplit

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST, require_safe

from trips.access import Access, access_trip
from trips.accounts.limits import allow
from trips.exports import mail, outbox
from trips.exports.fonts import MissingFont
from trips.exports.formats import FORMATS
from trips.exports.pdf import check_fonts
from trips.exports.saved import Exports
from trips.models import CalendarFeed
from trips.views.reading import access_for

DOWNLOADS_PER_MINUTE = 30
FEED_READS_PER_HOUR = 60
_NOT_SENT = "The email couldn't be sent. Tell the person who runs this Voyager, or download the PDF."
ONLY_HERE = ("localhost", "127.0.0.1", "::1")


class EmailForm(forms.Form):
    address = forms.EmailField(
        max_length=254,
        error_messages=dict.fromkeys(
            ("invalid", "required"), "Enter one email address, such as ana@example.com."
        ),
    )

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        try:
            address.rpartition("@")[2].encode("idna")
        except UnicodeError:
            raise forms.ValidationError(self.fields["address"].error_messages["invalid"]) from None
        return address


@require_GET
@never_cache
def sheet(request: HttpRequest, trip_id: str) -> HttpResponse:
    access = access_for(request, trip_id)
    plan = access.trip.stored_plan
    context = _feed_context(request, access) | {"has_samples": any(item.is_sample for item in plan.items)}
    return render(request, "trips/exports/sheet.html", context)


@require_GET
@never_cache
def download(request: HttpRequest, trip_id: str, extension: str) -> HttpResponse:
    access = access_for(request, trip_id)
    if extension not in FORMATS:
        raise Http404("No such format.")
    if not allow("export", str(access.user.pk), limit=DOWNLOADS_PER_MINUTE, seconds=60):
        return render(request, "429.html", status=429)
    exports = Exports(access)
    try:
        response = HttpResponse(exports.content(extension), FORMATS[extension].media_type)
    except MissingFont as error:
        return render(
            request, "trips/exports/no_font.html", {"problem": error, "trip": access.trip}, status=422
        )
    response["Content-Disposition"] = (
        content_disposition_header(True, exports.name(extension)) or "attachment"
    )
    return response


@require_POST
def email(request: HttpRequest, trip_id: str) -> HttpResponse:
    access, form = access_for(request, trip_id), EmailForm(request.POST)
    address = form.cleaned_data["address"] if form.is_valid() else ""
    if problem := (_post(access, address) if address else form.errors["address"][0]):
        return render(request, "trips/problems.html", {"problem": problem})
    return render(request, "trips/exports/sent.html", {"address": address, "queued": settings.REDIS_URL})


def _post(access: Access, address: str) -> str:
    """Why it wasn't sent or queued, or nothing."""
    try:
        check_fonts(Exports(access).document)
    except MissingFont as error:
        return f"Nothing was sent, because the PDF can't be made. {error}"
    if refusal := mail.refusal(access, address):
        return refusal
    if not settings.REDIS_URL:
        return "" if mail.send(access, address) else _NOT_SENT
    from trips import tasks  # Celery is slow to load, and an embedded server has no need of it

    outbox.add(access, address)
    tasks.hasten(tasks.send_emails)
    return ""


@require_POST
def open_feed(request: HttpRequest, trip_id: str) -> HttpResponse:
    access = access_for(request, trip_id)
    CalendarFeed.objects.get_or_create(trip=access.trip, user=access.user)
    return render(request, "trips/exports/feed.html", _feed_context(request, access) | {"opened": True})


@require_POST
def close_feed(request: HttpRequest, trip_id: str) -> HttpResponse:
    access = access_for(request, trip_id)
    access.trip.feeds.filter(user=access.user).delete()
    return render(request, "trips/exports/feed.html", {"trip": access.trip, "closed": True})


def _feed_context(request: HttpRequest, access: Access) -> dict[str, Any]:
    found = access.trip.feeds.filter(user=access.user).first()
    if found is None:
        return {"trip": access.trip}
    url = request.build_absolute_uri(found.get_absolute_url())
    webcal = f"webcal://{url.partition('://')[2]}"
    return {
        "trip": access.trip,
        "feed_url": url,
        "webcal_url": webcal,
        "google_url": f"https://calendar.google.com/calendar/r?{urlencode({'cid': webcal})}",
        "only_here": urlsplit(url).hostname in ONLY_HERE,
    }


@login_not_required
@require_safe
@never_cache
def feed(request: HttpRequest, token: str) -> HttpResponse:
    """The token is the only credential, and lasts only while the person who made it may see the trip."""
    found = get_object_or_404(CalendarFeed.objects.select_related("user"), token=token)
    if not allow("feed", token, limit=FEED_READS_PER_HOUR, seconds=3600):
        return HttpResponse("Try again later.", "text/plain", status=429, headers={"Retry-After": "3600"})
    content = Exports(access_trip(found.user, found.trip_id)).content("ics")
    return HttpResponse(content, FORMATS["ics"].media_type, headers={"X-Robots-Tag": "noindex"})
