"""A first plan with Claude and live sources, against stand-ins that take 1 s a model call and 2 s a request.

The critical path is the longest chain of calls in which each needs the one before: the model, then a flight
search (a round trip is two requests, the second for the return), then the model again. The time is that of
the whole turn through the real loop, tools and gateway, with nothing cached. The stand-ins run in a process
of their own, and the first turn only warms Voyager up.
"""

import asyncio
import multiprocessing
import os
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from multiprocessing.connection import Connection
from statistics import median
from typing import Any

import django
from django.core.management import call_command

from tests.standins.claude import ClaudeStandIn, Reply, call, results_in
from tests.standins.frankfurter import FrankfurterStandIn
from tests.standins.serpapi import SerpApiStandIn

MODEL_SECONDS, SEARCH_SECONDS = 1.0, 2.0
TARGET = 1.15
TRIPS = [
    ("Boston", ["Lisbon"], 5),
    ("San Francisco", ["Barcelona"], 7),
    ("London", ["Tokyo"], 7),
    ("Chicago", ["Rome"], 4),
    ("Madrid", ["New York"], 6),
    ("Toronto", ["Paris", "Vienna"], 8),
]


def claude_plans(body: dict[str, Any]) -> Reply:
    time.sleep(MODEL_SECONDS)
    if results_in(body):
        return Reply("Here is your trip.")
    origin, places, nights = TRIPS[int(body["messages"][-1]["content"][-1]["text"])]
    brief = {"origin": origin, "destinations": [{"place": place} for place in places], "nights": nights}
    return Reply(
        call(
            "draft_trip",
            brief=brief | {"adults": 2, "start": str(datetime.now(UTC).date() + timedelta(days=130))},
        )
    )


def serve(pipe: Connection) -> None:
    """Sends the settings, and then, whenever asked, how many model calls and requests there have been."""
    with ExitStack() as stack:
        claude = stack.enter_context(ClaudeStandIn())
        claude.always = claude_plans
        sources = [stack.enter_context(standin()) for standin in (SerpApiStandIn, FrankfurterStandIn)]
        for source in sources:
            source.delay = SEARCH_SECONDS
        pipe.send({name: value for each in (claude, *sources) for name, value in each.environment.items()})
        while pipe.recv():
            pipe.send((len(claude.requests), sum(len(source.requests) for source in sources)))


def timed_turn(number: int) -> float:
    from agent import turns
    from trips import changes
    from trips.accounts.models import User
    from trips.planning.plan import Kind

    access = changes.create(User.objects.create_user(f"{number}@example.com"))
    started = time.perf_counter()
    asyncio.run(turns.run(turns.start(access, str(number))))
    seconds = time.perf_counter() - started
    plan = access.refreshed().trip.plan
    assert all(plan.of_kind(kind) for kind in (Kind.FLIGHT, Kind.STAY, Kind.VISIT)), "The plan isn't whole."
    return seconds


def main() -> None:
    pipe, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs,), daemon=True).start()
    for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            pipe.recv(), VOYAGER_DATA_DIR=folder, VOYAGER_OFFLINE="1", VOYAGER_IGNORE_DOTENV="1"
        )
        os.environ["DJANGO_SETTINGS_MODULE"] = "voyager.settings"
        django.setup()
        call_command("migrate", verbosity=0)
        print("model calls  requests  one by one  critical path   took  ratio  trip")
        before, ratios = (0, 0), []
        for number, (origin, places, _) in enumerate(TRIPS):
            seconds = timed_turn(number)
            pipe.send(True)
            now = pipe.recv()
            (models, requests), before = (now[0] - before[0], now[1] - before[1]), now
            path = models * MODEL_SECONDS + 2 * SEARCH_SECONDS
            in_series = models * MODEL_SECONDS + requests * SEARCH_SECONDS
            if number:
                ratios.append(seconds / path)
                times = f"{in_series:9.1f} s {path:12.1f} s {seconds:4.1f} s {ratios[-1]:6.2f}"
                print(f"{models:11} {requests:9} {times}  {origin} to {', '.join(places)}")
        pipe.send(False)
    print(f"median {median(ratios):.2f}, worst {max(ratios):.2f} times the critical path (target {TARGET})")


if __name__ == "__main__":
    main()
