"""The Claude stand-in at a model's pace: a sentence, one search, and then a reply of some paragraphs.

A message ends on a number, and the number decides the reply, so a page knows each word that it should get.
"""

import multiprocessing
import random
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from tests.standins.claude import ClaudeStandIn, Reply, call, results_in

WORDS_AN_EVENT = 4  # recorded replies of the real API have up to nine
OPENING = "Let me look at what there is for your dates, and compare."
_SENTENCE_WORDS = 12
_PARAGRAPHS = (
    "{} {} {} {}",
    "- {}\n- {}\n- {}\n- {}\n- {}",
    "{} {} {} {} {}",
    "{} {} {} {} {}",
    "{} {} {} {} {}",
)
_CLOSING = "Tell me which one suits you, and we can stay within $4,000."
_WORDS = sum(shape.count("{}") for shape in _PARAGRAPHS) * _SENTENCE_WORDS + len(
    f"{OPENING} {_CLOSING}".split()
)
_EVENTS_BETWEEN = 11  # from the opening's last word to the next: the call, and the second request's thinking
_EVENTS_AROUND = 10  # before the first word, and after the last
_VOCABULARY = re.findall(
    r"\w+",
    "morning market harbour quiet walk near old town with a view of the river and then lunch garden museum "
    "evening tram early later square terrace shorter route hill bridge gallery coffee lane easy from station",
)


@dataclass(frozen=True)
class Pace:
    """A slower model keeps as many replies streaming with fewer new turns a second."""

    words_a_second: float

    @property
    def event_seconds(self) -> float:
        return WORDS_AN_EVENT / self.words_a_second

    @property
    def streaming_seconds(self) -> float:
        return (_WORDS // WORDS_AN_EVENT + _EVENTS_BETWEEN) * self.event_seconds

    @property
    def turn_seconds(self) -> float:
        return self.streaming_seconds + _EVENTS_AROUND * self.event_seconds

    @property
    def pause_seconds(self) -> float:
        return (_EVENTS_BETWEEN + 1) * self.event_seconds


def departure() -> date:
    return datetime.now(UTC).date() + timedelta(days=120)


def message(number: int) -> str:
    return f"Could you show me some other options, and say which you would take? Question {number}"


def reply(number: int) -> str:
    """What follows the search."""
    dice = random.Random(number)

    def sentence() -> str:
        first, second, *rest = dice.choices(_VOCABULARY, k=_SENTENCE_WORDS)
        return f"{first.title()} {dice.choice([second, second, f'**{second}**'])} {' '.join(rest)}."

    paragraphs = [shape.format(*(sentence() for _ in range(shape.count("{}")))) for shape in _PARAGRAPHS]
    return "\n\n".join([*paragraphs, _CLOSING])


def _search(number: int) -> dict[str, Any]:
    """Flights are for one of many days, so that not every search is cached."""
    day = departure() - timedelta(days=number % 100)
    searches = [call("search_flights", depart=str(day)), call("search_stays"), call("search_experiences")]
    return searches[number % len(searches)]


def _answer(pace: Pace, body: dict[str, Any]) -> Reply:
    results = results_in(body)
    asked = body["messages"][-3 if results else -1]["content"][-1]["text"]
    number = int(asked.split()[-1])
    parts = [reply(number)] if results else [OPENING, _search(number)]
    return Reply(*parts, pause=pace.event_seconds)


class _Paced(ClaudeStandIn):
    def __init__(self, pace: Pace) -> None:
        super().__init__()
        self.always = partial(_answer, pace)
        self.requests, self.usages = deque(maxlen=0), deque(maxlen=0)
        self._server.socket.listen(1024)

    def _usage(self, body: dict[str, Any]) -> dict[str, int]:
        """Working out the real figures would take CPU time from the servers."""
        return {"input_tokens": 10, "cache_creation_input_tokens": 1000, "cache_read_input_tokens": 15_000}

    def _pieces(self, block: dict[str, Any]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        if block["type"] != "text":
            return super()._pieces(block)
        pieces = re.findall(rf"(?:\s*\S+){{1,{WORDS_AN_EVENT}}}", block["text"])
        return {"type": "text", "text": ""}, [{"type": "text_delta", "text": piece} for piece in pieces]


@dataclass
class Model:
    pid: int
    environment: dict[str, str]
    rejections: list[str] = field(default_factory=list)  # filled in once it has stopped


@contextmanager
def serving(pace: Pace) -> Iterator[Model]:
    """In a process of its own, so that it doesn't delay the pages that are being timed."""
    pipe, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs, pace), daemon=True)
    process.start()
    theirs.close()
    try:
        assert process.pid
        model = Model(process.pid, pipe.recv())
        yield model
        pipe.send("stop")
        model.rejections = pipe.recv()
    finally:
        process.terminate()
        process.join()


def _serve(pipe: Connection, pace: Pace) -> None:
    with _Paced(pace) as claude:
        pipe.send(claude.environment)
        pipe.recv()
        pipe.send(claude.rejections)
