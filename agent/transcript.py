"""The conversation as the page shows it: turns with their trails and cards, and notices among them."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Prefetch, Q, QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString

from agent import markdown, turns
from agent.models import ToolCall, Turn, trails
from providers import gateway
from trips import notices, precompiled
from trips.access import Access
from trips.models import Notice
from trips.planning.brief import Need
from trips.planning.plan import Kind, Plan
from trips.planning.search_words import title_of
from trips.views import cards
from trips.views.panels import TABS, Tab
from trips.views.reading import Reading

TURNS_A_PAGE = 8
NOTICES_A_PAGE = 20
# With these two, a turn's fragment has a bounded size, however long the trip.
STEPS_SHOWN = 150
CARDS_PUSHED = 6
LISTS_OPEN = 2
SUGGESTIONS = 3
_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_LAST_ORDER = 2**53  # the page compares orders as floats


@dataclass(frozen=True, order=True)
class Place:
    """Where a turn or a notice stands in the conversation, and the id of its element."""

    order: int
    id: str

    @classmethod
    def of(cls, row: Turn | Notice) -> "Place":
        return cls((row.created_at - _EPOCH) // _TICK, f"{row._meta.model_name}-{row.pk}")


@dataclass
class Page:
    """A stretch of the conversation, oldest first."""

    turns: Sequence[Turn] = ()
    notices: Sequence[Notice] = ()
    earlier: Place | None = None  # of what comes just before it
    latest: Turn | None = None  # the trip's, if the stretch reaches the present


@dataclass
class Posted:
    place: Place
    notice: Notice
    tab: Tab | None


@dataclass
class Step:
    call: ToolCall
    steps: list["Step"] = field(default_factory=list)  # its searches, or its specialist's calls

    @property
    def search_count(self) -> int:
        return sum(step.search_count + step.call.name.startswith("search_") for step in self.steps)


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
    place: Place
    turn: Turn
    reply: SafeString
    steps: list[Step]
    cards: list[ShownCard]
    is_mine: bool
    can_retry: bool

    @property
    def search_count(self) -> int:
        return sum(step.search_count for step in self.steps)

    @property
    def milliseconds(self) -> int:
        """Steps that ran side by side count once."""
        total, reached = timedelta(), _EPOCH
        for call in (step.call for step in self.steps):
            end = call.created_at + timedelta(milliseconds=call.milliseconds or 0)
            total += max(timedelta(), end - max(reached, call.created_at))
            reached = max(reached, end)
        return total // timedelta(milliseconds=1)


def latest_turns(access: Access, count: int) -> list[Turn]:
    """Newest first."""
    return _latest(access.trip.pk, access.user.pk, count=count)


@precompiled.select
def _latest(trip_id: str, user_id: int, *, count: int) -> QuerySet[Turn]:
    return _shown_to(trip_id, user_id)[:count]


def _shown_to(trip_id: str, user_id: int) -> QuerySet[Turn]:
    """What someone said while alone on the trip stays theirs."""
    readable = Q(private=False) | Q(author=user_id)
    return Turn.objects.filter(readable, trip=trip_id).select_related("author").order_by("-pk")


def page_of(reading: Reading, last: int | None = None) -> Page:
    """Back from the order `last`, or from the present, until there are enough turns or enough notices."""
    until = {} if last is None else {"created_at__lte": _EPOCH + min(last, _LAST_ORDER) * _TICK}
    shown = _shown_to(reading.trip.pk, reading.access.user.pk).filter(**until)
    with_trails: Any = Prefetch("tool_calls", trails(), "trail")  # which fills the cached property
    said = list(shown.prefetch_related(with_trails)[: TURNS_A_PAGE + 1])
    posted = list(notices.shown_to(reading.access).filter(**until)[: NOTICES_A_PAGE + 1])
    spare: list[Turn | Notice] = [*said[TURNS_A_PAGE:], *posted[NOTICES_A_PAGE:]]
    earlier = max(map(Place.of, spare), default=None)
    return Page(
        [turn for turn in reversed(said) if not earlier or Place.of(turn) > earlier],
        [notice for notice in reversed(posted) if not earlier or Place.of(notice) > earlier],
        earlier,
        latest=said[0] if said and last is None else None,
    )


def entries(reading: Reading, page: Page, sent: Container[str] = ()) -> list[Exchange | Posted]:
    """Only the latest turn comes with its cards drawn, and without those whose URLs are in `sent`."""
    found: list[Exchange | Posted] = [
        *_exchanges(reading, page.turns, page.latest, sent),
        *(Posted(Place.of(notice), notice, TABS.get(notice.tab)) for notice in page.notices),
    ]
    return sorted(found, key=lambda entry: entry.place)


def _exchanges(
    reading: Reading, shown: Sequence[Turn], latest: Turn | None, sent: Container[str]
) -> list[Exchange]:
    wanted = {turn.pk: _cards_of(turn) for turn in shown}
    ids = [card_id for found in wanted.values() for kind, card_id in found if kind == "listing"]
    queries = dict(reading.trip.listings.filter(pk__in=ids).values_list("pk", "search__query"))
    return [
        Exchange(
            Place.of(turn),
            turn,
            markdown.to_html(turn.reply),
            _steps_of(turn),
            list(_shown_cards(reading, wanted[turn.pk], queries, sent, drawn=turn == latest)),
            is_mine=turn.author_id == reading.access.user.pk,
            can_retry=turn == latest and turn.ended_early and turn.author_id == reading.access.user.pk,
        )
        for turn in shown
    ]


def prompts(reading: Reading, latest: Turn | None) -> dict[str, Any]:
    """What goes around the message box."""
    access = reading.access
    running = latest if latest and latest.is_running else None
    own = latest if latest and latest.author_id == access.user.pk else None
    idle = not running and (own is None or (own.status == Turn.Status.DONE and not own.asked))
    offered = _follow_ups(reading.trip.plan) if idle and access.can_edit else ()
    said = latest.message.casefold() if latest else ""
    return {
        "running": bool(running),
        "can_stop": running and turns.can_stop(access, running),
        "answering": running.author.display_name if running and not own else "",
        "placeholder": _placeholder(access),
        "engine": turns.default_engine(),
        "suggestions": [text for text in offered if text.casefold() != said][:SUGGESTIONS],
    }


def _placeholder(access: Access) -> str:
    if not access.can_edit:
        return "Ask away. Everyone sees it…"
    return "Ask or change. Everyone sees it…" if access.is_shared else "Answer, ask or change anything…"


def _follow_ups(plan: Plan) -> Iterator[str]:
    if not plan.items:
        return
    flies = any(flight.offer for flight in plan.of_kind(Kind.FLIGHT))
    if flies:
        yield "Find cheaper flights"
    if not any("cooking" in item.title.lower() for item in (*plan.items, *plan.ideas)):
        yield "Add a cooking class"
    if plan.brief.transport is not Need.ARRANGED:
        yield f"What if we {'fly out' if flies else 'leave'} a day later?"
    if any(stay.offer for stay in plan.of_kind(Kind.STAY)):
        yield "Find a cheaper hotel"


def _steps_of(turn: Turn) -> list[Step]:
    calls = turn.trail
    top = [Step(call) for call in calls if not call.parent_id][-STEPS_SHOWN:]
    steps = {step.call.pk: step for step in top}
    for call in [call for call in calls if call.parent_id][-STEPS_SHOWN:]:
        if parent := steps.get(call.parent_id or 0):
            steps[call.pk] = Step(call)
            parent.steps.append(steps[call.pk])
    return top


def _cards_of(turn: Turn) -> list[tuple[str, str]]:
    found = dict.fromkeys((card["kind"], card["id"]) for call in turn.trail for card in call.cards)
    return sorted(found, key=lambda card: list(cards.KINDS).index(card[0]))[:STEPS_SHOWN]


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
        view = cards.KINDS[kind].view
        card = ShownCard(kind, card_id, reverse(view, args=[*filter(None, (reading.trip.pk, card_id))]))
        if kind == "listing":
            query = gateway.load_query(queries[int(card_id)])
            card.title, card.symbol = title_of(query), query.kind
            card.open = drawn and card_id in lists[:LISTS_OPEN]
        if drawn and card.open and position < CARDS_PUSHED and card.url not in sent:
            card.html = cards.KINDS[kind].draw(reading, card_id)
        yield card
