"""A thread opens over the page. Its comments are a live region, and its form lies outside that."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from trips.opinions import comments, votes
from trips.planning.plan import PlanError
from trips.views.reading import Reading, access_for


@require_GET
def thread(request: HttpRequest, trip_id: str, key: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    if found := comments.thread(reading.trip, key):
        return _draw(reading, "thread", key, thread=found)
    return _refused(reading, comments.GONE)


@require_GET
def said(request: HttpRequest, trip_id: str, key: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    return _draw(reading, "said", key, thread=comments.thread(reading.trip, key))


@require_POST
def comment(request: HttpRequest, trip_id: str, key: str) -> HttpResponse:
    reading, text = Reading(access_for(request, trip_id)), request.POST.get("text", "")
    try:
        comments.add(reading.access, key, text)
    except PlanError as error:
        told = reading.draw("trips/problems.html", problem=error)
        return HttpResponse(told, headers={"HX-Retarget": "#comment-problems", "HX-Reswap": "innerHTML"})
    return _draw(reading, "posted", key, thread=comments.thread(reading.trip, key))


@require_POST
def delete(request: HttpRequest, trip_id: str, key: str, comment_id: int) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    comments.delete(reading.access, comment_id)
    return _draw(reading, "said", key, thread=comments.thread(reading.trip, key))


@require_POST
def vote(request: HttpRequest, trip_id: str) -> HttpResponse:
    """The button says which way it goes, so a double click or a second tab can't undo a vote."""
    reading = Reading(access_for(request, trip_id))
    offer_id, key = (request.POST.get(name, "") for name in ("offer", "withdraw"))
    try:
        if key:
            votes.withdraw(reading.access, key)
        else:
            votes.cast(reading.access, offer_id)
    except PlanError as error:
        return _refused(reading, str(error))
    return HttpResponse(Reading(reading.access.refreshed()).draw("trips/head.html", pushed=True))


def _draw(reading: Reading, name: str, key: str, *, thread: comments.Thread | None) -> HttpResponse:
    return HttpResponse(
        reading.draw(f"opinions/{name}.html", key=key, thread=thread, longest=comments.LONGEST)
    )


def _refused(reading: Reading, problem: str) -> HttpResponse:
    return HttpResponse(reading.draw("trips/refused.html", problem=problem), headers={"HX-Reswap": "none"})
