"""The searches inside a tool call, logged as steps under it so that people can watch them run."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import count

from agent.lease import Lease
from agent.loop import Event, Searched
from agent.models import ToolCall
from agent.storable import storable_json, storable_text
from agent.tools.base import Card
from providers.queries import Query
from trips.searches import Found

# The kinds of search whose offers are shown, for the tools that don't show them all.
_SHOWN = {"draft_trip": ("flights", "stays"), "what_if": ()}


class SearchTrail:
    """A `trips.searches.Watcher` for one call."""

    def __init__(self, call: ToolCall, lease: Lease, report: Callable[[Event], object]) -> None:
        self._call = call
        self._lease = lease
        self._report = report
        self._tokens = count()
        self._steps: dict[int, ToolCall] = {}

    def started(self, title: str, query: Query) -> int:
        token = next(self._tokens)
        if self._call.name.startswith("search_"):
            return token  # The call is the search, so a step under it would say the same again.
        with self._lease.writing():
            self._steps[token] = self._call.children.create(
                turn_id=self._call.turn_id,
                name=f"search_{query.kind}",
                label=storable_text(title)[:300],
                arguments=storable_json(asdict(query)),
            )
            self._lease.announce()
        return token

    def finished(self, token: int, found: Found) -> None:
        result = found.result
        step = self._steps.get(token, self._call)
        step.cache_hit = result.cached and step.cache_hit is not False
        step.error = storable_text(result.problem)
        if step is self._call:
            return
        step.status = ToolCall.Status.DONE if result.answered else ToolCall.Status.FAILED
        step.summary, step.milliseconds = storable_text(found.summary), found.milliseconds
        step.result = {"search_id": result.search_id, "status": result.status, "offers": len(result.offers)}
        if found.in_conversation and result.query.kind in _SHOWN.get(self._call.name, (result.query.kind,)):
            step.cards = [Card(kind="listing", id=str(found.listing_id))]
        with self._lease.writing():
            step.save()
            self._lease.announce()
        self._report(Searched(step.label, step.summary))

    def begin_attempt(self) -> None:
        """A call that is worked out again, on a newer trip, shows only its newer cards."""
        if self._steps:
            with self._lease.writing():
                self.withdraw([card for step in self._steps.values() for card in step.cards])

    def withdraw(self, cards: Sequence[Card]) -> None:
        for step in self._steps.values():
            if any(card in cards for card in step.cards):
                step.cards = []
                step.save(update_fields=["cards"])
