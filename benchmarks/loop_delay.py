"""How long the event loop, and so every open socket, waits while trips are drafted on the tools' threads."""

import asyncio
import time
from statistics import quantiles

from agent.threads import favour_the_event_loop
from benchmarks.random_trips import NOW, sample_search
from trips.planning.briefing import first_plan, update_brief
from trips.planning.draft import draft
from trips.planning.updates import BriefUpdate

TICK = 0.005
TOUR = {
    "origin": "Boston",
    "destinations": [{"place": town} for town in ("Paris", "Rome", "London", "Barcelona")],
    "month": "2027-06",
    "nights": 29,
}


def draft_a_tour() -> None:
    briefed = update_brief(first_plan("", "USD"), BriefUpdate.model_validate(TOUR), NOW.date())
    draft(briefed.plan, sample_search, NOW)


async def delays(drafts: int) -> list[float]:
    working = asyncio.gather(*(asyncio.to_thread(draft_a_tour) for _ in range(drafts)))
    late = []
    while not working.done():
        asleep = time.perf_counter()
        await asyncio.sleep(TICK)
        late.append((time.perf_counter() - asleep - TICK) * 1000)
    await working
    return late


def main() -> None:
    favour_the_event_loop()
    draft_a_tour()  # loads the atlas
    for drafts in (1, 4):
        late = asyncio.run(delays(drafts))
        median, *_, p95 = quantiles(late, n=20)[9:]
        print(f"{drafts} at once: median {median:.0f} ms, p95 {p95:.0f} ms, worst {max(late):.0f} ms")


if __name__ == "__main__":
    main()
