import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agent import transcript
from agent.threads import quickly
from agent.tools import TOOLS
from agent.tools.base import ToolContext
from tests.standins.claude import Reply
from trips import changes, notices


@pytest.fixture
def access(db, user, client):
    client.force_login(user)
    return changes.create(user)


def say(access, words):
    access.trip.turns.create(author=access.user, message=words, status="done", finished_at=timezone.now())


def test_pages_hold_each_turn_and_notice_once_and_in_order(access, client, stranger):
    kinds = "nn" + "tn" * 12 + "n" * 45
    for number, kind in enumerate(kinds):
        if kind == "t":
            say(access, f"entry {number}")
        else:
            notices.post(access.trip.pk, f"entry {number}", to=access.user if number % 3 else None)
        notices.post(access.trip.pk, "entry 999", to=stranger)

    pages, url = [], [access.trip.get_absolute_url()]
    while url:
        html = client.get(url[0]).text
        pages.insert(0, [int(number) for number in re.findall(r"entry (\d+)", html)])
        url = re.findall(r'hx-get="([^"]+/turns/\d+/)"', html)
    assert [number for page in pages for number in page] == list(range(len(kinds)))
    assert max(map(len, pages)) <= transcript.TURNS_A_PAGE + transcript.NOTICES_A_PAGE
    assert client.get(f"{access.trip.get_absolute_url()}turns/{'9' * 18}/").status_code == 200


def test_notices_are_plain_text_and_cost_no_query_each(access, client):
    def load():
        with CaptureQueriesContext(connection) as queries:
            return client.get(access.trip.get_absolute_url()).text, len(queries)

    notices.post(access.trip.pk, "<b>Cheaper</b> **now**\0" + "!" * 9000, speaker="<i>", tab="stays")
    load()
    html, few = load()
    assert "&lt;b&gt;Cheaper&lt;/b&gt; **now**" in html
    assert "<strong>&lt;i&gt;</strong>" in html
    assert html.count("!") < notices.MAX_CHARS + 100
    for _ in range(10):
        notices.post(access.trip.pk, "More", tab="nowhere")
    html, many = load()
    assert many == few
    assert "Open Stays" in html
    assert "nowhere" not in html


async def test_claude_is_told_that_there_is_news_and_reads_it_as_data(chat, claude, stranger):
    claude.script(Reply("Hello"), Reply("Hello again"))
    access = chat.access
    await quickly(notices.post, access.trip.pk, "Old news")
    await chat.say()
    await quickly(notices.post, access.trip.pk, "The fare fell", to=access.user)
    await quickly(notices.post, access.trip.pk, "Not for you", to=stranger)
    await chat.say()

    messages = claude.requests[-1]["messages"]
    assert '"new_notices":1' in messages[-1]["content"][0]["text"]
    assert "The fare fell" not in json.dumps(messages)
    result = await quickly(TOOLS["get_trip"].run, ToolContext(access, timezone.now(), None), None)
    assert [notice["text"] for notice in result.data["notices"]] == ["Old news", "The fare fell"]
