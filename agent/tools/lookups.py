"""One traveller's bookings and proposals, told in sentences and as data. Nobody else's are ever read.

A reference is part of the plan, so every member may be told it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from agent.tools import views
from agent.tools.base import Card, ToolContext, ToolResult
from trips.access import Access, access_trip, trips_of
from trips.bookings import ledger, proposals, rules, terms
from trips.bookings.models import Booking, Deal, Proposal, Seller
from trips.planning import summary, words
from trips.planning.compare import describe_item
from trips.planning.plan import Item, Kind

KINDS = {
    "flights": (Kind.FLIGHT,),
    "stays": (Kind.STAY,),
    "everything": (Kind.FLIGHT, Kind.GROUND, Kind.STAY),
}
OTHER_TRIPS_READ = 30

_NOUNS = {"flights": "flight", "stays": "stay", "everything": "travel or stay"}
_NOT_HERE = "Everyone on this trip reads my replies, so I leave your other trips out of them."
_CONFIRMING = "You approved this, and the airline hasn't answered yet. It won't be sent twice."


@dataclass(frozen=True)
class Entry:
    line: str
    data: dict[str, Any]


def report(context: ToolContext, about: str, *, all_trips: bool) -> ToolResult:
    access = context.access
    withheld, all_trips = all_trips and access.is_shared, all_trips and not access.is_shared
    entries = list(_entries(access, about, context.now))
    elsewhere = [
        Entry(f"{other.trip.title}: {entry.line}", {"trip": other.trip.title, **entry.data})
        for other in (_other_trips(access) if all_trips else ())
        for entry in _entries(other, about, context.now)
    ]
    planned = context.plan.of_kind(*KINDS[about])
    known = {key for entry in entries for key in entry.data["item_ids"]}
    rest = [Entry(_standing(item), {"item_id": item.id}) for item in planned if item.id not in known]
    undecided = [each for each in proposals.undecided(access) if _concerns(each.kind, about)]
    noun = "bookings" if about == "everything" else f"booked {about}"
    told = summary.paragraphs(
        [entry.line for entry in entries] or f"You have no {noun} on this trip.",
        "On your other trips:" if elsewhere else "You have none on your other trips." * all_trips,
        [entry.line for entry in elsewhere],
        _NOT_HERE * withheld,
        "In the plan:" if rest else "",
        [entry.line for entry in rest],
        "Waiting for your approval:" if undecided else "",
        [terms.describe(proposal) for proposal in undecided],
    )
    data = {
        "bookings": [entry.data for entry in (*entries, *elsewhere)],
        "others_in_plan": [entry.data | {"standing": entry.line} for entry in rest],
        "waiting": [_proposal(proposal) for proposal in undecided],
    }
    return ToolResult(told, data, cards=_cards(undecided))


def waiting(access: Access) -> ToolResult:
    if not (undecided := proposals.undecided(access)):
        return ToolResult("Nothing is waiting for your approval.")
    return of_proposals(undecided, "I can't approve or decline for you: only the card's buttons do.")


def of_proposals(staged: Sequence[Proposal], remark: str = "") -> ToolResult:
    """What each would do, what kind of booking it is, what is in the way, and who must act."""
    lines = [terms.describe(proposal) for proposal in staged]
    told = summary.paragraphs(
        remark,
        lines if len(lines) > 1 else lines[0],
        " ".join(dict.fromkeys(map(terms.meaning, staged))),
        " ".join(dict.fromkeys(filter(None, map(rules.obstacle, staged)))),
        _next_step(staged),
    )
    return ToolResult(told, {"proposals": list(map(_proposal, staged))}, cards=_cards(staged))


def nothing_to_book(planned: Sequence[Item], what: str) -> str:
    if not planned:
        return f"The trip has no {_NOUNS[what]} to book yet. Ask me to find one, or to plan the trip."
    return summary.paragraphs("There is nothing left to book there.", list(map(_standing, planned)))


def _next_step(staged: Sequence[Proposal]) -> str:
    steps = []
    if ours := [each for each in staged if each.seller != Seller.ELSEWHERE]:
        card = "each card" if len(ours) > 1 else "the card"
        steps.append(f"Nothing has happened yet, and nothing will until you press **Approve** on {card}.")
    if len(ours) < len(staged):
        steps.append("Nothing has happened with the seller: do it there, then record it on the card.")
    return " ".join(steps)


def _proposal(proposal: Proposal) -> dict[str, Any]:
    return {
        "action": proposal.action,
        "title": proposal.title,
        "kind_of_booking": proposal.get_seller_display(),
        "status": proposal.get_status_display(),
        "conditions": proposal.conditions,
        "passengers": _placeholders(proposal),
        "expires": proposal.expires_at.isoformat(timespec="minutes"),
    }


def _cards(staged: Sequence[Proposal]) -> tuple[Card, ...]:
    return tuple(Card(kind="proposal", id=proposal.pk) for proposal in staged)


def _concerns(kind: str, about: str) -> bool:
    return about == "everything" or kind in KINDS[about]


def _other_trips(access: Access) -> Iterator[Access]:
    ids = trips_of(access.user).exclude(pk=access.trip.pk).values_list("pk", flat=True)
    return (access_trip(access.user, trip_id) for trip_id in ids[:OTHER_TRIPS_READ])


def _entries(access: Access, about: str, now: datetime) -> Iterator[Entry]:
    for booking in ledger.own(access):
        if _concerns(booking.kind, about):
            yield _booking(booking, now)
    for proposal in access.trip.proposals.filter(traveller=access.user, status=Proposal.Status.CONFIRMING):
        if _concerns(proposal.kind, about):
            line = f"Confirming: {terms.describe(proposal)} {_CONFIRMING}"
            yield Entry(line, _proposal(proposal) | {"item_ids": [item.id for item in proposal.items]})
    for item in _entered_by(access):
        if _concerns(item.kind, about):
            line = f"{_times(item)}. Reference {_code(item.reference)}, as you entered it."
            data = {"status": "entered by the traveller", "reference": item.reference, "item_ids": [item.id]}
            yield Entry(line, data | {"times": [_times(item)]})


def _booking(booking: Booking, now: datetime) -> Entry:
    times, first = list(map(_times, booking.items)), booking.items[0]
    stands = booking.status == Booking.Status.CONFIRMED
    label = booking.get_seller_display()
    sentences = [f"{'; '.join(times)}.", f"{label}, {booking.status}, reference {_code(booking.reference)}."]
    if stands and booking.money:
        sentences.append(f"Price: {booking.money}{' (sample)' * first.is_sample}.")
    if stands and (until := terms.free_until(first)):
        ends = "ends" if until > now else "ended"
        sentences.append(f"Free cancellation {ends} on {words.day(until.date())} at {until:%H:%M}.")
    data = {
        "booking_id": booking.pk,
        "status": booking.status,
        "meaning": terms.meaning(booking),
        "reference": booking.reference,
        "times": times,
        "conditions": terms.conditions_of(first.offer) if first.offer else [],
        "passengers": _placeholders(booking),
        "item_ids": [item.id for item in booking.items if stands],
    }
    return Entry(" ".join(sentences), data)


def _entered_by(access: Access) -> list[Item]:
    """Items with a reference that this person typed in: theirs was the first revision to hold it."""
    unclaimed = {i.reference for i in access.trip.stored_plan.items if i.reference and not i.booked}
    theirs = set()
    revisions = access.trip.revisions.order_by("number").values_list("author_id", "document")
    for author_id, document in revisions.iterator(chunk_size=20) if unclaimed else ():
        new = unclaimed & {item.get("reference") for item in document.get("items", ())}
        theirs |= new if author_id == access.user.pk else set()
        if not (unclaimed := unclaimed - new):
            break
    return [item for item in access.trip.stored_plan.items if item.reference in theirs and not item.booked]


def _standing(item: Item) -> str:
    """Of an item that isn't among this person's bookings."""
    reference = f" Reference {_code(item.reference)}." if item.reference else ""
    if item.booked:
        return f"{_times(item)}: already {'a ' * item.is_sample}{views.standing(item)}.{reference}"
    if item.is_entered:
        return f"{_times(item)}: arranged outside Voyager.{reference}"
    return f"{_times(item)}: only planned{', from a sample' * item.is_sample}, and not booked.{reference}"


def _times(item: Item) -> str:
    if item.kind is Kind.FLIGHT and item.offer and item.ends_at:
        day = "" if item.last_day == item.first_day else f" on {words.day(item.ends_at.date())}"
        return f"{describe_item(item)}, landing{day} at {item.ends_at:%H:%M}"
    return describe_item(item)


def _placeholders(deal: Deal) -> list[str]:
    return [str(passenger) for passenger in deal.passengers.all()]


def _code(reference: str) -> str:
    return f"`{reference.replace('`', '')}`"
