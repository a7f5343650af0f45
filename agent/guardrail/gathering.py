"""Collecting the evidence for one turn from the database."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.conf import settings
from django.db.models import Q

from agent.engines.base import DELEGATE, ToolReply
from agent.guardrail.amounts import amounts_in
from agent.guardrail.evidence import Deed, Evidence, Quote, Thing
from agent.guardrail.sentences import kinds_in
from agent.models import ToolCall, Turn
from providers.money import Money
from providers.offers import StayOffer
from trips.bookings.models import Booking, Proposal, Seller
from trips.planning.brief import Need
from trips.planning.budget import budget_of
from trips.planning.plan import Item, Kind, Plan

TURNS_RECALLED = 100
CALLS_RECALLED = 200

_SEARCHES = {"search_flights": Kind.FLIGHT, "search_stays": Kind.STAY}
_BOUGHT = frozenset({Deed.BOOKED, Deed.PAID, Deed.REAL})
_FOR_PRACTICE = (Seller.PRACTICE, Seller.DUFFEL_TEST)


def evidence_for(turn: Turn, heard: Sequence[ToolReply] = ()) -> Evidence:
    """`heard` is what the engine was told in this turn, of which the log may have had to leave some out."""
    trip, plan = turn.trip, turn.trip.stored_plan
    turns = trip.turns.filter(author=turn.author_id, pk__lte=turn.pk).order_by("-pk")
    talk = list(turns.values_list("pk", "message", "reply", "correction")[:TURNS_RECALLED])
    # A specialist's findings are a model's words, and vouch for nothing. What its tools returned does.
    by_tools = (Q(parent=None) | Q(parent__name=DELEGATE)) & ~Q(name=DELEGATE)
    logged = ToolCall.objects.filter(by_tools, turn__in=[pk for pk, *_ in talk]).order_by("-pk")
    heard = [each for each in heard if each.request.name != DELEGATE]
    calls = [
        *((turn.pk, each.request.name, each.request.arguments, each.summary, each.data) for each in heard),
        *logged.values_list("turn", "name", "arguments", "summary", "result")[:CALLS_RECALLED],
    ]
    summaries = [(pk, _without_echo(summary, arguments)) for pk, _, arguments, summary, _ in calls]
    bookings = list(Booking.objects.filter(trip=trip, traveller=turn.author_id))
    proposals = list(Proposal.objects.filter(trip=trip, traveller=turn.author_id))
    deals = [*bookings, *proposals]
    notices = trip.notices.filter(Q(recipient=None) | Q(recipient=turn.author_id))
    texts = [
        *(summary for _, summary in summaries),
        *(text for *_, result in calls for text in _texts(result)),
        *(text for item in (*plan.items, *plan.ideas) for text in (item.title, item.note)),
        plan.notes,
        *(condition for proposal in proposals for condition in proposal.conditions),
        *notices.order_by("-pk").values_list("text", flat=True)[:TURNS_RECALLED],
    ]
    amounts = (*_amounts(plan), *(deal.money for deal in deals), settings.VOYAGER_SPENDING_CAP)
    nights = [stop.nights for stop in plan.stops]
    return Evidence(
        amounts=tuple(filter(None, amounts)),
        texts=tuple(dict.fromkeys(texts)),
        said=tuple(message for _, message, *_ in talk),
        replies=tuple(reply for pk, _, reply, correction in talk if pk != turn.pk and not correction),
        own_words=tuple(summary for pk, summary in summaries if pk == turn.pk),
        things=(
            *_planned(plan, bookings),
            *(_booked(booking, proposals) for booking in bookings),
            *(thing for pk, *_, result in calls if pk == turn.pk for thing in _spent(result)),
        ),
        quotes=(*_quotes(plan), *(q for _, name, _, _, result in calls for q in _options(name, result))),
        travellers=plan.brief.party.size,
        nights=tuple({*nights, sum(nights), sum(nights) + 1}) if nights else (),
        awaits_approval=any(proposal.is_undecided for proposal in proposals),
    )


def _without_echo(summary: str, arguments: Any) -> str:
    """A tool that repeats the model's own words doesn't vouch for them."""
    for text in _texts(arguments):
        if " " in text or any(amounts_in(text)):
            summary = summary.replace(text, "…")
    return summary


def _texts(value: Any) -> Iterator[str]:
    """The strings in some JSON. Its bare numbers are counts, ratings and distances."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        if "amount" in value and "currency" in value:
            yield f"{value['amount']} {value['currency']}"
        for key, part in value.items():
            if key not in ("id", "url", "specialists_notes"):
                yield from _texts(part)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _texts(part)


def _amounts(plan: Plan) -> Iterator[Money | None]:
    budget, wanted = budget_of(plan), plan.brief.requirements
    yield from (budget.total, budget.per_person, budget.quoted, budget.estimated)
    yield from (budget.ceiling, budget.remaining, *(line.total for line in budget.lines))
    yield from (
        value for part in (plan.brief, wanted) for value in vars(part).values() if isinstance(value, Money)
    )
    yield from (Money(each.value, plan.currency) for each in amounts_in(budget.verdict))
    for item in (*plan.items, *plan.ideas):
        for price in _prices(item):
            yield from (price, plan.convert(price))


def _prices(item: Item) -> list[Money]:
    nightly = item.offer.nightly if isinstance(item.offer, StayOffer) else None
    return [price for price in (item.price, nightly) if price and price.amount]


def _quotes(plan: Plan) -> Iterator[Quote]:
    budget = budget_of(plan)
    yield Quote(Kind.OTHER, budget.total, budget.synthetic)
    for item in plan.items:
        for price in _prices(item):
            yield Quote(item.kind, plan.convert(price) or price, item.receipt.synthetic)


def _options(tool: str, result: Mapping[str, Any]) -> Iterator[Quote]:
    for option in result.get("options", ()) if tool in _SEARCHES else ():
        for amount in amounts_in(f"{option.get('price_for_all')}; {option.get('nightly')}"):
            currency = "USD" if "USD" in amount.currencies else max(amount.currencies)
            yield Quote(_SEARCHES[tool], Money(amount.value, currency), bool(result.get("sample_prices")))


def _planned(plan: Plan, bookings: Sequence[Booking]) -> Iterator[Thing]:
    """The trip's items but for those in this person's ledger, which knows more of them."""
    held = {
        item.id
        for booking in bookings
        if booking.status == Booking.Status.CONFIRMED
        for item in booking.items
    }
    for item in plan.items:
        if item.id in held or item.allowance:
            continue
        is_own = item.is_entered and item.kind in (Kind.FLIGHT, Kind.GROUND, Kind.STAY)
        deeds: frozenset[Deed] = frozenset()
        if item.booked and item.is_sample:
            deeds = frozenset([Deed.BOOKED])
        elif item.booked or item.booking_claimed or is_own:
            deeds = _BOUGHT
        yield Thing(item.kind, item.title, deeds, item.reference)
    if plan.brief.transport is Need.ARRANGED:
        yield from (Thing(kind, deeds=_BOUGHT) for kind in (Kind.FLIGHT, Kind.GROUND))
    if plan.brief.lodging is Need.ARRANGED:
        yield Thing(Kind.STAY, deeds=_BOUGHT)


def _spent(result: Mapping[str, Any]) -> Iterator[Thing]:
    """Expenses that this turn recorded or read: a reply may say that they were paid, but not booked."""
    for expense in result.get("expenses", ()):
        deeds = frozenset([Deed.REFUNDED if expense["kind"] == "refund" else Deed.PAID])
        # Not OTHER, which would vouch for a flight as well.
        for kind in kinds_in(expense["what"]) or [Kind.VISIT]:
            yield Thing(kind, expense["what"], deeds, editable=False)


def _booked(booking: Booking, proposals: Sequence[Proposal]) -> Thing:
    done = [
        each for each in proposals if each.booking_id == booking.pk and each.status == Proposal.Status.DONE
    ]
    is_cancelled = booking.status == Booking.Status.CANCELLED
    is_real = booking.seller not in _FOR_PRACTICE
    facts = {
        Deed.BOOKED: not is_cancelled,
        Deed.CANCELLED: is_cancelled,
        Deed.CHANGED: any(each.action == Proposal.Action.CHANGE for each in done),
        Deed.REFUNDED: any(each.refund for each in done),
        Deed.PAID: is_real,
        Deed.REAL: is_real,
    }
    deeds = frozenset(deed for deed, is_so in facts.items() if is_so)
    title = booking.items[0].title if booking.items else booking.title
    return Thing(Kind(booking.kind), title, deeds, booking.reference, editable=is_cancelled)
