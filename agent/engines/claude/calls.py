"""What came of one request to Claude, and what it cost."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from typing import Any

from django.conf import settings

from agent import observing
from agent.engines.base import EngineError
from agent.models import ModelCall, ToolCall, Turn
from agent.storable import storable_text

Block = dict[str, Any]

# US dollars for a million tokens: input, output, and input read from the cache.
PRICES = {
    "claude-opus-5-6": ("4", "20", "0.20"),
    "claude-sonnet-5-6": ("2", "10", "0.20"),
    "claude-haiku-5-5": ("0.10", "0.50", "0.01"),
    "claude-fable-5-2": ("8", "40", "0.80"),
    "claude-opus-5-5": ("4", "20", "0.40"),
    "claude-sonnet-5-5": ("2", "10", "0.20"),
    "claude-opus-5": ("5", "25", "0.50"),
}
CAUTIOUS_PRICES = ("10", "50", "1")  # for any other model: above all of those
CACHE_WRITE_FACTOR = Decimal("1.25")  # for the five-minute cache, the only one used
WEB_SEARCH_PRICE = Decimal("0.01")
CHARACTERS_A_TOKEN = 4


class Remedy(Enum):
    """What may get past a failure. Each is tried once in a turn."""

    REPEAT = auto()
    MORE_TOKENS = auto()
    DROP_THINKING = auto()
    NEW_EPOCH = auto()
    DROP_WEB_SEARCH = auto()
    STOP_SEARCHING = auto()


class Failure(EngineError):
    def __init__(self, message: str, remedy: Remedy | None = None, *, spoils_history: bool = False) -> None:
        super().__init__(message)
        self.remedy = remedy
        self.spoils_history = spoils_history  # the same history would fail the same way next time


@dataclass
class Call:
    """Filled in as the reply streams, so that one that breaks off is still accounted for."""

    model: str
    content: list[Block] = field(default_factory=list)
    stop_reason: str = ""
    usage: dict[str, Any] = field(default_factory=dict)
    web_searches: int = 0  # those seen to finish, for when the usage never comes
    unreported: int = 0  # characters of output that no usage has counted yet
    error: str = ""  # a status and a type, never the API's message, which may quote the request


def log_call(
    call: Call,
    milliseconds: int,
    *,
    turn_id: int | None = None,
    user_id: int | None = None,
    step_id: int | None = None,
) -> None:
    """The turn and the step may have been deleted meanwhile, with their trip."""
    turn = Turn.objects.filter(pk=turn_id).first() if turn_id else None
    billed = (call.usage.get("server_tool_use") or {}).get("web_search_requests") or 0
    row = ModelCall(
        turn=turn,
        step=ToolCall.objects.only("pk").filter(pk=step_id).first() if step_id else None,
        user_id=turn.author_id if turn else user_id,
        model=call.model[:200],
        input_tokens=call.usage.get("input_tokens") or 0,
        cache_write_tokens=call.usage.get("cache_creation_input_tokens") or 0,
        cache_read_tokens=call.usage.get("cache_read_input_tokens") or 0,
        output_tokens=max(call.usage.get("output_tokens") or 0, call.unreported // CHARACTERS_A_TOKEN),
        thinking_tokens=(call.usage.get("output_tokens_details") or {}).get("thinking_tokens") or 0,
        web_searches=max(billed, call.web_searches),
        unpriced=_prices_of(call.model) is None,
        milliseconds=milliseconds,
        stop_reason=storable_text(call.stop_reason)[:64],
        error=storable_text(call.error)[:200],
    )
    row.cost = cost_of(row)
    observing.model_call(row)
    row.save()


def _prices_of(model: str) -> tuple[str, ...] | None:
    """The operator's own prices come first."""
    own = settings.VOYAGER_MODEL_PRICES
    return own if own and model == settings.VOYAGER_MODEL else PRICES.get(model)


def cost_of(call: ModelCall) -> Decimal:
    sent, received, cached = map(Decimal, _prices_of(call.model) or CAUTIOUS_PRICES)
    fresh = call.input_tokens + call.cache_write_tokens * CACHE_WRITE_FACTOR
    tokens = fresh * sent + call.output_tokens * received + call.cache_read_tokens * cached
    return tokens / 1_000_000 + call.web_searches * WEB_SEARCH_PRICE
