"""Keeping details that may not be stored out of the log of tool calls."""

from collections.abc import Iterable
from dataclasses import replace

from agent.engines.base import ToolReply
from providers.offers import Offer, is_restricted
from providers.queries import Query
from trips.details import restricted_in, without_quotes
from trips.planning.plan import Plan
from trips.searches import Found, Watcher

_NO_DATA = {"withheld": "This involved places from Google Maps, so it isn't stored. Ask again for the data."}
_NO_LINE = "About {}. Details from Google Maps aren't stored."


def loggable_for(plan: Plan, text: str) -> str:
    """Without what it may quote of the plan's restricted places."""
    return _without({offer.name for offer in restricted_in(plan)}, text)


def _without(names: set[str], text: str) -> str:
    return "\n".join(without_quotes(text.split("\n"), names, _NO_LINE))


class Withholder:
    """A `Watcher` that notes the restricted places which one call meets, and passes everything on."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._names: set[str] = set()

    def started(self, title: str, query: Query) -> int:
        return self._watcher.started(title, query)

    def finished(self, token: int, found: Found) -> None:
        self._note(found.result.offers)
        self._watcher.finished(token, found)

    def note(self, plan: Plan) -> None:
        self._note(restricted_in(plan))

    def loggable(self, reply: ToolReply) -> ToolReply:
        if not self._names:
            return reply
        summary, question = self.loggable_text(reply.summary), self.loggable_text(reply.question)
        return replace(reply, summary=summary, question=question, data=_NO_DATA if reply.data else {})

    def loggable_text(self, text: str) -> str:
        return _without(self._names, text)

    def _note(self, offers: Iterable[Offer]) -> None:
        self._names |= {offer.name for offer in offers if is_restricted(offer)}
