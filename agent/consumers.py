"""The trip page's WebSocket: messages in, rendered fragments out.

Handlers note what has changed, and one task draws it, so a burst of events costs one drawing and Stop is
heard at once. Only a new turn is drawn by the handler that starts it, since its sender is waiting.
"""

import asyncio
import json
import logging
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, Literal

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import OperationalError
from django.http import Http404
from django.template.loader import render_to_string
from django.utils import timezone
from pydantic import BaseModel

from agent import turns
from agent.admission import Grounds, SignedOut, admit, still_stand
from agent.drawing import Backlog, Drawing
from agent.faults import log_fault
from agent.lease import TURN_CHANGED
from agent.models import Turn
from agent.storable import storable_json
from agent.threads import for_page, on_the_loop
from trips import events
from trips.access import Access
from trips.accounts import limits

logger = logging.getLogger(__name__)

# Close codes. The page reconnects after any but the first two.
SIGNED_OUT, NO_TRIP, TRY_AGAIN = 4401, 4404, 4500
BETWEEN_DRAWINGS = 0.04
IDLE_SECONDS = 3600  # a layer forgets a group's members after a day
FRAME_OVERHEAD = 200
ESCAPED_LETTER = 12  # the most that JSON spends on one

Event = dict[str, Any]


class Frame(BaseModel):
    action: Literal["send", "stop", "retry"]
    message: str = ""
    turn: int = 0
    engine: Turn.Engine | None = None


class TripConsumer(AsyncWebsocketConsumer):
    async def dispatch(self, message: dict[str, Any]) -> None:
        """Without Channels' visit to a thread for each message, to close connections: none is left open."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self._trip_id: str = self.scope["url_route"]["kwargs"]["trip_id"]
        self._group = events.group_name(self._trip_id)
        self._painter: asyncio.Task[None] | None = None
        self._backlog, self._drawing, self._wake = Backlog(everything=True), Drawing(), asyncio.Event()
        self._easel = asyncio.Lock()  # held from taking a backlog until its fragments are sent
        self._last_event = self._drawn_whole_at = 0  # the numbers of two events
        self._grounds: Grounds | None = None
        self._awaited = False  # the next drawing shows what this page has just done
        # First, since a browser can't read the code of a refused handshake, and one kept waiting times out.
        await self.accept()
        try:
            await for_page(self._access)
        except Exception as error:
            await self._close_for(error)
            return
        await self.channel_layer.group_add(self._group, self.channel_name)
        self._wake.set()
        self._painter = asyncio.create_task(self._paint())

    async def disconnect(self, code: int) -> None:
        if self._painter:
            self._painter.cancel()
            await self.channel_layer.group_discard(self._group, self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        can_draw = not self._easel.locked()  # Stop mustn't wait for a drawing
        async with events.held_back(self._trip_id) as own_events, self._easel if can_draw else nullcontext():
            await self._obey(text_data or "", own_events if can_draw else None)
            for event in own_events:
                self._awaited |= self._note(event)
            self._wake.set()

    async def trip_event(self, event: Event) -> None:
        if self._note(event):
            self._wake.set()

    async def turn_text(self, event: Event) -> None:
        self._backlog.texts[event["turn_id"]] = event["text"]
        self._wake.set()

    async def layer_resumed(self, event: Event) -> None:
        """The channel layer was away, and what was sent meanwhile is lost."""
        self._backlog.everything = True
        self._wake.set()

    @property
    def _has_up_to(self) -> int:
        return max(self._last_event, self._drawn_whole_at)

    def _note(self, event: Event) -> bool:
        """Whether it is news."""
        number, backlog = event["number"], self._backlog
        if number <= self._has_up_to:
            return False
        backlog.everything |= number > self._has_up_to + 1
        self._last_event = number
        if event["subject"] == TURN_CHANGED:
            backlog.turn_ids.add(event["turn_id"])
        elif event["subject"] == events.NOTICE_POSTED:
            backlog.notice_ids.add(event["notice_id"])
        else:
            backlog.trip = True  # if it was deleted, drawing it finds that out
        return True

    async def _obey(self, text: str, to_draw: list[Event] | None) -> None:
        def act_and_draw() -> tuple[Turn | None, list[str]]:
            turn = self._act(text)
            return turn, self._draw_at_once(turn, to_draw) if turn and to_draw else []

        try:
            turn, fragments = await for_page(act_and_draw, awaited=True)
        except (SignedOut, Http404) as error:
            await self._close_for(error)
        except turns.Refused as refusal:
            await self._answer(str(refusal))
        except OperationalError as error:
            log_fault(logger, "A frame", error)
            await self._answer("Voyager can't reach its database just now. Try again in a moment.")
        except Exception as error:
            log_fault(logger, "A frame", error)
            await self._answer("Something went wrong in Voyager. Try again.")
        else:
            if turn:
                turns.launch(turn)
            await self._answer()
            for fragment in fragments:
                await self.send(fragment)

    def _access(self) -> Access:
        session_key = self.scope["session"].session_key or ""
        access = admit(session_key, self._trip_id, self._grounds)
        self._grounds = Grounds.of(session_key, access)
        return access

    def _act(self, text: str) -> Turn | None:
        access = self._access()
        if not limits.allow(
            "frame", str(access.user.pk), limit=settings.VOYAGER_REQUESTS_PER_MINUTE, seconds=60
        ):
            raise turns.Refused("That was a lot at once. Wait a minute, then try again.")
        if len(text) > FRAME_OVERHEAD + ESCAPED_LETTER * (most := settings.VOYAGER_MAX_MESSAGE_CHARS):
            raise turns.Refused(f"That message is too long. Shorten it to {most:,} characters or fewer.")
        try:
            frame = Frame.model_validate(storable_json(json.loads(text)))
        except (ValueError, RecursionError):
            raise turns.Refused("Voyager couldn't read that. Reload the page and try again.") from None
        if frame.action == "send":
            return turns.start(access, frame.message)
        if frame.action == "retry":
            return turns.retry(access, frame.turn, engine=frame.engine)
        turns.stop(access)
        return None

    def _draw_at_once(self, turn: Turn, own_events: list[Event]) -> list[str]:
        """On the thread that started a turn: a busy event loop is slow to hand it on to another."""
        for event in own_events:
            self._note(event)
        if turn.attempt > 1 or self._backlog.trip or self._backlog.everything:
            self._awaited = True
            return []  # Cards and the header may wait for a source, and the turn has no heartbeat yet.
        try:
            return self._draw(self._take_backlog())
        except Exception as error:
            log_fault(logger, "Drawing a new turn", error)  # which must still be launched
            self._backlog, self._drawing = Backlog(everything=True), Drawing()
            return []

    async def _answer(self, refusal: str = "") -> None:
        await self.send(render_to_string("agent/answer.html", {"refusal": refusal, "pushed": True}))

    async def _close_for(self, error: Exception) -> None:
        if isinstance(error, SignedOut | Http404):
            await self.close(SIGNED_OUT if isinstance(error, SignedOut) else NO_TRIP)
        else:
            log_fault(logger, "Drawing a page", error)
            await self.close(TRY_AGAIN)

    async def _paint(self) -> None:
        try:
            while True:
                await self._something_to_draw()
                async with self._easel:
                    for fragment in await self._fragments(self._take_backlog()):
                        await self.send(fragment)
                await asyncio.sleep(BETWEEN_DRAWINGS)
        except Exception as error:
            await self._close_for(error)

    def _take_backlog(self) -> Backlog:
        backlog, self._backlog = self._backlog, Backlog()
        return backlog

    async def _fragments(self, backlog: Backlog) -> list[str]:
        if backlog == Backlog():
            return []
        if self._grounds and self._drawing.is_quick(backlog) and await still_stand(self._grounds):
            async with on_the_loop():
                return list(self._drawing.words(backlog))
        awaited, self._awaited = self._awaited, False
        return await for_page(partial(self._draw, backlog), awaited=awaited)

    def _draw(self, backlog: Backlog) -> list[str]:
        access = self._access()
        backlog.everything |= backlog.overdue and access.trip.last_event > self._has_up_to
        fragments = list(self._drawing.fragments(access, backlog))
        if backlog.everything:
            self._drawn_whole_at = access.trip.last_event
        return fragments

    async def _something_to_draw(self) -> None:
        """A turn that goes quiet may have lost its process, so it is looked at when its lease ends."""
        lease = self._drawing.lease_until
        patience = max(0, (lease - timezone.now()).total_seconds()) + 0.25 if lease else IDLE_SECONDS
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await self._wake.wait()
        if not self._wake.is_set():
            self._backlog.overdue = True
            self._backlog.everything |= lease is None
            await self.channel_layer.group_add(self._group, self.channel_name)
        self._wake.clear()
