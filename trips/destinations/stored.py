"""Suggestions as they were shown, so that a card can be drawn again and one of its places planned."""

from typing import Any

from pydantic import BaseModel

from trips.destinations.estimates import Idea
from trips.destinations.ranking import Wish
from trips.models import Suggestion, Trip


class Suggested(BaseModel):
    wish: Wish
    ideas: list[Idea]
    basis: str  # the origin, length and party that were priced
    seen: list[str] = []  # the ids of the places shown so far for this wish
    pending: dict[str, Any] = {}  # what was said about a trip that is already planned, and so isn't saved yet

    @classmethod
    def of(cls, row: Suggestion) -> "Suggested":
        return cls.model_validate(row.document)

    def update_for(self, idea: Idea) -> dict[str, Any]:
        """The `BriefUpdate` that plans it."""
        return {**self.pending, "destinations": [{"place": idea.place.full_name}]}


def latest(trip: Trip) -> Suggested | None:
    """The last list, unless the trip has been planned or changed since."""
    row = trip.suggestions.last()
    is_current = row and (not trip.stored_plan.items or row.revision == trip.revision)
    return Suggested.of(row) if row and is_current else None


def choices(trip: Trip) -> tuple[dict[str, Any], ...]:
    suggested = latest(trip)
    return tuple(map(suggested.update_for, suggested.ideas)) if suggested else ()
