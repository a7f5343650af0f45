"""The channel layer on Redis's pub/sub, made to ride out an outage.

While Redis is away nothing raises, and a message still reaches the sockets of its own process. Afterwards,
whoever may have missed one is sent "layer.resumed".
"""

import asyncio
import logging
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

logger = logging.getLogger(__name__)

RESUMED = {"type": "layer.resumed"}
RETRY_SECONDS = 1


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    """The library keeps the channels and groups of each event loop. Only its link to Redis is replaced."""

    def __init__(self, url: str) -> None:
        super().__init__(hosts=[url])
        self._url = url

    def _get_layer(self) -> Any:
        layer = super()._get_layer()
        if not isinstance(layer._shards[0], _Link):
            layer._shards = [_Link(self._url, layer, self.serialize(RESUMED))]
        return layer


class _Link:
    def __init__(self, url: str, layer: Any, resumed: bytes) -> None:
        self._redis = Redis.from_url(url)
        self._layer, self._resumed = layer, resumed

        self._outbox: list[tuple[str, bytes]] = []
        self._in_order = asyncio.Lock()
        self._missed: set[str] = set()  # the names whose messages didn't get out
        self._sending: asyncio.Task[None]
        self._making_up: asyncio.Task[None] | None = None

        self._names: set[str] = set()
        self._pubsub: PubSub | None = None  # while it is connected
        self._has_tried = asyncio.Event()
        self._listening: asyncio.Task[None] | None = None

    async def publish(self, name: str, message: bytes) -> None:
        """What is published during one round trip goes out together in the next."""
        if not self._outbox:
            self._sending = asyncio.create_task(self._send_outbox())
        self._outbox.append((name, message))
        await asyncio.shield(self._sending)

    async def subscribe(self, name: str) -> None:
        self._listening = self._listening or asyncio.create_task(self._listen())
        await self._has_tried.wait()
        self._names.add(name)
        if self._pubsub:
            await asyncio.shield(_quietly(self._pubsub.subscribe(name)))

    async def unsubscribe(self, name: str) -> None:
        self._names.discard(name)
        if self._pubsub:
            await asyncio.shield(_quietly(self._pubsub.unsubscribe(name)))

    async def flush(self) -> None:
        tasks = [task for task in (self._listening, self._making_up) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._listening = self._making_up = self._pubsub = None
        self._names.clear()
        self._missed.clear()
        self._has_tried.clear()
        await self._redis.aclose()

    async def _send_outbox(self) -> None:
        async with self._in_order:
            batch, self._outbox = self._outbox, []
            if not self._missed:
                with suppress(RedisError):
                    await self._send(batch)
                    return
                logger.warning("Redis is away, so events stay in this process.")
                self._making_up = asyncio.create_task(self._make_up())
            for name, message in batch:
                self._missed.add(name)
                self._deliver(name, message)

    async def _send(self, batch: Iterable[tuple[str, bytes]]) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        for name, message in batch:
            pipeline.publish(name, message)
        await pipeline.execute()

    async def _make_up(self) -> None:
        """Other processes may have been listening again for a while, or never have lost Redis at all."""
        while self._missed:
            await asyncio.sleep(RETRY_SECONDS)
            with suppress(RedisError):
                await self._redis.ping()  # outside the lock, where a hang holds up no one
                async with self._in_order:
                    await self._send((name, self._resumed) for name in self._missed)
                    self._missed.clear()
                    return

    async def _listen(self) -> None:
        while True:
            with suppress(RedisError):
                async with self._redis.pubsub(ignore_subscribe_messages=True) as pubsub:
                    await self._listen_on(pubsub)
            self._has_tried.set()
            await asyncio.sleep(RETRY_SECONDS)

    async def _listen_on(self, pubsub: PubSub) -> None:
        # A name that no one publishes to, because `listen` ends when the last one is given up.
        await pubsub.subscribe(self._layer.prefix)
        self._pubsub = pubsub
        try:
            if self._names:
                await pubsub.subscribe(*self._names)
            for channel in self._names & self._layer.channels.keys():
                self._deliver(channel, self._resumed)
            self._has_tried.set()
            async for message in pubsub.listen():
                self._deliver(message["channel"].decode(), message["data"])
        finally:
            self._pubsub = None

    def _deliver(self, name: str, message: bytes) -> None:
        for channel in self._layer.groups.get(name, [name]):
            if queue := self._layer.channels.get(channel):
                queue.put_nowait(message)


async def _quietly(command: Awaitable[object]) -> None:
    """The listener meets the same failure, and subscribes afresh."""
    with suppress(RedisError):
        await command
