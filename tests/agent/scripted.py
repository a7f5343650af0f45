"""A model-written conversation of ten turns: the real tools and loop, with Claude's side scripted."""

import re
from contextlib import contextmanager
from unittest.mock import patch

from django.db.backends.utils import CursorWrapper

from tests.standins.claude import Reply, call, results_in

BRIEF = {
    "origin": "San Francisco",
    "destinations": [{"place": "Barcelona"}],
    "month": "2027-05",
    "nights": 7,
    "adults": 2,
    "budget": {"amount": 6000},
    "interests": ["food", "architecture"],
    "requirements": {"diets": ["vegetarian"]},
}
# As long as the prompt asks a reply to be.
ANSWER = (
    "That is on the page now, beside the rest of your week. The prices are samples, so take the total as a "
    "rough guide. I kept the mornings free for the sights that get busy, and left the evenings open for long "
    "dinners. Tell me if you would like anything moved."
)


def select_first(body):
    offer_id = re.search(r"'(?:offer_)?id': '([^']+)'", str(results_in(body)[0]))[1]
    return Reply(call("select_offer", offer_id=offer_id))


FIRST_PLAN = (
    "A week in Barcelona in May for two vegetarians from San Francisco, $6,000, food and architecture",
    [Reply("I'll put a week together.", call("draft_trip", brief=BRIEF))],
)
# A message, and the steps that come before its answer.
FOLLOW_UPS = [
    ("Are there cheaper flights?", [Reply(call("search_flights", sort="price"))]),
    ("Switch us to a better hotel", [Reply(call("search_stays", sort="rating")), select_first]),
    ("Which neighbourhood is best in the evening?", []),
    ("Add a cooking class", [Reply(call("add_activity", title="cooking class"))]),
    ("Walk me through the days, and where the money goes", [Reply(call("get_trip"), call("get_budget"))]),
    ("What if we stay a night longer?", [Reply(call("what_if", label="One more", brief={"nights": 8}))]),
    ("No, leave it", [Reply(call("decide_preview", decision="discard"))]),
    ("Can we take a bag each?", [Reply(call("search_policies", question="What is the baggage allowance?"))]),
    ("Any good markets?", [Reply(call("search_experiences", text="markets"))]),
]


async def hold(chat, claude, exchanges):
    for message, steps in exchanges:
        claude.script(*steps, Reply(ANSWER))
        turn, task = await chat.begin(message, rate_limited=False)
        await task  # under the turn's own deadline, since a first plan is slow on a busy machine
        await chat.finish(turn, task)
        assert (turn.status, turn.engine) == ("done", "claude"), turn.answer


def input_of(usage):
    return usage["input_tokens"] + usage["cache_creation_input_tokens"] + usage["cache_read_input_tokens"]


def cached_share(usages):
    return sum(usage["cache_read_input_tokens"] for usage in usages) / sum(map(input_of, usages))


@contextmanager
def reads():
    """The SELECTs of every thread. Heartbeats only write, so their timing doesn't count."""
    seen, execute = [], CursorWrapper._execute

    def counted(cursor, sql, *rest):
        if sql.startswith("SELECT"):
            seen.append(sql)
        return execute(cursor, sql, *rest)

    with patch.object(CursorWrapper, "_execute", counted):
        yield seen
