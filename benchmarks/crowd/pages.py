"""Open trip pages with no browser: a real WebSocket each, and a crowd of them that keeps sending."""

import asyncio
import json
import random
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from time import monotonic

from websockets import ConnectionClosed
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.crowd import model
from benchmarks.crowd.checking import Following

OPENED_AT_ONCE = 20
PATIENCE_SECONDS = 120
OVERRUN = 1.7  # times the turns asked for, past which sending waits for a server that has fallen behind


@dataclass
class Exchange:
    sent_at: float
    pages: list[Following]  # the sender's first


class Page:
    def __init__(self, socket: ClientConnection, errors: Counter[str]) -> None:
        self.socket, self._errors = socket, errors
        self.following: Following | None = None
        self.drawn, self.settled = asyncio.Event(), asyncio.Event()
        self.frames = 0
        self.reader = asyncio.create_task(self._read())

    def follow(self, number: int) -> Following:
        self.following = Following(model.message(number), f"{model.OPENING} {model.reply(number)}")
        self.settled.clear()
        return self.following

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            async for frame in self.socket:
                self._take(str(frame))
        self._errors[f"a socket closed with {self.socket.close_code}"] += 1
        self.settled.set()

    def _take(self, frame: str) -> None:
        self.frames += 1
        if frame.startswith('<div id="chat-answer"') and "notice-error" in frame:
            self._errors[f"refused: {frame.rpartition('</svg>')[2].partition('<')[0]}"] += 1
            self.settled.set()
        elif frame.startswith('<div class="prompts"'):
            self.drawn.set()
        elif self.following:
            self.following.take(frame, monotonic())
            if self.following.has_ended:
                self.settled.set()


class Crowd:
    """Trips take turns to send. A trip's second member watches from another process, where there is one."""

    def __init__(self, pace: model.Pace) -> None:
        self.pace = pace
        self.errors: Counter[str] = Counter()
        self.pages: list[Page] = []
        self._idle: deque[list[Page]] = deque()
        self._numbers = count(1)
        self._dice = random.Random(0)

    async def open(self, urls: Sequence[str], trips: Mapping[str, Sequence[str]]) -> None:
        door = asyncio.Semaphore(OPENED_AT_ONCE)

        async def page(url: str, trip_id: str, cookie: str) -> Page:
            async with door, asyncio.timeout(PATIENCE_SECONDS):
                socket = await connect(
                    f"{url.replace('http', 'ws', 1)}/trips/{trip_id}/socket/",
                    origin=Origin(url),
                    additional_headers={"Cookie": cookie},
                    proxy=None,
                    open_timeout=None,
                    ping_interval=None,
                )
                self.pages.append(opened := Page(socket, self.errors))
                await opened.drawn.wait()
                return opened

        async def trip(number: int, trip_id: str) -> None:
            seats = enumerate(trips[trip_id], number)
            self._idle.append([await page(urls[seat % len(urls)], trip_id, cookie) for seat, cookie in seats])

        # Shuffled, so that neither the shared trips nor a city fall to one process.
        await asyncio.gather(*map(trip, count(), self._dice.sample(list(trips), len(trips))))
        self._dice.shuffle(self._idle)  # The shared ones took longest to open.

    async def close(self) -> None:
        for page in self.pages:
            page.reader.cancel()
        await asyncio.gather(*(page.socket.close() for page in self.pages))

    async def all_at_once(self, turns: int) -> list[Exchange]:
        return await asyncio.gather(*(self._exchange() for _ in range(turns)))

    async def steadily(self, turns: int, seconds: float) -> list[Exchange]:
        """Each of `turns` lanes starts at a random moment, and sends as often as a reply takes to stream.

        A lane doesn't wait for its last answer, so a slow server isn't spared the sends that would show it.
        """
        until, sent = monotonic() + seconds, []
        room = asyncio.Semaphore(min(int(turns * OVERRUN) + 1, len(self._idle)))

        async def lane(due: float) -> None:
            while due < until:
                await asyncio.sleep(due - monotonic())
                await room.acquire()
                sent.append(asyncio.create_task(self._exchange()))
                sent[-1].add_done_callback(lambda _: room.release())
                due = max(due + self.pace.streaming_seconds, monotonic())

        starts = [monotonic() + self._dice.uniform(0, self.pace.streaming_seconds) for _ in range(turns)]
        await asyncio.gather(*map(lane, starts))
        return await asyncio.gather(*sent)

    async def _exchange(self) -> Exchange:
        pages, number = self._idle.popleft(), next(self._numbers)
        followed = [page.follow(number) for page in pages]
        exchange = Exchange(monotonic(), followed)
        with suppress(ConnectionClosed, TimeoutError):  # Either leaves the turn without its end.
            async with asyncio.timeout(PATIENCE_SECONDS):
                await pages[0].socket.send(json.dumps({"action": "send", "message": model.message(number)}))
                for page in pages:
                    await page.settled.wait()
        for each in followed:
            each.close()
        if followed[0].status != "done":
            self.errors[f"a turn was left {followed[0].status or 'unseen'}"] += 1
        self._idle.append(pages)
        return exchange
