"""Code checks every reply. `check` is pure; `review` gathers its evidence from the database."""

from agent.guardrail.evidence import Evidence, Problem, Rule
from agent.guardrail.gathering import evidence_for
from agent.guardrail.rules import check, correction
from agent.guardrail.turns import last_correction, record, review

__all__ = [
    "Evidence",
    "Problem",
    "Rule",
    "check",
    "correction",
    "evidence_for",
    "last_correction",
    "record",
    "review",
]
