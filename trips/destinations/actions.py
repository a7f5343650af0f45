"""The button that plans a suggested place."""

from dataclasses import replace

from trips import drafting
from trips.destinations.stored import Suggested
from trips.planning.plan import Change, Plan, PlanError
from trips.planning.settle import settle
from trips.planning.summary import of_cost
from trips.planning.updates import BriefUpdate
from trips.views.actions import OUT_OF_DATE
from trips.views.answers import Edit, changing


@changing
def plan_destination(edit: Edit, plan: Plan) -> Change:
    row = edit.access.trip.suggestions.filter(pk=edit.number("suggestion") or 0).first()
    suggested = row and Suggested.of(row)
    idea = suggested and next((idea for idea in suggested.ideas if idea.place.id == edit["place"]), None)
    if not (suggested and idea):
        raise PlanError(OUT_OF_DATE)
    if idea.start < edit.now.date():
        raise PlanError("The dates of that suggestion have passed. Ask for ideas again.")
    said = suggested.update_for(idea)
    if not suggested.pending and plan.brief.start != idea.start:
        said["start"] = idea.start  # an older card is for the month that it shows
    update = BriefUpdate.model_validate(said)
    drafted = drafting.redraft(plan, update, edit.searches, edit.now)
    if not drafted.searched:
        raise PlanError(drafted.problem or drafted.question)
    notes = (of_cost(settle(drafted.plan)), *drafted.notes)
    return replace(drafted, summary=f"Planned {idea.place.name}", notes=notes)
