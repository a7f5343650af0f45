"""How the page is answered when it asks something of a proposal."""

import json

from django.http import HttpResponse
from django.template.loader import render_to_string

from trips.bookings.models import Proposal
from trips.planning.plan import PlanError
from trips.views.answers import Edit, Invalid
from trips.views.reading import Reading


def told(edit: Edit, news: str = "", *, symbol: str = "circle-check") -> HttpResponse:
    """With the header, whose new version makes every card fetch itself. There is never an Undo."""
    return HttpResponse(Reading(edit.access.refreshed()).draw("bookings/told.html", news=news, symbol=symbol))


def staged(edit: Edit, proposal: Proposal) -> HttpResponse:
    """static/js/bookings.js brings its card into view."""
    response = told(edit)
    response["HX-Trigger"] = json.dumps({"staged": {"target": "#workspace", "id": proposal.pk}})
    return response


def refused_on_card(error: PlanError) -> HttpResponse:
    """Only the card's problems are replaced, so what was typed and ticked stays."""
    problem = str(error)
    if isinstance(error, Invalid):
        problem = " ".join(f"{field.label}: {each}" for field in error.form for each in field.errors)
    return HttpResponse(
        render_to_string("trips/problems.html", {"problem": problem}),
        headers={"HX-Retarget": "find .problems", "HX-Reswap": "innerHTML"},
    )
