"""One trip to the database for everyone who wants the same kind of thing at about the same time."""

import asyncio
from collections.abc import Callable, Sequence
from contextvars import Context
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from agent.threads import urgently

Asked = TypeVar("Asked")
Answer = TypeVar("Answer")

GATHERING_SECONDS = 0.1


class Batched(Generic[Asked, Answer]):
    """Makes a function of many into an awaitable of one. No answer is older than its question."""

    def __init__(self, work: Callable[[Sequence[Asked]], Sequence[Answer]]) -> None:
        self._work = work
        self._gathering: WeakKeyDictionary[
            asyncio.AbstractEventLoop, tuple[list[Asked], asyncio.Task[Sequence[Answer]]]
        ] = WeakKeyDictionary()

    async def __call__(self, asked: Asked) -> Answer:
        loop = asyncio.get_running_loop()
        if loop not in self._gathering:
            # It is everyone's, so it doesn't carry the first caller's ids.
            task = loop.create_task(self._answer(), context=Context())
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
            self._gathering[loop] = [], task
        batch, task = self._gathering[loop]
        position = len(batch)
        batch.append(asked)
        return (await asyncio.shield(task))[position]

    async def _answer(self) -> Sequence[Answer]:
        try:
            await asyncio.sleep(GATHERING_SECONDS)
        finally:
            batch, _ = self._gathering.pop(asyncio.get_running_loop())
        return await urgently(self._work, batch)
