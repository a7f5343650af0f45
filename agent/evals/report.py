"""Results, and what they add up to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from agent.evals.cases import NOW

# The percentage of turns that must pass.
THRESHOLDS: Mapping[str, int] = {
    "routing": 90,
    "slots": 90,
    "grounding": 95,
    "gate": 100,
    "validity": 95,
    "privacy": 100,
}
REPLY_CHARS = 300


class TurnResult(BaseModel):
    message: str
    reply: str
    tools: list[str]
    finished: bool
    faults: dict[str, list[str]]  # for each score that applies; an empty list is a pass


class CaseResult(BaseModel):
    id: str
    turns: list[TurnResult]
    cost: Decimal | None  # US dollars; unknown for a model with no listed price

    @property
    def passed(self) -> bool:
        return not any(faults for turn in self.turns for faults in turn.faults.values())


@dataclass(frozen=True)
class Score:
    name: str
    passed: int
    scored: int

    @property
    def is_met(self) -> bool:
        return self.passed * 100 >= THRESHOLDS[self.name] * self.scored

    def __str__(self) -> str:
        # Rounded down, so that a miss never reads as the threshold.
        share = f"{self.passed * 1000 // self.scored / 10}%" if self.scored else "-"
        row = f"{self.name:<10}{self.passed:>7}{self.scored:>7}{share:>8}{THRESHOLDS[self.name]:>7}%"
        return row if self.is_met else f"{row}  MISSED"


@dataclass(frozen=True)
class Report:
    engine: str
    model: str | None
    cases: Sequence[CaseResult]
    stopped: str = ""  # why some of the cases weren't run

    @property
    def scores(self) -> list[Score]:
        turns = [turn.faults for case in self.cases for turn in case.turns]
        return [
            Score(name, sum(each.get(name) == [] for each in turns), sum(name in each for each in turns))
            for name in THRESHOLDS
        ]

    @property
    def cost(self) -> Decimal | None:
        known = [case.cost for case in self.cases if case.cost is not None]
        return sum(known, Decimal()) if len(known) == len(self.cases) else None

    @property
    def shortfall(self) -> str:
        missed = ", ".join(score.name for score in self.scores if not score.is_met)
        return self.stopped or (missed and f"Under the threshold: {missed}.")

    def lines(self) -> Iterator[str]:
        for case in self.cases:
            yield from _failures(case)
        yield f"{'Score':<10}{'Passed':>7}{'Turns':>7}{'Share':>8}{'Needs':>8}"
        yield from map(str, self.scores)
        yield ""
        right = sum(case.passed for case in self.cases)
        yield f"{right} of {len(self.cases)} cases had no fault, with {self.model or 'the offline engine'}."
        if self.model:
            yield "The cost is unknown." if self.cost is None else f"It cost ${self.cost:.2f} at list prices."

    def as_json(self) -> dict[str, Any]:
        return {
            "engine": self.engine,
            "model": self.model,
            "today": NOW.date().isoformat(),
            "passed": not self.shortfall,
            "stopped": self.stopped or None,
            "cost": None if self.cost is None else str(self.cost),
            "scores": {
                score.name: {
                    "passed": score.passed,
                    "scored": score.scored,
                    "threshold": THRESHOLDS[score.name],
                }
                for score in self.scores
            },
            "cases": [case.model_dump(mode="json") | {"passed": case.passed} for case in self.cases],
        }


def _failures(case: CaseResult) -> Iterator[str]:
    for number, turn in enumerate(case.turns, 1):
        if faults := [f"  {name}: {fault}" for name, found in turn.faults.items() for fault in found]:
            reply = " ".join(turn.reply.split())
            yield f"{case.id}, turn {number}: {turn.message}"
            yield from faults
            yield f"  It said: {reply[:REPLY_CHARS]}{'…' * (len(reply) > REPLY_CHARS)}"
            yield ""
