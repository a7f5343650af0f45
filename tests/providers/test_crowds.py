"""Real processes on one database: SQLite, or the test PostgreSQL and Redis where they are given."""

import json
from contextlib import ExitStack

import pytest

from providers.models import Lease, Usage
from tests.servers import GUARDED, running, this_installation, wait_for
from tests.standins.base import Response
from tests.standins.tavily import TavilyStandIn

pytestmark = pytest.mark.django_db(transaction=True)


class Crowd:
    def __init__(self, folder, tavily, stack):
        self.folder, self.tavily, self._stack, self.members = folder, tavily, stack, []

    def gather(self, processes, threads, *options, **environment):
        environment |= self.tavily.environment | this_installation()
        for number in range(processes):
            folder = self.folder / str(number)
            folder.mkdir()
            command = [*GUARDED, "tests.providers.searcher", folder, str(threads)]
            process = self._stack.enter_context(running([*command, *options], folder / "log", **environment))
            self.members.append((process, folder / "log"))
        for process, log in self.members:
            wait_for(lambda log=log: "ready" in log.read_text(), process, log)

    def release(self, members):
        for _, log in members:
            (log.parent / "go").touch()

    def outcomes(self, members):
        self.release(members)
        for process, log in members:
            assert process.wait(60) == 0, log.read_text()
        return [tuple(one) for _, log in members for one in json.loads(log.read_text().splitlines()[-1])]


@pytest.fixture
def crowd(tmp_path):
    with TavilyStandIn() as tavily, ExitStack() as stack:
        yield Crowd(tmp_path, tavily, stack)


def test_fifty_equal_searches_make_one_call_even_if_it_outlasts_the_lease(crowd):
    crowd.tavily.delay = 1.5
    crowd.gather(2, 25, LEASE_SECONDS=1)
    outcomes = crowd.outcomes(crowd.members)
    assert (len(outcomes), len(set(outcomes)), outcomes[0][0]) == (50, 1, "found")
    assert len(crowd.tavily.requests) == 1
    assert not Lease.objects.exists()


def test_waiters_share_a_failure(crowd):
    crowd.tavily.delay = 1
    crowd.tavily.fault = Response({}, 401)  # which neither is tried again nor opens the breaker
    crowd.gather(2, 10)
    assert {status for status, _ in crowd.outcomes(crowd.members)} == {"failed"}
    assert len(crowd.tavily.requests) == 1


def test_a_waiter_takes_over_from_a_holder_that_dies(crowd):
    crowd.tavily.delay = 30
    crowd.gather(2, 5, LEASE_SECONDS=1)
    holder, waiter = crowd.members
    crowd.release([holder])
    wait_for(lambda: crowd.tavily.requests, *holder)
    crowd.release([waiter])
    holder[0].kill()
    crowd.tavily.delay = 0
    assert {status for status, _ in crowd.outcomes([waiter])} == {"found"}
    assert len(crowd.tavily.requests) == 2


def test_a_crowd_cannot_overspend_the_month(crowd):
    crowd.gather(2, 15, "different", VOYAGER_TAVILY_MONTHLY_QUOTA=7)
    statuses = [status for status, _ in crowd.outcomes(crowd.members)]
    assert (statuses.count("found"), statuses.count("spent")) == (7, 23)
    assert len(crowd.tavily.requests) == Usage.objects.get().used == 7
