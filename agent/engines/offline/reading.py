"""What a message is read against, and what is made of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from providers.offers import Offer
from trips.planning.brief import Brief
from trips.planning.plan import Item, Plan


@dataclass(frozen=True)
class Ticket:
    """What is booked as one: the flights of one fare, or a stay."""

    id: str  # of its booking, or of its first item while it is only planned
    items: tuple[Item, ...]
    reference: str = ""


@dataclass(frozen=True)
class Setting:
    today: date
    plan: Plan = field(default_factory=Plan)
    locale: str = "en_US"
    currency: str = "USD"
    question: str = ""  # the one on which the last turn ended
    earlier: tuple[str, ...] = ()  # the run of messages that were each met with a question, the newest first
    previews: tuple[tuple[str, str], ...] = ()  # the id and label of each open one, as shown
    # The newest list of each kind, as shown. Under "", the one that was last asked for on its own.
    offers: Mapping[str, tuple[Offer, ...]] = field(default_factory=dict)
    has_policy_on: Callable[[str], bool] = lambda question: False  # operators add topics of their own
    bookings: tuple[Ticket, ...] = ()  # this person's own, that stand
    waiting: tuple[tuple[str, str], ...] = ()  # the action and seller of each of their undecided proposals
    suggested: tuple[Mapping[str, Any], ...] = ()  # for each place on offer, the brief that plans it
    last_call: "Call | None" = None  # of the last turn, for what "it" means

    @property
    def brief(self) -> Brief:
        return self.plan.brief

    @property
    def start(self) -> date | None:
        return self.brief.start or self.brief.arrive or next(iter(self.plan.days), None)

    @property
    def end(self) -> date | None:
        return self.plan.stops[-1].depart if self.plan.stops else self.brief.end

    @property
    def nights(self) -> int | None:
        if self.plan.stops:
            return sum(stop.nights for stop in self.plan.stops)
        return (self.end - self.start).days if self.start and self.end else self.brief.nights


@dataclass(frozen=True)
class Call:
    """A tool, and its arguments as JSON."""

    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)
    then: "Call | None" = None  # only if this one succeeds


@dataclass(frozen=True)
class Ask:
    """End the turn on a question."""

    question: str


@dataclass(frozen=True)
class Switch:
    """Search for stays, then take the best that suits."""

    search: dict[str, Any]
    otherwise: "Switch | None" = None  # if none does


@dataclass(frozen=True)
class Together:
    """Calls that run side by side."""

    calls: tuple[Call, ...]


Step = Call | Together | Switch | Ask | str  # a string is said as it is


@dataclass
class Reading:
    """Filled in by one reader after another."""

    brief: dict[str, Any] = field(default_factory=dict)  # fields of a BriefUpdate
    requirements: dict[str, Any] = field(default_factory=dict)
    assumptions: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # sentences for the reply that no tool will say
    question: str = ""  # what must be put right before planning
    steps: list[Step] = field(default_factory=list)  # to be taken once the brief is saved
    what_if: str = ""  # the label, where the change is only to be previewed
    search_only: bool = False  # no whole trip was asked for
    afresh: bool = False
    unread: list[str] = field(default_factory=list)

    @property
    def update(self) -> dict[str, Any]:
        extras = {"requirements": self.requirements, "assumptions": self.assumptions}
        return self.brief | {name: value for name, value in extras.items() if value}

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def assume(self, topic: str, sentence: str) -> None:
        self.assumptions[topic] = f"{self.assumptions.get(topic, '')} {sentence}".strip()[:300]
