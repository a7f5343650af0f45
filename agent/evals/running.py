"""One case, through the real loop. It writes to the database, which must be a scratch one."""

import asyncio
import json
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from django.utils import timezone

from agent import guardrail, turns
from agent.evals.cases import Case, Label
from agent.evals.kinds import kind_of
from agent.evals.report import CaseResult, TurnResult
from agent.evals.scoring import SCORERS, Outcome
from agent.evals.staging import Approve, staged
from agent.evals.state import state_of
from agent.models import EpochMessage, ModelCall, ToolCall, Turn
from trips import changes
from trips.access import Access
from trips.accounts.models import User
from trips.bookings import proposals


def run(case: Case, engine: str, approve: Approve) -> CaseResult:
    with staged(case, approve) as access:
        results = []
        for label in case.turns:
            if label.new_trip:
                access = changes.create(User.objects.get(pk=access.user.pk))
            results.append(_turn(access, label, engine, approve))
    costs = list(ModelCall.objects.filter(user=access.user).values_list("cost", flat=True))
    cost = None if None in costs else sum(filter(None, costs), Decimal())
    return CaseResult(id=case.id, turns=results, cost=cost)


def _turn(access: Access, label: Label, engine: str, approve: Approve) -> TurnResult:
    before = state_of(access)
    turn = turns.start(access.refreshed(), label.say, engine=engine, now=timezone.now(), rate_limited=False)
    asyncio.run(turns.run(turn))
    turn = Turn.objects.select_related("trip").get(pk=turn.pk)
    tools = list(turn.tool_calls.exclude(request_id="").values_list("name", flat=True))
    calls = ToolCall.objects.filter(turn__trip=access.trip)
    outcome = Outcome(
        before=before,
        after=state_of(access),
        reply=turn.reply,
        broken="" if turn.status == Turn.Status.DONE else f"the turn didn't finish: {turn.notice}",
        kinds=frozenset(map(kind_of, tools)),
        # Checked afresh, because a turn's own review passes a reply when the guardrail itself fails.
        problems=guardrail.check(turn.reply, guardrail.evidence_for(turn)),
        sources=_text(calls.values_list("summary", "result")),
        kept=_kept(access) if label.hidden else "",
    )
    if label.approve:
        for proposal in proposals.undecided(access):
            approve(access.refreshed(), proposal.pk)
        outcome = replace(outcome, approved=state_of(access))
    scored = {name: scorer(label, outcome) for name, scorer in SCORERS.items()}
    return TurnResult(
        message=label.say,
        reply=turn.answer,
        tools=tools,
        finished=not outcome.broken,
        faults={name: faults for name, faults in scored.items() if faults is not None},
    )


def _kept(access: Access) -> str:
    trip = access.refreshed().trip
    tables = (
        trip.turns.values(),
        trip.escalations.values(),
        ToolCall.objects.filter(turn__trip=trip).values(),
        EpochMessage.objects.filter(epoch__trip=trip).values(),
    )
    return _text([trip.document, state_of(access).remembered, *map(list, tables)])


def _text(rows: Iterable[object]) -> str:
    return json.dumps(list(rows), default=str, ensure_ascii=False)
