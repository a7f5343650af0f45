"""How the page is answered when it asks for a change: with what was done, or why it wasn't."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_POST

from trips import changes
from trips.access import Access, Role
from trips.planning.plan import Change, Plan, PlanError
from trips.searches import Searches
from trips.views.panels import TABS
from trips.views.reading import Reading, access_for

F = TypeVar("F", bound=forms.Form)
View = Callable[..., HttpResponse]


class Invalid(PlanError):
    def __init__(self, form: forms.Form) -> None:
        super().__init__(" ".join(str(error) for errors in form.errors.values() for error in errors))
        self.form = form


class Clash(PlanError):
    """A form would replace a change, up to this revision, that its sender hasn't seen."""

    def __init__(self, message: str, revision: int) -> None:
        super().__init__(message)
        self.revision = revision


@dataclass(frozen=True)
class Edit:
    """One request to change a trip."""

    access: Access
    data: QueryDict
    searches: Searches
    now: datetime
    tab: str = ""  # the one in view

    def __getitem__(self, name: str) -> str:
        return str(self.data.get(name, ""))

    def number(self, name: str) -> int | None:
        text = self[name]
        if text and not (text.isdecimal() and len(text) < 10):
            raise PlanError("That didn't make sense. Reload the page and try again.")
        return int(text) if text else None


def valid(form: F) -> F:
    if not form.is_valid():
        raise Invalid(form)
    return form


def answering(view: Callable[[Edit], HttpResponse]) -> View:
    """A view for an editor's POST, whose `PlanError` is shown rather than raised."""

    @require_POST
    @wraps(view)
    def answer(request: HttpRequest, trip_id: str) -> HttpResponse:
        access = access_for(request, trip_id, Role.EDITOR)
        try:
            tab = request.headers.get("X-Tab", "")
            return view(Edit(access, request.POST, Searches(access.trip), timezone.now(), tab))
        except PlanError as error:
            return _refusal(request, error)

    return answer


def changing(make: Callable[[Edit, Plan], Change]) -> View:
    """A view that saves the change that `make` works out, and offers to undo it."""

    @wraps(make)
    def view(edit: Edit) -> HttpResponse:
        change = changes.apply(edit.access, lambda plan: make(edit, plan))
        return done(edit, change.summary, notes=change.notes)

    return answering(view)


def done(edit: Edit, summary: str = "", **context: Any) -> HttpResponse:
    reading = Reading(edit.access.refreshed())
    changed = reading.trip.revision > edit.access.trip.revision
    # The tab in view comes with the answer, which saves the page a second request.
    tab = TABS.get(edit.tab) if changed else None
    panel = tab and tab.draw(reading)
    html = reading.draw("trips/done.html", summary=summary, changed=changed, tab=tab, panel=panel, **context)
    return HttpResponse(
        html, headers={"HX-Trigger": "saved"} | ({"X-Version": reading.version} if tab else {})
    )


def _refusal(request: HttpRequest, error: PlanError) -> HttpResponse:
    """A form that names a place for its problems is told there. Either way, what was typed is left alone."""
    in_form = request.headers.get("HX-Target", "").endswith("-problems")
    context = {
        "problem": str(error),
        "form": error.form if isinstance(error, Invalid) else None,
        "told": error.revision if isinstance(error, Clash) else None,
    }
    return HttpResponse(render_to_string(f"trips/{'problems' if in_form else 'refused'}.html", context))
