"""Everything that a button or a form does to a trip."""

from dataclasses import replace
from datetime import date

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from providers.places import Place
from providers.queries import ExperienceQuery, Query
from trips import changes, drafting, previews
from trips.access import Role
from trips.details import require_details
from trips.forms.brief import AllowancesForm, BriefForm
from trips.models import Trip
from trips.planning import briefing, edits
from trips.planning.brief import Need
from trips.planning.findings import Remedy
from trips.planning.legs import flight_query, ground_query, is_home_leg, legs_of
from trips.planning.needs import query_for_nights
from trips.planning.plan import Change, Plan, PlanError
from trips.planning.refresh import refresh
from trips.planning.search_words import title_of
from trips.tastes import observing
from trips.views.answers import Edit, answering, changing, done, valid
from trips.views.clashes import refuse_to_overwrite
from trips.views.reading import access_for

OUT_OF_DATE = "That no longer applies to this trip. Reload the page and try again."


@changing
def select(edit: Edit, plan: Plan) -> Change:
    change = drafting.select(plan, edit["id"], edit.searches, edit.now)
    return observing.picked(edit.access, plan, change, edit["id"])


@changing
def remove(edit: Edit, plan: Plan) -> Change:
    return observing.removed(edit.access, plan, edits.remove(plan, edit["id"], edit.searches), edit["id"])


@changing
def pin(edit: Edit, plan: Plan) -> Change:
    return edits.pin(plan, edit["id"], pinned=edit["pinned"] != "false")


@changing
def shelve(edit: Edit, plan: Plan) -> Change:
    return edits.shelve(plan, edit["id"])


@changing
def replan(edit: Edit, plan: Plan) -> Change:
    try:
        day = date.fromisoformat(edit["day"])
    except ValueError:
        raise PlanError(OUT_OF_DATE) from None
    require_details(plan, [day])
    return edits.replan_days(plan, edit.searches, edit.now.date(), [day], afresh=True)


@changing
def repair(edit: Edit, plan: Plan) -> Change:
    if edit["remedy"] not in list(Remedy):
        raise PlanError(OUT_OF_DATE)
    return drafting.repair(plan, Remedy(edit["remedy"]), edit["id"], edit.searches, edit.now)


@changing
def refresh_prices(edit: Edit, plan: Plan) -> Change:
    return refresh(plan, edit.searches.afresh())


@changing
def rename(edit: Edit, plan: Plan) -> Change:
    refuse_to_overwrite(edit, lambda one: {"the name": one.title})
    return edits.rename(plan, edit["title"])


@changing
def undo(edit: Edit, plan: Plan) -> Change:
    """`seen` is the revision that the page showed, so that nobody undoes a change that they haven't seen."""
    access = edit.access.refreshed()
    if edit.number("seen") not in (None, access.trip.revision):
        raise PlanError("The trip has changed since then. Open History to go further back.")
    return changes.undoing(access, plan, edit.number("number"))


@changing
def apply_preview(edit: Edit, plan: Plan) -> Change:
    return previews.applying(edit.access, plan, edit["id"])


@answering
def discard_preview(edit: Edit) -> HttpResponse:
    previews.discard(edit.access, edit["id"])
    return done(edit, "Discarded. The trip is as it was")


@changing
def save_brief(edit: Edit, plan: Plan) -> Change:
    # Against the plan that the form showed: what someone else has changed since must not be changed back.
    seen = edit.access.trip.revisions.filter(number=edit.number("seen") or 0).first()
    if seen is None or not edit["seen"]:
        raise PlanError(OUT_OF_DATE)
    form = valid(BriefForm(seen.stored_plan, edit.data))
    update = form.update
    if not update.model_fields_set:
        return Change(plan, "Nothing in the brief has changed")
    refuse_to_overwrite(edit, form.replaced_in)
    drafted = drafting.redraft(plan, update, edit.searches, edit.now)
    if drafted.problem:
        raise PlanError(drafted.problem)
    return replace(drafted, notes=(drafted.question,)) if drafted.question else drafted


@changing
def save_allowances(edit: Edit, plan: Plan) -> Change:
    form = valid(AllowancesForm(plan, edit.data))
    refuse_to_overwrite(edit, form.replaced_in)
    briefed = briefing.update_brief(plan, form.update, edit.now.date())
    return Change(briefed.plan, "Changed the allowances" if briefed.plan != plan else "Nothing has changed")


@answering
def search(edit: Edit) -> HttpResponse:
    plan = edit.access.trip.plan
    query = _query(plan, edit["kind"], edit.number("number") or 1)
    if query is None:
        raise PlanError(OUT_OF_DATE)
    return done(edit, title_of(query), notes=[edit.searches.show(query, plan).summary])


def _query(plan: Plan, kind: str, number: int) -> Query | None:
    if kind == "experiences":
        place = edits.stop_numbered(plan, number).place
        return ExperienceQuery(place=place) if isinstance(place, Place) else None
    if kind == "stays":
        stop = edits.stop_numbered(plan, number)
        searched = plan.brief.lodging is Need.SEARCH
        return query_for_nights(plan, stop, stop.arrive, stop.depart) if searched else None
    legs = legs_of(plan)
    leg, from_home = next((leg for leg in legs if leg.number == number), None), is_home_leg(plan, number)
    if leg is None or (from_home and plan.brief.transport is not Need.SEARCH):
        return None
    if kind == "ground":
        return ground_query(plan, leg.origin, leg.destination, leg.day)
    return flight_query(
        plan, [each for each in legs if is_home_leg(plan, each.number)] if from_home else [leg]
    )


@answering
def set_status(edit: Edit) -> HttpResponse:
    if edit["status"] not in Trip.Status.values:
        raise PlanError(OUT_OF_DATE)
    changes.set_status(edit.access, Trip.Status(edit["status"]))
    return done(edit, f"Marked as {edit['status']}")


@require_POST
def delete(request: HttpRequest, trip_id: str) -> HttpResponse:
    access = access_for(request, trip_id, Role.OWNER)
    try:
        changes.delete(access)
    except PlanError as error:
        messages.error(request, str(error))
        return redirect(f"{access.trip.get_absolute_url()}?tab=bookings")
    messages.success(request, f"Deleted “{access.trip.title}”.")
    return redirect("home")
