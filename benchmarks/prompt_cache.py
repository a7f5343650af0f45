"""How much of Claude's input is a cached prefix, what a first plan takes, and how 200 turns hold up.

The real loop, tools and SDK talk to the stand-in, whose replies are scripted. It works out a request's
cached prefix from the request itself and its markers, by the API's rules on minimum size and look-back. A
token is estimated as four characters, and the cache never expires.

    python -m benchmarks.prompt_cache [--turns 200]
"""

import argparse
import asyncio
import os
import sys
from decimal import Decimal
from itertools import cycle, islice
from statistics import median
from time import perf_counter

import django

TARGET = 0.85
CONTEXT_TOKENS = 128_000  # far less than Claude's, so that a history without bounds would be refused


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=200, help="At least 10, which skips the long part.")
    turns = parser.parse_args().turns
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.conf import settings
    from django.contrib.auth import get_user_model
    from django.db import connection

    from tests.agent.turn_kit import Chat
    from tests.standins.claude import KEY, ClaudeStandIn
    from trips import changes

    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0)
    try:
        with ClaudeStandIn() as claude:
            settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = KEY, claude.url
            settings.VOYAGER_USER_DAILY_COST = settings.VOYAGER_DAILY_COST = Decimal(1000)
            claude.context_tokens = CONTEXT_TOKENS
            chat = Chat(changes.create(get_user_model().objects.create_user("traveller@example.com")))
            share = asyncio.run(ten_turns(chat, claude))
            if turns > 10:
                asyncio.run(go_on(chat, claude, turns))
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)
    sys.exit(share < TARGET)


async def cost() -> str:
    from agent.models import ModelCall
    from tests.agent.turn_kit import rows

    calls = await rows(ModelCall.objects)
    return f"${sum(call.cost for call in calls):.3f} on {calls[0].model}"


async def ten_turns(chat, claude) -> float:
    from tests.agent.scripted import FIRST_PLAN, FOLLOW_UPS, cached_share, hold, input_of
    from tests.standins.claude_rules import text_of

    await hold(chat, claude, [FIRST_PLAN])
    usages, first = claude.usages, claude.requests[0]
    tools, system = (sum(len(text_of(part)) // 4 for part in first[name]) for name in ("tools", "system"))
    print("Tokens are estimated from characters, and the scripted replies hold no thinking.")
    print(f"In every request: {tools:,} tokens of {len(first['tools'])} tools, and {system:,} of prompt")
    output = sum(usage["output_tokens"] for usage in usages)
    print(
        f"First plan: {len(usages)} calls, {sum(map(input_of, usages)):,} tokens in "
        f"({cached_share(usages):.0%} cached), {output:,} out, {await cost()}"
    )
    await hold(chat, claude, FOLLOW_UPS)
    share = cached_share(usages[1:])
    worst, number = min((cached_share([usage]), number) for number, usage in enumerate(usages[1:], 2))
    print(f"Ten turns: {len(usages)} calls, {await cost()}")
    print(f"Cached from call 2 on: {share:.1%} (target {TARGET:.0%}); worst {worst:.1%}, call {number}")
    return share


async def go_on(chat, claude, turns: int) -> None:
    """The same nine follow-ups, round and round, so that stretches of nine turns compare."""
    from agent.models import Epoch
    from tests.agent.scripted import FOLLOW_UPS, cached_share, hold, input_of, reads
    from tests.agent.turn_kit import rows

    times, queries, epochs = [], [], set()
    for exchange in islice(cycle(FOLLOW_UPS), turns - 10):
        began = perf_counter()
        with reads() as seen:
            await hold(chat, claude, [exchange])
        times.append(perf_counter() - began)
        queries.append(len(seen))
        epochs.update(stored := await rows(Epoch.objects))
        del claude.requests[:-1]
    stretch = 4 * len(FOLLOW_UPS)
    for start in range(0, len(times) - stretch + 1, stretch):
        span = slice(start, start + stretch)
        print(
            f"Turns {start + 11}-{start + stretch + 10}: median {median(times[span]) * 1000:.0f} ms "
            f"with the stand-in's own time, {sum(queries[span]) / stretch:.1f} SELECTs a turn"
        )
    print(
        f"{turns} turns: {len(claude.usages)} calls, {len(epochs)} epochs ({len(stored)} stored), "
        f"largest request {max(map(input_of, claude.usages)):,} tokens, "
        f"{cached_share(claude.usages[1:]):.1%} cached, {await cost()}"
    )
    if "Vegetarian" not in str(claude.requests[-1]["messages"][-5:]):
        sys.exit("The diet that the first message gave is missing from the last request.")


if __name__ == "__main__":
    main()
