"""One member's history with Claude on one trip.

A thinking signature covers the system prompt, the tools and every earlier message, so nothing here is ever
edited. When a history can't go on, a new epoch starts from the transcript.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings

from agent import webpages
from agent.engines.base import EngineError, ToolReply, ToolRequest, TurnContext
from agent.engines.claude import blocks, web_search
from agent.engines.claude.calls import Block
from agent.lease import Lease
from agent.models import Epoch, EpochMessage, ToolCall, Turn
from agent.privacy.redactor import ALL_BUT_CONTACTS, Redactor
from agent.storable import encodable
from agent.tools.base import Tool
from agent.tools.runner import stored_reply

MAX_CHARACTERS = 400_000
SEED_TURNS = 20
SEED_REPLY_CHARACTERS = 2000

NOT_RUN = "Not carried out: the turn ended first. It changed nothing."
UNFINISHED = "(This answer ended before it was finished.)"
PURGED = "You saved a passenger who was named here, so Claude has to start afresh. Press Retry."
ANSWER_AGAIN = "<voyager>Your answer didn't reach the traveller. Give it again.</voyager>"


class History:
    """Every method but `request` uses the database."""

    def __init__(self, context: TurnContext, lease: Lease, tools: Mapping[str, Tool[Any]]) -> None:
        self._context = context
        self._lease = lease
        self._tools = tools
        self._own_search = web_search.definitions()
        self._open = Epoch.objects.filter(trip=context.access.trip, member=context.access.user, closed=False)
        self._own_turns = context.access.trip.turns.filter(author=context.access.user).exclude(
            pk=context.turn_id
        )
        self._epoch: Epoch
        self._messages: list[EpochMessage] = []

    @property
    def _frozen(self) -> dict[str, str]:
        return {
            "model": settings.VOYAGER_MODEL,
            "system": blocks.system_prompt(),
            "tools": blocks.definitions(self._tools, self._own_search),
        }

    def begin_turn(self) -> None:
        """Bring the history to where Claude answers this turn's message, however the last turn ended."""
        epoch = self._open.filter(**self._frozen).first()
        self._messages = list(epoch.messages.all()) if epoch else []
        if epoch is None or not self._can_go_on():
            self.begin_epoch()
            return
        self._epoch = epoch
        is_retry = self._messages[-1].turn_id == self._context.turn_id
        opening = [] if is_retry else self._opening()
        with self._lease.writing():
            self._answer_dangling_calls()
            awaits_claude = self._messages[-1].role == "user"
            if not is_retry:
                if awaits_claude:
                    # Or the new message would follow tool results directly, which provokes empty replies.
                    self._append("assistant", [blocks.text(UNFINISHED)])
                self._append("user", opening)
            elif not awaits_claude:
                self._append("user", [blocks.text(ANSWER_AGAIN)])

    def begin_epoch(self) -> None:
        """Seeded with this member's own turns only: other people's words reach Claude as tool results."""
        opening, access = self._opening(), self._context.access
        redactor = Redactor.on(access)
        recent = [
            (redactor.text(turn.message), redactor.text(turn.reply, ALL_BUT_CONTACTS))
            for turn in self._own_turns.exclude(reply="").order_by("-pk")[:SEED_TURNS]
        ]
        with self._lease.writing():
            self._open.update(closed=True)
            self._epoch = Epoch.objects.create(trip=access.trip, member=access.user, **self._frozen)
            self._messages = []
            for message, reply in reversed(recent):
                self._append("user", [blocks.text(message)])
                self._append("assistant", [blocks.text(reply[:SEED_REPLY_CHARACTERS].strip() or "…")])
            self._append("user", opening)

    def add(self, role: str, content: Sequence[Block]) -> None:
        with self._lease.writing():
            self._append(role, content)

    def drop_thinking(self) -> None:
        """All of it so far, for good. Thinking may go from the start of a history, never from the middle."""
        self._epoch.thinking_from = len(self._messages)
        with self._lease.writing():
            self._require_epoch()
            self._epoch.save(update_fields=["thinking_from"])

    def drop_web_search(self) -> None:
        web_search.note_refusal()
        self._own_search = []
        self.begin_epoch()

    def close(self) -> None:
        with self._lease.writing():
            self._open.update(closed=True)

    def request(self) -> dict[str, Any]:
        """One cache marker ends the system prompt, which all conversations share; the other moves along."""
        marker = {"cache_control": {"type": "ephemeral"}}
        return {
            "model": self._epoch.model,
            "tools": json.loads(self._epoch.tools),
            "system": [blocks.text(self._epoch.system) | marker],
            "messages": [{"role": each.role, "content": self._content(each)} for each in self._messages],
            **marker,
        }

    def _content(self, message: EpochMessage) -> list[Block]:
        content: list[Block] = json.loads(message.content)
        if message.position < self._epoch.thinking_from:
            return [block for block in content if not blocks.is_thinking(block)]
        return content

    def _can_go_on(self) -> bool:
        since = self._own_turns.filter(pk__gte=self._messages[-1].turn_id) if self._messages else None
        if since is None or since.exclude(engine=Turn.Engine.CLAUDE).exists():
            return False
        if web_search.unanswered([block for each in self._messages for block in json.loads(each.content)]):
            return False  # Only Anthropic can answer it, and only in the turn that asked.
        return sum(len(message.content) for message in self._messages) <= MAX_CHARACTERS

    def _opening(self) -> list[Block]:
        done = ToolCall.objects.filter(
            turn_id=self._context.turn_id, parent=None, status=ToolCall.Status.DONE
        )
        can_search = self._own_search or webpages.SEARCH in self._tools
        used = ToolCall.objects.filter(turn_id=self._context.turn_id, name=webpages.SEARCH).count()
        left = max(0, settings.VOYAGER_WEB_SEARCHES_PER_TURN - used) if can_search else 0
        return blocks.opening(self._context, list(done.values_list("name", flat=True)), left)

    def _answer_dangling_calls(self) -> None:
        """A call's change and its result are stored together, so a call with no result changed nothing."""
        last = self._messages[-1]
        requests = requests_in(json.loads(last.content))
        if not requests:
            return
        finished = ToolCall.objects.filter(
            turn_id=last.turn_id, parent=None, status__in=(ToolCall.Status.DONE, ToolCall.Status.FAILED)
        )
        rows = {row.request_id: row for row in finished}
        replies = [
            stored_reply(each, rows[each.id]) if each.id in rows else ToolReply(each, NOT_RUN, failed=True)
            for each in requests
        ]
        self._append("user", [blocks.result(reply) for reply in replies])

    def _require_epoch(self) -> None:
        """`agent.privacy.forgetting` may delete it at any time, under the same lock."""
        if not Epoch.objects.filter(pk=self._epoch.pk).exists():
            raise EngineError(PURGED)

    def _append(self, role: str, content: Sequence[Block]) -> None:
        self._require_epoch()
        message = self._epoch.messages.create(
            position=len(self._messages),
            turn_id=self._context.turn_id,
            role=role,
            content=encodable(json.dumps(content, ensure_ascii=False, separators=(",", ":"))),
        )
        self._messages.append(message)


def requests_in(content: Sequence[Block]) -> list[ToolRequest]:
    return [
        ToolRequest(block["id"], block["name"], block["input"])
        for block in content
        if block["type"] == "tool_use"
    ]
