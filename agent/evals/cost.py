"""What a run with Claude is likely to cost. The sizes are assumptions: none was measured with Claude."""

from collections.abc import Sequence
from decimal import Decimal

from agent.engines.claude.calls import cost_of
from agent.evals.cases import Case
from agent.models import ModelCall

# A turn is taken to be three requests, each of which reads the prompt and the tools from the cache.
TOKENS_A_TURN = {"cache_read_tokens": 45_000, "cache_write_tokens": 6_000, "output_tokens": 1_500}
CEILING_FACTOR = 3
LEAST_CEILING = Decimal(1)


def likely(cases: Sequence[Case], model: str) -> Decimal | None:
    """In US dollars, or None for a model with no listed price."""
    each = cost_of(ModelCall(model=model, **TOKENS_A_TURN))
    return each and each * sum(len(case.turns) for case in cases)


def ceiling(estimate: Decimal) -> Decimal:
    return max(estimate * CEILING_FACTOR, LEAST_CEILING)
