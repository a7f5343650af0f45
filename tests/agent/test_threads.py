import asyncio
import threading
from contextlib import nullcontext

import pytest
from django.db import transaction

from agent import threads
from agent.batches import Batched
from trips.models import Trip

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
async def fill_places():
    over, tasks = threading.Event(), []

    def fill():
        tasks.extend(asyncio.create_task(threads.slowly(over.wait, 10)) for _ in range(threads.PLACES))
        return over

    yield fill
    over.set()
    await asyncio.gather(*tasks)


async def test_work_queues_for_a_place_and_urgent_work_does_not(fill_places, monkeypatch):
    monkeypatch.setattr(threads, "PLACE_SECONDS", 60)
    over = fill_places()
    queued = asyncio.create_task(threads.quickly(int))
    assert await threads.urgently(int, "1") == await threads.for_page(lambda: 1, awaited=True) == 1
    assert not (await asyncio.wait([queued], timeout=0.05))[0]
    over.set()
    assert await queued == 0


async def test_slow_work_gives_up_its_place(fill_places):
    fill_places()
    assert await asyncio.wait_for(threads.quickly(int), 5) == 0


@pytest.mark.parametrize(("around", "pauses"), [(nullcontext, True), (transaction.atomic, False)])
async def test_work_that_has_begun_pauses_for_a_person_unless_it_may_hold_locks(monkeypatch, around, pauses):
    monkeypatch.setattr(threads, "GIVE_WAY_SECONDS", 60)
    begun, person_waits, served = threading.Event(), threading.Event(), threading.Event()

    def work():
        with around():
            begun.set()
            person_waits.wait(10)
            return Trip.objects.count()

    working = asyncio.create_task(threads.quickly(work))
    await asyncio.to_thread(begun.wait, 10)
    sending = asyncio.create_task(
        threads.for_page(lambda: (person_waits.set(), served.wait(20)), awaited=True)
    )
    _, unfinished = await asyncio.wait([working], timeout=0.2 if pauses else 10)
    served.set()
    await sending
    assert bool(unfinished) == pauses
    assert await working == 0


async def test_work_gives_way_for_only_so_long():
    served = threading.Event()
    sending = asyncio.create_task(threads.for_page(lambda: served.wait(20), awaited=True))
    counts = threads.quickly(lambda: [Trip.objects.count() for _ in range(100)])
    assert await asyncio.wait_for(counts, 10) == [0] * 100
    served.set()
    await sending


async def test_a_batch_answers_each_caller_even_if_another_has_left():
    batches = []

    @Batched
    def doubled(numbers):
        batches.append(list(numbers))
        return [2 * number for number in numbers]

    first, *rest = (asyncio.create_task(doubled(number)) for number in (1, 2, 3))
    await asyncio.sleep(0)
    first.cancel()
    assert await asyncio.gather(*rest) == [4, 6]
    assert await doubled(4) == 8
    assert batches == [[1, 2, 3], [4]]
