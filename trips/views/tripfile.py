"""The trip file, out and back in."""

import json

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from trips import changes
from trips.accounts.limits import allow
from trips.exports import tripfile
from trips.exports.tripfile.importing import imported
from trips.planning.plan import Change
from trips.views.reading import access_for, traveller

IMPORTS_A_MINUTE = 20


@require_safe
@never_cache
def download(request: HttpRequest, trip_id: str) -> HttpResponse:
    trip = access_for(request, trip_id).trip
    text = json.dumps(tripfile.dump(trip.stored_plan, now=timezone.now()), indent=2, ensure_ascii=False)
    name = f"{slugify(trip.title, allow_unicode=True)[:60] or 'trip'}.json"
    response = HttpResponse(f"{text}\n", content_type="application/json")
    response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    return response


@require_http_methods(["GET", "HEAD", "POST"])
def import_trip(request: HttpRequest) -> HttpResponse:
    context = {"megabytes": tripfile.MAX_BYTES // 10**6}
    if request.method != "POST":
        return render(request, "trips/import.html", context)
    try:
        change = _change_in(request)
    except tripfile.TripFileError as error:
        return render(request, "trips/import.html", {**context, "refusal": str(error)})
    with transaction.atomic():
        access = changes.create(traveller(request))
        changes.apply(access, lambda _: change)
    messages.info(request, " ".join(change.notes))
    return redirect(access.trip)


def _change_in(request: HttpRequest) -> Change:
    if "file" not in request.FILES:
        raise tripfile.TripFileError("Choose a trip file first.")
    if not allow("import", str(request.user.pk), limit=IMPORTS_A_MINUTE, seconds=60):
        raise tripfile.TripFileError(f"The limit is {IMPORTS_A_MINUTE} files a minute. Wait, and try again.")
    data = request.FILES.getlist("file")[0].read(tripfile.MAX_BYTES + 1)
    return imported(tripfile.read(data), now=timezone.now())
