"""What Voyager says to Claude, as the API's content blocks."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from agent import guardrail
from agent.engines.base import ToolReply, TurnContext
from agent.engines.claude.calls import Block
from agent.privacy.redactor import Redactor
from agent.tools import news, views
from agent.tools.base import Tool
from trips.memory import profile


@cache
def system_prompt() -> str:
    parts = sorted(files(__package__).joinpath("prompt").iterdir(), key=lambda part: part.name)
    return "\n".join(part.read_text(encoding="utf-8") for part in parts if part.name.endswith(".md"))


def definitions(tools: Mapping[str, Tool[Any]], claudes_own: Sequence[Block]) -> str:
    return _definitions(tuple(tools.values()), tuple(map(_compact, claudes_own)))


@lru_cache(maxsize=8)
def _definitions(tools: tuple[Tool[Any], ...], claudes_own: tuple[str, ...]) -> str:
    return f"[{','.join([*(_compact(_definition(tool)) for tool in tools), *claudes_own])}]"


def _definition(tool: Tool[Any]) -> Mapping[str, Any]:
    """Not `strict`: the schemas hold bounds that it forbids, and the runner validates anyway."""
    return {"name": tool.name, "description": tool.description, "input_schema": tool.schema}


def text(words: str) -> Block:
    return {"type": "text", "text": words}


def opening(context: TurnContext, steps_done: Sequence[str], web_searches: int) -> list[Block]:
    """The traveller's message, after all that may differ from turn to turn and so can't be in the prompt."""
    access = context.access.refreshed()
    redactor = Redactor.on(access)
    facts: dict[str, Any] = {
        "today": f"{context.now:%A %Y-%m-%d}",
        "traveller": {
            "locale": access.user.locale,
            "currency": access.user.currency,
            "profile": redactor.json([trait.label for trait in profile.usable_on(access)]),
            "can_edit": access.can_edit,
        },
        "web_searches": web_searches,
        "trip": redactor.json(views.state(access.trip.plan, context.now)),
    }
    if access.is_shared:
        facts["shared"] = True
    if correction := guardrail.last_correction(context):
        facts["shown_under_your_last_reply"] = correction
    if unread := news.count_before(access, context.turn_id):
        facts["new_notices"] = unread
    if steps_done:
        facts["already_done_for_this_message"] = steps_done
    return [text(f"<voyager>{_compact(facts)}</voyager>"), text(redactor.text(context.message))]


def result(reply: ToolReply) -> Block:
    body = {"summary": reply.summary, **reply.data} | ({"question": reply.question} if reply.question else {})
    block: Block = {"type": "tool_result", "tool_use_id": reply.request.id, "content": _compact(body)}
    return block | {"is_error": True} if reply.failed else block


def is_thinking(block: Block) -> bool:
    return block["type"] in ("thinking", "redacted_thinking")


def replayable(content: Sequence[Block]) -> list[Block]:
    """A reply less what the API won't take back: blank text, and thinking that led to nothing."""
    kept = [block for block in content if block["type"] != "text" or block["text"].strip()]
    while kept and is_thinking(kept[-1]):
        kept.pop()
    return kept


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
