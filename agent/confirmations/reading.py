"""One request to Claude, with no tools and no history. Neither the text nor the reply is kept."""

import asyncio
import json
from contextlib import aclosing
from datetime import date
from pathlib import Path
from time import monotonic
from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from pydantic import ValidationError

from agent.confirmations.found import Found
from agent.engines.claude.calls import Call, Failure, log_call
from trips.access import Access
from trips.planning.plan import PlanError

MAX_TOKENS = 16_000  # thinking included
SECONDS = 60

GARBLED = "Claude's answer came out garbled. Try again."
TOO_MUCH = "That is too much to read at once. Paste one booking at a time."
_PROMPT = Path(__file__).with_name("prompt.md").read_text(encoding="utf-8")
_STOPPED = {
    "max_tokens": TOO_MUCH,
    "model_context_window_exceeded": TOO_MUCH,
    "schema_enforcement_failed": GARBLED,
    "refusal": "Claude declined to read that. Use a form instead.",
    "server_timeout": "Claude ran out of time at its end. Try again.",
}


def read(text: str, access: Access, today: date) -> Found:
    call, began = Call(settings.VOYAGER_MODEL), monotonic()
    try:
        _ask(_request(text, access, today), call)
        return _found_in(call)
    except Failure as failure:
        raise PlanError(f"{failure} Nothing was read.") from None
    except TimeoutError:
        call.error = "timed out"
        raise PlanError("Claude took too long to read that. Try again.") from None
    finally:
        log_call(call, round((monotonic() - began) * 1000), user_id=access.user.pk)


def _request(text: str, access: Access, today: date) -> dict[str, Any]:
    days = access.trip.plan.days
    message = {"today": today, "trip_days": [*days[:1], *days[-1:]], "pasted_text": text}
    return {
        "model": settings.VOYAGER_MODEL,
        "max_tokens": MAX_TOKENS,
        "system": _PROMPT,
        "messages": [{"role": "user", "content": json.dumps(message, default=str, ensure_ascii=False)}],
        "output_config": {"format": {"type": "json_schema", "schema": Found.model_json_schema()}},
    }


def _ask(request: dict[str, Any], call: Call) -> None:
    from agent.engines.claude import api  # slow to import, so not on the event loop

    async def listen() -> None:
        async with aclosing(api.stream(request, call, lambda: None)) as pieces:
            async for _ in pieces:
                pass

    async def in_time() -> None:
        await asyncio.wait_for(listen(), SECONDS)

    async_to_sync(in_time)()


def _found_in(call: Call) -> Found:
    if call.stop_reason not in ("end_turn", "stop_sequence"):
        raise PlanError(_STOPPED.get(call.stop_reason, "Claude stopped before it had finished. Try again."))
    try:
        return Found.model_validate_json("".join(b["text"] for b in call.content if b["type"] == "text"))
    except ValidationError:
        call.error = "invalid output"
        raise PlanError(GARBLED) from None
