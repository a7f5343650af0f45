"""The one interface of an engine. An engine object lives for one turn."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Protocol

from providers.quota import Payer
from trips.access import Access
from trips.searches import payer_for

DELEGATE = "delegate"  # the tool whose steps are a specialist's, and whose result is a model's text


@dataclass
class Tally:
    count: int = 0


@dataclass(frozen=True)
class TurnContext:
    turn_id: int
    access: Access  # `access.refreshed()` gives the trip as it now is
    message: str
    now: datetime
    web_searches: Tally = field(default_factory=Tally)  # Claude's own, begun by it or by its specialists

    @cached_property
    def payer(self) -> Payer:
        """One for the whole turn, so that its cap counts every search."""
        return payer_for(self.access.user.pk)


@dataclass(frozen=True)
class Text:
    """The next piece of the reply."""

    text: str


@dataclass(frozen=True)
class Retraction:
    """The text of this step is void."""


@dataclass(frozen=True)
class Asked:
    """The turn ends on a question that planning waits for."""


@dataclass(frozen=True)
class ToolRequest:
    id: str  # unique within the turn
    name: str
    arguments: Mapping[str, Any]  # JSON, not yet validated


@dataclass(frozen=True)
class ToolReply:
    request: ToolRequest
    summary: str  # fit to show the traveller; for a failure, the reason
    data: Mapping[str, Any] = field(default_factory=dict)
    question: str = ""
    failed: bool = False


EngineEvent = Text | Retraction | Asked | ToolRequest


class EngineError(Exception):
    """The engine can't go on. The message is for the traveller, and holds no key or request detail."""


class Engine(Protocol):
    def step(self, replies: Sequence[ToolReply], *, tools_allowed: bool) -> AsyncIterator[EngineEvent]:
        """Go on from the replies to the last step's requests. A step that requests nothing ends the turn."""
        ...
