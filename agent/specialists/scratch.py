"""A specialist's history with Claude. It is only appended to, is never stored, and ends with the job."""

import json
from collections.abc import Sequence
from typing import Any

from django.conf import settings

from agent import webpages
from agent.engines.base import EngineError, TurnContext
from agent.engines.claude import blocks, web_search
from agent.engines.claude.calls import Block
from agent.models import ToolCall
from agent.privacy.redactor import Redactor
from agent.specialists.roles import Role
from agent.storable import encodable
from agent.tools import views


def web_searches_left(turn_id: int) -> int:
    used = ToolCall.objects.filter(turn_id=turn_id, name=webpages.SEARCH).count()
    return max(0, int(settings.VOYAGER_WEB_SEARCHES_PER_TURN) - used)


class Scratch:
    """It knows the trip and the task, and nothing of the conversation or of the traveller's profile."""

    def __init__(self, context: TurnContext, role: Role, task: str) -> None:
        self._context, self._role, self._task = context, role, task
        self._tools = role.tools
        may_search = role.searches_the_web and web_searches_left(context.turn_id)
        self._own_search = web_search.definitions() if may_search else []
        self._messages: list[dict[str, Any]] = []

    def begin_turn(self) -> None:
        access, now = self._context.access.refreshed(), self._context.now
        redactor = Redactor.on(access)
        can_search = self._own_search or webpages.SEARCH in self._tools
        facts = {
            "today": f"{now:%A %Y-%m-%d}",
            "locale": access.user.locale,
            "web_searches": web_searches_left(self._context.turn_id) if can_search else 0,
            "max_tool_calls": self._role.max_calls,
            "trip": redactor.json(views.state(access.trip.plan, now)),
        }
        briefing = f"<voyager>{json.dumps(facts, ensure_ascii=False, default=str)}</voyager>"
        self._messages = []
        self.add("user", [blocks.text(briefing), blocks.text(redactor.text(self._task))])

    def begin_epoch(self) -> None:
        raise EngineError("The job was too long for Claude.")

    def add(self, role: str, content: Sequence[Block]) -> None:
        sendable = json.loads(encodable(json.dumps(content, ensure_ascii=False)))
        self._messages.append({"role": role, "content": sendable})

    def drop_thinking(self) -> None:
        for message in self._messages:
            message["content"] = [block for block in message["content"] if not blocks.is_thinking(block)]

    def drop_web_search(self) -> None:
        web_search.note_refusal()
        self._own_search = []
        self.begin_turn()

    def close(self) -> None:
        self._messages = []

    def request(self) -> dict[str, Any]:
        marker = {"cache_control": {"type": "ephemeral"}}
        return {
            "model": settings.VOYAGER_MODEL,
            "tools": json.loads(blocks.definitions(self._tools, self._own_search)),
            "system": [blocks.text(self._role.prompt) | marker],
            "messages": list(self._messages),
            **marker,
        }
