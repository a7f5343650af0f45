"""Changes that are worked out, shown, and only then applied or discarded."""

import hashlib
import json
from dataclasses import replace
from datetime import datetime

from django.db import transaction

from trips import events
from trips.access import Access, Role
from trips.changes import AppliedPreview
from trips.details import comparable, restricted_in, without_details, without_quotes
from trips.models import Preview, Trip, dump_plan
from trips.planning.compare import effects
from trips.planning.plan import Change, Plan, PlanError
from trips.planning.settle import settle


def propose(trip: Trip, base: Plan, change: Change, now: datetime) -> Preview:
    plan = settle(change.plan)
    sentences = [*change.notes, *effects(settle(base), plan, now)]
    names = {offer.name for offer in (*restricted_in(base), *restricted_in(plan))}
    return trip.previews.create(
        label=change.summary[:200],
        base=_digest(base),
        document=dump_plan(plan),
        effects=without_quotes(sentences, names, "This affects {}. If you apply it, look at the checks."),
    )


def applicable(trip: Trip) -> list[Preview]:
    """Those still open that were worked out from the plan as it now is, oldest first."""
    waiting = trip.previews.filter(status=Preview.Status.OPEN).order_by("created_at")
    return list(waiting.filter(base=_digest(trip.stored_plan))) if waiting.exists() else []


def applying(access: Access, plan: Plan, preview_id: str) -> Change:
    preview = _get(access, preview_id)
    if comparable(replace(preview.stored_plan, memos=plan.memos)) == comparable(plan):
        return Change(plan, f"Already applied: {preview.label}")
    if preview.status == Preview.Status.DISCARDED:
        raise PlanError("That preview was discarded. Ask again for a fresh one.")
    if preview.base != _digest(plan):
        raise PlanError("The trip has changed since that preview was made. Ask again for a fresh one.")
    applied = replace(preview.plan, memos=plan.memos)
    return AppliedPreview(applied, f"Applied “{preview.label}”", preview_id=preview.pk)


@transaction.atomic
def discard(access: Access, preview_id: str) -> None:
    access.require(Role.EDITOR)
    still_open = Preview.objects.filter(pk=_get(access, preview_id).pk, status=Preview.Status.OPEN)
    if still_open.update(status=Preview.Status.DISCARDED):
        events.publish(access.trip.pk, events.TRIP_CHANGED)


def _get(access: Access, preview_id: str) -> Preview:
    if preview := access.trip.previews.filter(pk=preview_id).first():
        return preview
    raise PlanError("This trip has no such preview.")


def _digest(plan: Plan) -> str:
    """Without the specialists' notes: asking for advice on a preview must not void it."""
    document = {key: part for key, part in dump_plan(settle(without_details(plan))).items() if key != "memos"}
    return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
