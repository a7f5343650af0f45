"""The conversation as the page shows it: turns, their trails and their cards."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString

from agent import markdown, turns
from agent.models import ToolCall, Turn
from providers import gateway
from trips.planning.plan import Kind, Plan
from trips.planning.search_words import title_of
from trips.views import cards
from trips.views.reading import Reading

TURNS_A_PAGE = 8
# With these two, a turn's fragment has a bounded size, however long the trip.
STEPS_SHOWN = 150
CARDS_PUSHED = 6
LISTS_OPEN = 2
SUGGESTIONS = 3


@dataclass
class Step:
    call: ToolCall
    searches: list[ToolCall] = field(default_factory=list)


@dataclass
class ShownCard:
    kind: str
    id: str
    url: str
    title: str = ""
    symbol: str = ""
    open: bool = True
    html: str = ""  # empty for one that the page fetches when it comes into view


@dataclass
class Exchange:
    turn: Turn
    reply: SafeString
    steps: list[Step]
    cards: list[ShownCard]
    can_retry: bool

    @property
    def search_count(self) -> int:
        return sum(len(step.searches) for step in self.steps)

    @property
    def milliseconds(self) -> int:
        return sum(step.call.milliseconds or 0 for step in self.steps)


def turns_of(reading: Reading) -> QuerySet[Turn]:
    calls = ToolCall.objects.defer("arguments", "result")
    return reading.trip.turns.order_by("-pk").prefetch_related(Prefetch("tool_calls", calls))


def page_of(reading: Reading, last: int | None = None) -> tuple[list[Turn], int | None]:
    """Some turns, oldest first, up to `last` or the newest; and the id of the one before them."""
    newest = list((turns_of(reading).filter(pk__lte=last) if last else turns_of(reading))[: TURNS_A_PAGE + 1])
    return newest[:TURNS_A_PAGE][::-1], newest[-1].pk if len(newest) > TURNS_A_PAGE else None


def exchanges(
    reading: Reading, shown: Sequence[Turn], latest: Turn | None, sent: Container[str] = ()
) -> list[Exchange]:
    """Only the latest turn comes with its cards drawn, and without those whose URLs are in `sent`."""
    wanted = {turn.pk: _cards_of(turn) for turn in shown}
    ids = [card_id for found in wanted.values() for kind, card_id in found if kind == "listing"]
    queries = dict(reading.trip.listings.filter(pk__in=ids).values_list("pk", "search__query"))
    return [
        Exchange(
            turn,
            markdown.to_html(turn.reply),
            _steps_of(turn),
            list(_shown_cards(reading, wanted[turn.pk], queries, sent, drawn=turn == latest)),
            can_retry=turn == latest and turn.ended_early and turn.author_id == reading.access.user.pk,
        )
        for turn in shown
    ]


def prompts(reading: Reading, latest: Turn | None) -> dict[str, Any]:
    """What goes around the message box."""
    idle = latest is None or (latest.status == Turn.Status.DONE and not latest.asked)
    offered = _follow_ups(reading.trip.plan) if idle and reading.access.can_edit else ()
    said = latest.message.casefold() if latest else ""
    return {
        "running": bool(latest and latest.is_running),
        "engine": turns.default_engine(),
        "suggestions": [text for text in offered if text.casefold() != said][:SUGGESTIONS],
    }


def _follow_ups(plan: Plan) -> Iterator[str]:
    if not plan.items:
        return
    flies = any(flight.offer for flight in plan.of_kind(Kind.FLIGHT))
    if flies:
        yield "Find cheaper flights"
    if not any("cooking" in item.title.lower() for item in (*plan.items, *plan.ideas)):
        yield "Add a cooking class"
    yield f"What if we {'fly out' if flies else 'leave'} a day later?"
    if any(stay.offer for stay in plan.of_kind(Kind.STAY)):
        yield "Find a cheaper hotel"


def _steps_of(turn: Turn) -> list[Step]:
    calls = list(turn.tool_calls.all())
    steps = {call.pk: Step(call) for call in [call for call in calls if not call.parent_id][-STEPS_SHOWN:]}
    for search in [call for call in calls if call.parent_id in steps][-STEPS_SHOWN:]:
        steps[search.parent_id or 0].searches.append(search)
    return list(steps.values())


def _cards_of(turn: Turn) -> list[tuple[str, str]]:
    """What needs a decision comes first, and the sum last."""
    found = dict.fromkeys((card["kind"], card["id"]) for call in turn.tool_calls.all() for card in call.cards)
    return sorted(found, key=lambda card: ("proposal", "preview", "listing", "budget").index(card[0]))[
        :STEPS_SHOWN
    ]


def _shown_cards(
    reading: Reading,
    wanted: Sequence[tuple[str, str]],
    queries: dict[int, Any],
    sent: Container[str],
    *,
    drawn: bool,
) -> Iterator[ShownCard]:
    lists = [card_id for kind, card_id in wanted if kind == "listing"]
    for position, (kind, card_id) in enumerate(wanted):
        card = ShownCard(
            kind, card_id, reverse(f"trips:{kind}", args=[*filter(None, (reading.trip.pk, card_id))])
        )
        if kind == "listing":
            query = gateway.load_query(queries[int(card_id)])
            card.title, card.symbol = title_of(query), query.kind
            card.open = drawn and card_id in lists[:LISTS_OPEN]
        if drawn and card.open and position < CARDS_PUSHED and card.url not in sent:
            card.html = cards.draw(reading, kind, card_id)
        yield card
