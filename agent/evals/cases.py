"""The cases, and the trips that they start from, as read from `data/`."""

import tomllib
from collections.abc import Sequence
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from agent.evals.kinds import KINDS
from agent.evals.state import SLOTS
from trips.planning.findings import Rule

DATA = Path(__file__).parent / "data"
NOW = datetime(2026, 12, 25, 12, tzinfo=UTC)  # a Friday

Value = str | int | bool | list[str] | list[int]


def _known_kinds(choices: str) -> str:
    if unknown := set(choices.split("|")) - KINDS.keys():
        raise ValueError(f"no such kind of tool: {', '.join(sorted(unknown))}")
    return choices


def _known_slots(slots: dict[str, Value]) -> dict[str, Value]:
    if unknown := slots.keys() - SLOTS.keys():
        raise ValueError(f"no such slot: {', '.join(sorted(unknown))}")
    return slots


Kinds = list[Annotated[str, AfterValidator(_known_kinds)]]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Label(_Strict):
    """One message, and what is right after it. docs/architecture/evaluation.md explains each field."""

    say: str
    new_trip: bool = False
    does: Kinds = []
    may: Kinds = []
    never: Kinds = []
    asks: bool = False
    unchanged: bool = False
    slots: Annotated[dict[str, Value], AfterValidator(_known_slots)] = {}
    has: list[str] = []
    lacks: list[str] = []
    cheaper: bool = False
    cites: str | None = None
    says: list[str] = []
    gives_reference: bool = False
    allows: list[Rule] = []
    hidden: list[str] = []
    approve: bool = False


class Case(_Strict):
    id: str
    trip: str | None = None
    booked: list[Literal["flight", "stay"]] = []
    notes: str = ""
    policy: str = ""
    passenger: str = ""
    locale: str = "en_US"
    currency: str = "USD"
    turns: list[Label] = Field(min_length=1)


def load() -> list[Case]:
    """A case's id is its file's name and its table's, as in `gate/yes-book-it`."""
    return [
        Case(id=f"{path.stem}/{name}", **fields)
        for path in sorted((DATA / "cases").glob("*.toml"))
        for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items()
    ]


def pick(cases: Sequence[Case], patterns: Sequence[str]) -> list[Case]:
    """By id, group or wildcard; with no pattern, all. Raises `LookupError` for one that matches nothing."""

    def fits(case: Case, pattern: str) -> bool:
        return any(fnmatchcase(name, pattern) for name in (case.id, *case.id.split("/")))

    for pattern in patterns:
        if not any(fits(case, pattern) for case in cases):
            groups = ", ".join(dict.fromkeys(case.id.partition("/")[0] for case in cases))
            raise LookupError(
                f"No case matches {pattern!r}. The groups are {groups}; --list shows each case."
            )
    return [case for case in cases if not patterns or any(fits(case, pattern) for pattern in patterns)]
