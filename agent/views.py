from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from agent import transcript
from trips.views.reading import Reading, access_for


@require_GET
def earlier_turns(request: HttpRequest, trip_id: str, last: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    page = transcript.page_of(reading, int(last))
    entries = transcript.entries(reading, page)
    return HttpResponse(reading.draw("agent/placed.html", entries=entries, earlier=page.earlier))
