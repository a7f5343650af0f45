"""One typed definition gives a tool its name, description, schema and validation."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Generic, TypedDict, TypeVar, get_type_hints

from django.db import transaction

from trips.access import Access
from trips.planning.plan import Change, Plan
from trips.planning.updates import Arguments
from trips.searches import Searches

A = TypeVar("A", bound=Arguments)


class Card(TypedDict):
    """Something for the page to draw beside a reply, from the database."""

    kind: str  # one of `trips.views.cards.KINDS`
    id: str  # of its row, if it has one


@dataclass(frozen=True)
class Findings:
    """What a specialist came back with, once it has been checked."""

    text: str  # Markdown
    note: str = ""  # the same as plain text; empty if there is nothing worth keeping
    sources: tuple[str, ...] = ()
    web_searches_left: int | None = None  # if it made any


@dataclass(frozen=True)
class ToolContext:
    access: Access
    now: datetime
    searches: Searches
    message: str = ""  # the traveller's own words in this turn, redacted
    # A transaction that Stop can't overtake, for whatever a tool saves outside the plan.
    writing: Callable[[], AbstractContextManager[None]] = transaction.atomic
    findings: Findings | None = None  # for `delegate`

    @property
    def plan(self) -> Plan:
        return self.access.trip.plan

    @property
    def today(self) -> date:
        return self.now.date()


@dataclass(frozen=True)
class ToolResult:
    summary: str  # what happened, in sentences fit to show the traveller as they are
    data: Mapping[str, Any] = field(default_factory=dict)  # compact and JSON-ready, for the engine
    change: Change | None = None  # the runner saves it, in one transaction with this result
    cards: tuple[Card, ...] = ()
    question: str = ""  # what the traveller must answer before planning can go on


@dataclass(frozen=True)
class Tool(Generic[A]):
    """`run` saves nothing to the plan itself. It raises `PlanError` for a call that can't be carried out."""

    name: str
    description: str
    label: str  # for the trail: "Searching flights"
    writes: bool  # such a tool needs an editor, and runs alone and in order
    arguments: type[A]
    run: Callable[[ToolContext, A], ToolResult]
    per_turn: Callable[[], int] | None = None  # how often it may be called, if it has a cap of its own
    lists: bool = False  # it replaces the options in everyone's tabs, so it too needs an editor

    @property
    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = _without_noise(self.arguments.model_json_schema())
        return schema


def tool(
    label: str, *, writes: bool = False, lists: bool = False, per_turn: Callable[[], int] | None = None
) -> Callable[[Callable[[ToolContext, A], ToolResult]], Tool[A]]:
    """Make a tool of a function. Its docstring is what the model reads."""

    def define(run: Callable[[ToolContext, A], ToolResult]) -> Tool[A]:
        arguments = get_type_hints(run)["arguments"]
        return Tool(run.__name__, inspect.getdoc(run) or "", label, writes, arguments, run, per_turn, lists)

    return define


def _without_noise(schema: Any) -> Any:
    """Without generated titles and long-winded nulls, which cost tokens and tell the model nothing."""
    if isinstance(schema, list):
        return [_without_noise(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    match schema.get("anyOf"):
        case [{"type": str(kind)} as only, {"type": "null"}] if "enum" not in only:
            schema = {**schema, **only, "type": [kind, "null"]}
            del schema["anyOf"]
    return {
        key: _without_noise(value)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str)) and not (key == "default" and value is None)
    }
