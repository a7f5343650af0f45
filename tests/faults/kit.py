"""Processes that a test may kill, and what a traveller's page says of them.

Nothing here waits for a set time: each wait is for something to happen, with patience for a slow machine.
"""

import re
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest

from tests.page_kit import START
from tests.servers import TEST_DATABASE_URL, TEST_REDIS_URL, running, serving_this, this_installation
from tests.standins.claude import Reply

PATIENCE = 120
BRIEF = {"origin": "London", "destinations": [{"place": "Lisbon"}], "start": START.isoformat(), "nights": 2}
ANSWERED = 'id="chat-answer"'

needs_services = pytest.mark.skipif(
    not (TEST_DATABASE_URL and TEST_REDIS_URL),
    reason="This needs VOYAGER_TEST_DATABASE_URL and VOYAGER_TEST_REDIS_URL.",
)


class Supervisor(ExitStack):
    """Keeps one server, and starts another when it is asked for one that has ended."""

    def __init__(self, folder, **environment):
        super().__init__()
        self._logs = (folder / f"server-{number}.log" for number in count(1))
        self._environment, self._server = environment, None

    @property
    def server(self):
        if self._server is None or self._server.process.poll() is not None:
            self._server = self.enter_context(serving_this(next(self._logs), **self._environment))
        return self._server


def worker(log, *options, **environment):
    command = [sys.executable, "-m", "tests.guarded", "celery.__main__", "-A", "voyager", "worker"]
    usual = ["--concurrency", "1", "--without-mingle", "--without-gossip", "--loglevel", "info"]
    return running([*command, *usual, *options], log, **this_installation() | environment)


def kill(process):
    process.kill()
    process.wait()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return result


def held(*parts):
    """A reply that Claude doesn't finish until its `hold` is set."""
    return Reply(*parts, hold=threading.Event())


class Page:
    """An open trip, as its socket tells it."""

    def __init__(self, socket):
        self.socket = socket

    def shows(self, text):
        return self.socket.until(text, PATIENCE)

    def turn(self, status, saying=""):
        """The next drawing of a turn in that state, with those words."""
        while saying not in (drawn := self.shows(f'data-status="{status}"')):
            pass
        return drawn

    def say(self, message):
        self.socket.send("send", message=message)

    def retry(self, drawn, **fields):
        """Press the button on a drawing of a turn."""
        self.socket.send("retry", turn=int(re.search(r'"retry", "turn": (\d+)', drawn)[1]), **fields)


@contextmanager
def opened(traveller, trip, **options):
    with traveller.socket(trip, open_timeout=PATIENCE, ping_interval=None, **options) as socket:
        yield Page(socket)


def statuses(traveller, trip):
    """Of the turns on the page, loaded afresh."""
    return re.findall(r'class="turn"[^>]* data-status="(\w+)"', traveller.get(trip).text)
