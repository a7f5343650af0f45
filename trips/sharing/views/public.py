"""The page behind a public link."""

from itertools import pairwise
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from providers.geo import Position
from trips.access import plan_by_public_link
from trips.accounts.tokens import opened_by_token
from trips.planning.plan import Kind
from trips.sharing.itinerary import Day, itinerary_of
from trips.views.scenes import Pen, great_circle


@opened_by_token
@require_safe
def public(request: HttpRequest, token: str) -> HttpResponse:
    """Drawn without the request, so that it is the same for everyone and sets no cookie."""
    try:
        itinerary = itinerary_of(plan_by_public_link(token))
    except Http404:
        return HttpResponse(render_to_string("sharing/public_off.html"), status=404)
    pen = Pen()
    context = {
        "itinerary": itinerary,
        "scenes": {f"day-{number}": _scene(number, day, pen) for number, day in enumerate(itinerary.days, 1)},
        "tiles": settings.VOYAGER_MAP_TILES,
    }
    return HttpResponse(render_to_string("sharing/public.html", context))


def _scene(number: int, day: Day, pen: Pen) -> dict[str, Any]:
    """In the form that static/js/map.js draws."""

    def path(positions: list[Position]) -> list[tuple[float, float]]:
        return [pen.to(position) for position in positions]

    arcs = [
        {"key": "", "path": path(great_circle(start.position, end.position)), "ends": [start.name, end.name]}
        for start, end in pairwise(day.towns)
        if start.position and end.position
    ]
    pins = [
        {
            "key": f"line-{number}-{index}",
            "title": line.title,
            "label": line.number or "",
            "stay": line.kind is Kind.STAY,
            "at": pen.to(line.position),
        }
        for index, line in enumerate(day.lines, 1)
        if line.position
    ]
    towns = path([town.position for town in day.towns if town.position])
    ways = [] if arcs else [{"key": "", "path": [pin["at"] for pin in pins]}]
    return {"pins": pins, "ways": ways, "arcs": arcs, "towns": towns}
