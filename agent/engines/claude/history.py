"""One member's history with Claude on one trip.

A thinking signature covers the system prompt, the tools and every earlier message, so nothing here is ever
edited. When a history can't go on, a new epoch starts from the transcript.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from django.conf import settings

from agent import webpages
from agent.engines.base import EngineError, ToolReply, ToolRequest, TurnContext
from agent.engines.claude import blocks, web_search
from agent.engines.claude.calls import Block
from agent.lease import Lease
from agent.models import Epoch, EpochMessage, ToolCall, Turn
from agent.privacy.purging import turns_to_leave_out
from agent.privacy.redactor import ALL_BUT_CONTACTS, Redactor
from agent.storable import encodable
from agent.tools.base import Tool
from agent.tools.runner import stored_reply

# An epoch ends between turns if it can, and otherwise between two steps of one. Every request pays for all of
# it, so these are set by cost, far below the context of any Claude model.
MAX_CHARACTERS = 200_000
MAX_CHARACTERS_IN_A_TURN = 400_000
SEED_TURNS = 20
SEED_CHARACTERS = 40_000
SEED_REPLY_CHARACTERS = 2000

NOT_RUN = "Not carried out: the turn ended first. It changed nothing."
UNFINISHED = "(This answer ended before it was finished.)"
PURGED = "Some personal details were just taken out, so Claude has to start afresh. Press Retry."
ANSWER_AGAIN = "<voyager>Your answer didn't reach the traveller. Give it again.</voyager>"
LEFT_OUT = (
    "<voyager>Older messages are left out. The brief holds what they settled: get_trip gives all of it, "
    "with the lists that the next block omits.</voyager>"
)

Message = tuple[str, Sequence[Block]]  # a role and its content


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
        self._steps_from = 0  # the position at which Claude began to answer, in this attempt

    @property
    def _frozen(self) -> dict[str, str | bool]:
        return {
            "model": settings.VOYAGER_MODEL,
            "system": blocks.system_prompt(),
            "tools": blocks.definitions(self._tools, self._own_search),
            "shared": self._context.access.is_shared,
        }

    def begin_turn(self) -> None:
        """Bring the history to where Claude answers this turn's message, however the last turn ended."""
        epoch, frozen = self._open.first(), self._frozen
        if epoch and any(getattr(epoch, name) != value for name, value in frozen.items()):
            epoch = None
        self._messages = list(epoch.messages.all()) if epoch else []
        if epoch is None or not self._can_go_on():
            self.begin_epoch()
            return
        self._epoch = epoch
        vars(epoch).update(frozen)  # They are equal, and all running turns can share one copy of each.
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
        self._steps_from = len(self._messages)

    def begin_epoch(self, steps: Sequence[Message] = ()) -> None:
        """Seeded with this member's own turns only: other people's words reach Claude as tool results."""
        seed, access = self._seed(), self._context.access
        with self._lease.writing():
            Epoch.objects.filter(trip=access.trip, member=access.user).delete()  # none is ever read again
            self._epoch = Epoch.objects.create(trip=access.trip, member=access.user, **self._frozen)
            self._messages = []
            self._extend([*seed, *steps])
        self._steps_from = len(seed)

    def add(self, role: str, content: Sequence[Block]) -> None:
        with self._lease.writing():
            self._append(role, content)
        if role == "user" and _size(self._messages) > MAX_CHARACTERS_IN_A_TURN:
            self._roll_over()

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
        """Cache markers end the system prompt, which all conversations share, this request and the last one.

        A marker looks back only 20 blocks, and one reply with citations or many calls can be longer.
        """
        marker = {"cache_control": {"type": "ephemeral"}}
        contents = [self._content(each) for each in self._messages]
        for earlier in [each for each in self._messages[:-1] if each.role == "user"][-1:]:
            contents[earlier.position][-1] |= marker
        return {
            "model": self._epoch.model,
            "tools": _definitions_in(self._epoch.tools),
            "system": [blocks.text(self._epoch.system) | marker],
            "messages": [{"role": each.role, "content": contents[each.position]} for each in self._messages],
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
        return _size(self._messages) <= MAX_CHARACTERS

    def _roll_over(self) -> None:
        """This turn's steps come along if they fit, less their thinking, which is bound to this epoch."""
        steps = self._messages[self._steps_from :]
        self.begin_epoch(
            [
                (step.role, [block for block in json.loads(step.content) if not blocks.is_thinking(block)])
                for step in (steps if _size(steps) <= MAX_CHARACTERS else ())
            ]
        )

    def _seed(self) -> list[Message]:
        """As many of the latest turns as fit, and then this one's message."""
        redactor = Redactor.on(self._context.access)
        seed: list[Message] = []
        opening, room = self._opening(), SEED_CHARACTERS
        told = self._own_turns.exclude(pk__in=turns_to_leave_out(self._context.access))
        if self._context.access.is_shared:
            told = told.exclude(private=True)  # or Claude could repeat them to everyone
        recent = told.exclude(reply="").order_by("-pk")[: SEED_TURNS + 1]
        for count, turn in enumerate(recent):
            reply = redactor.text(turn.reply, ALL_BUT_CONTACTS)[:SEED_REPLY_CHARACTERS].strip() or "…"
            room -= len(turn.message) + len(reply)
            if count == SEED_TURNS or room < 0:
                opening = [blocks.text(LEFT_OUT), *opening]
                break
            seed[:0] = (
                ("user", [blocks.text(redactor.text(turn.message))]),
                ("assistant", [blocks.text(reply)]),
            )
        return [*seed, ("user", opening)]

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
        self._extend([(role, content)])

    def _extend(self, messages: Sequence[Message]) -> None:
        self._require_epoch()
        self._messages += EpochMessage.objects.bulk_create(
            EpochMessage(
                epoch=self._epoch,
                position=position,
                turn_id=self._context.turn_id,
                role=role,
                content=encodable(json.dumps(content, ensure_ascii=False, separators=(",", ":"))),
            )
            for position, (role, content) in enumerate(messages, len(self._messages))
        )


@lru_cache(maxsize=8)
def _definitions_in(tools: str) -> list[Block]:
    """Shared, since nearly all epochs have the same, and a request holds them for as long as it streams."""
    return list(json.loads(tools))


def _size(messages: Sequence[EpochMessage]) -> int:
    return sum(len(message.content) for message in messages)


def requests_in(content: Sequence[Block]) -> list[ToolRequest]:
    return [
        ToolRequest(block["id"], block["name"], block["input"])
        for block in content
        if block["type"] == "tool_use"
    ]
