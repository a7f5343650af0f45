"""The engine: it reads the trip, and takes the dialogue forward one call at a time."""

from collections.abc import AsyncIterator, Sequence
from itertools import count, takewhile

from django.db.models import Q

from agent.engines.base import Asked, EngineEvent, Text, ToolReply, ToolRequest, TurnContext
from agent.engines.offline.dialogue import Calls, Dialogue
from agent.engines.offline.lanes import memory
from agent.engines.offline.reading import Call, Reading, Setting, Ticket, Together
from agent.engines.offline.understanding import understand
from agent.models import ToolCall, Turn
from agent.threads import slowly
from providers.knowledge.retrieval import has_policy_on
from providers.offers import Offer
from trips import previews
from trips.bookings import ledger, proposals
from trips.bookings.models import Booking
from trips.destinations import stored
from trips.models import Trip
from trips.searches import latest_offers

MAX_QUESTIONS_IN_A_ROW = 4
OUT_OF_STEPS = "That is all I can do in one go. Please ask again for the rest."


class OfflineEngine:
    """Rules in place of a model, over the same tools."""

    def __init__(self, context: TurnContext) -> None:
        self._context = context
        self._ids = count(1)
        self._running: tuple[Dialogue, Calls] | None = None

    async def step(self, replies: Sequence[ToolReply], *, tools_allowed: bool) -> AsyncIterator[EngineEvent]:
        dialogue, call = await slowly(self._advance, replies)
        if call and tools_allowed:
            for each in call.calls if isinstance(call, Together) else [call]:
                yield ToolRequest(f"offline-{next(self._ids)}", each.tool, each.arguments)
            return
        paragraphs = [*dialogue.paragraphs, OUT_OF_STEPS if call else "", dialogue.question]
        yield Text("\n\n".join(filter(None, paragraphs)))
        if dialogue.question:
            yield Asked()

    def _advance(self, replies: Sequence[ToolReply]) -> tuple[Dialogue, Call | Together | None]:
        if self._running is None:
            dialogue = Dialogue(Reading(), lambda: self._context.access.refreshed().trip.plan)
            self._running = dialogue, self._converse(dialogue)
        dialogue, calls = self._running
        dialogue.replies = replies
        try:
            return dialogue, calls.send(replies[0]) if replies else next(calls)
        except StopIteration:
            return dialogue, None

    def _converse(self, dialogue: Dialogue) -> Calls:
        """The profile comes first, because a trip that is still untouched follows it."""
        heard = memory.overhear(self._context.message)
        for call in heard.calls:
            reply = yield call
            if reply.summary not in dialogue.paragraphs:
                dialogue.paragraphs.append(reply.summary)
        setting = self._setting()
        dialogue.reading = heard.rest(setting, self._context.access.refreshed(), understand)
        dialogue.last_question = setting.question
        yield from dialogue.run()

    def _setting(self) -> Setting:
        access = self._context.access.refreshed()
        trip = access.trip
        turns = Turn.objects.filter(trip=trip, author=access.user, pk__lt=self._context.turn_id).order_by(
            "-pk"
        )
        previous = turns.first()
        asked = list(takewhile(lambda turn: turn.asked, turns[:MAX_QUESTIONS_IN_A_ROW]))
        standing = ledger.own(access).filter(status=Booking.Status.CONFIRMED)
        return Setting(
            today=self._context.now.date(),
            plan=trip.plan,
            locale=access.user.locale,
            currency=access.user.currency,
            question=asked[0].reply.rpartition("\n\n")[2] if asked else "",
            earlier=tuple(turn.message for turn in asked),
            previews=tuple((preview.pk, preview.label) for preview in previews.applicable(trip)),
            offers=_offers(trip, previous),
            has_policy_on=has_policy_on,
            bookings=tuple(Ticket(each.pk, each.items, each.reference) for each in standing),
            waiting=tuple((proposal.action, proposal.seller) for proposal in proposals.undecided(access)),
            suggested=stored.choices(trip),
            last_call=_last_call(previous),
        )


def _last_call(turn: Turn | None) -> Call | None:
    row = turn and turn.tool_calls.filter(parent=None, status=ToolCall.Status.DONE).last()
    return Call(row.name, row.arguments) if row else None


def _offers(trip: Trip, previous: Turn | None) -> dict[str, tuple[Offer, ...]]:
    offers = {kind: latest_offers(trip, kind) for kind in ("flights", "stays", "ground")}
    # A draft shows several lists at once, so after one "the first" could be anything.
    calls = ToolCall.objects.filter(turn__trip=trip, parent=None, status=ToolCall.Status.DONE)
    searches = calls.filter(Q(name="draft_trip") | Q(name__startswith="search_"))
    last = searches.last()
    if last and previous and last.turn_id > previous.pk and searches.filter(turn=previous).exists():
        return offers  # Likewise when a companion's list has come after the asker's own.
    return offers | ({"": latest_offers(trip)} if last and last.name != "draft_trip" else {})
