"""Taking a name that has just become known out of what was said before."""

import re
from typing import Any

from django.db.models import Model

from agent.lease import Lease
from agent.models import Epoch, ToolCall, Turn
from agent.privacy.redactor import Redactor
from agent.privacy.spans import Kind
from trips.accounts.models import User
from trips.escalations.models import Remark
from trips.locking import locked
from trips.models import Trip

_KINDS = (Kind.NAME, Kind.PASSPORT)
_ESCAPES = re.compile(r"\\++[nrt]?")  # of JSON, and of JSON within it


def forget(owner: User) -> None:
    for trip in Trip.objects.filter(pk__in=owner.turns.values("trip")):
        redactor = Redactor.of(owner, trip.stored_plan)
        with locked(trip.pk):
            # A history is signed and can't be edited. The next turn starts another from the transcript.
            for epoch in Epoch.objects.filter(trip=trip, member=owner):
                contents = epoch.messages.values_list("content", flat=True)
                if any(redactor.redact(_ESCAPES.sub(" ", each), _KINDS).kinds for each in contents):
                    epoch.delete()
            for call in ToolCall.objects.filter(turn__trip=trip, turn__author=owner):
                _rewrite_call(call, redactor)
            for turn in trip.turns.filter(author=owner):
                _rewrite_turn(turn, redactor)
            for escalation in trip.escalations.filter(traveller=owner):
                _save(escalation, {"context": redactor.text(escalation.context, _KINDS)})
                for remark in escalation.remarks.filter(kind=Remark.Kind.ASKED):
                    _save(remark, {"text": redactor.text(remark.text, _KINDS)})


def _rewrite_call(call: ToolCall, redactor: Redactor) -> None:
    fields = ("arguments", "summary", "question", "result", "error")
    values = {field: redactor.json(getattr(call, field), _KINDS) for field in fields}
    _save(call, values | {"label": redactor.text(call.label, _KINDS)[:300]})


def _rewrite_turn(turn: Turn, redactor: Redactor) -> None:
    message = redactor.redact(turn.message, _KINDS)
    values = {field: redactor.text(getattr(turn, field), _KINDS) for field in ("reply", "correction")}
    kinds = list(dict.fromkeys([*turn.redacted, *message.kinds]))
    if _save(turn, {**values, "message": message.text, "redacted": kinds}):
        Lease.of(turn).announce()


def _save(row: Model, values: dict[str, Any]) -> bool:
    changed = {field: value for field, value in values.items() if value != getattr(row, field)}
    return bool(changed and type(row)._default_manager.filter(pk=row.pk).update(**changed))
