"""What can go wrong with a server, and with whatever it talks to, in either way of running."""

import signal
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import pytest
from django.utils import timezone
from websockets import ConnectionClosed

from agent.models import Turn
from providers.models import Health
from tests.faults.kit import BRIEF, PATIENCE, Supervisor, eventually, held, kill, opened, statuses
from tests.remote import Traveller
from tests.standins.claude import ClaudeStandIn, Error, Reply, call, results_in
from tests.standins.duffel import DuffelStandIn
from tests.standins.frankfurter import FrankfurterStandIn
from tests.standins.open_meteo import OpenMeteoStandIn
from tests.standins.overpass import OverpassStandIn
from tests.standins.serpapi import SerpApiStandIn
from tests.standins.tavily import TavilyStandIn
from tests.standins.wikivoyage import WikivoyageStandIn
from trips import changes
from trips.models import Trip
from trips.planning.plan import Kind

pytestmark = pytest.mark.django_db(transaction=True)

SOURCES = (
    SerpApiStandIn,
    DuffelStandIn,
    TavilyStandIn,
    WikivoyageStandIn,
    OverpassStandIn,
    FrankfurterStandIn,
    OpenMeteoStandIn,
)


@pytest.fixture(scope="module")
def claude():
    with ClaudeStandIn() as standin:
        yield standin


@pytest.fixture(scope="module")
def sources():
    with ExitStack() as stack:
        yield [stack.enter_context(standin()) for standin in SOURCES]


@pytest.fixture(scope="module")
def supervisor(django_db_setup, tmp_path_factory, claude, sources):
    environment = {name: value for each in (claude, *sources) for name, value in each.environment.items()}
    environment["VOYAGER_EXPERIENCES_SOURCE"] = "starter,wikivoyage,overpass"
    environment["VOYAGER_MESSAGES_PER_MINUTE"] = 1000
    with Supervisor(tmp_path_factory.mktemp("faults"), **environment) as supervisor:
        yield supervisor


@pytest.fixture
def traveller(supervisor, client, user):
    client.force_login(user)
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    return Traveller(supervisor.server.url, cookies=cookies)


@pytest.fixture
def trip(user):
    return changes.create(user).trip.get_absolute_url()


@pytest.fixture
def set_sources(sources):
    def set_all(*, fault=None, delay=0):
        for source in sources:
            source.fault, source.delay = fault, delay
            source.requests.clear()

    yield set_all
    set_all()


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        (Error(), "Claude is too busy"),
        (Reply("Lisbon is", fault="overloaded_error"), "Claude is too busy"),
        (Reply("Lisbon is", call("update_brief", nights=9), fault="reset"), "answer was cut off"),
    ],
    ids=["overloaded", "overloaded mid-stream", "cut off"],
)
def test_claude_failing_keeps_what_was_done_and_retry_goes_on(
    traveller, trip, claude, monkeypatch, fault, told
):
    claude.script(Reply(call("update_brief", **BRIEF)))
    monkeypatch.setattr(claude, "always", fault)
    with opened(traveller, trip) as page:
        page.say("Two nights in Lisbon")
        failed = page.turn("failed")
        assert told in failed
        assert "Plan without Claude" in failed
        assert "Lisbon is" not in failed

        claude.script(Reply("Two nights it is."))
        page.retry(failed)
        assert "Two nights it is." in page.turn("done")
    assert statuses(traveller, trip) == ["done"]
    assert Trip.objects.get().plan.brief.nights == 2
    assert not claude.rejections


def test_with_every_source_down_a_turn_says_so_and_plans_once_they_are_back(
    traveller, trip, claude, set_sources
):
    set_sources(fault="down")
    claude.script(Reply(call("draft_trip", brief=BRIEF)), Reply())
    with opened(traveller, trip) as page:
        page.say("Two nights in Lisbon")
        drawn = page.turn("done")
        plan = Trip.objects.get().plan
        assert [stop.place.name for stop in plan.stops] == ["Lisbon"]
        assert not plan.of_kind(Kind.FLIGHT)
        assert not plan.of_kind(Kind.STAY)
        assert "SerpApi is having trouble" in drawn
        assert "Counting only what I found" in drawn
        assert statuses(traveller, trip) == ["done"]

        set_sources()
        Health.objects.all().delete()  # as when their pauses have run out
        claude.script(Reply(call("draft_trip", brief={})), Reply("Planned."))
        page.say("Try again")
        page.turn("done", saying="Planned.")
    plan = Trip.objects.get().plan
    assert plan.of_kind(Kind.FLIGHT)
    assert plan.of_kind(Kind.STAY)
    assert not any(item.is_sample for item in (*plan.of_kind(Kind.FLIGHT), *plan.of_kind(Kind.STAY)))


def test_a_page_that_stops_reading_is_dropped_and_holds_up_no_other(traveller, trip, claude, supervisor):
    # Each new word sends the whole reply again, which is 100 kB.
    claude.script(Reply("🌍" * 25_000 + " word" * 900, pause=0.15))
    address = urlsplit(traveller.url)
    narrow = socket.socket()  # so that the kernel holds little on the server's behalf
    narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect((address.hostname, address.port))
    with (
        opened(traveller, trip, sock=narrow, max_queue=1, max_size=None, compression=None) as stalled,
        opened(traveller, trip, max_size=None) as page,
    ):
        page.say("Tell me everything")
        while "its page had stopped reading" not in supervisor.server.output():
            page.shows("word")
            page.socket.frames.clear()
        page.socket.send("stop")
        page.turn("stopped")
        with pytest.raises(ConnectionClosed):
            stalled.turn("stopped")
    with opened(traveller, trip, max_size=None) as again:
        assert "Tell me everything" in again.turn("stopped")


def test_a_graceful_restart_lets_a_turn_finish_and_ctrl_c_interrupts_the_rest(traveller, claude, supervisor):
    claude.script(quick := held("Rome is lovely."), held("Thinking of Oslo"), Reply("Oslo, then."))
    rome = traveller.start_trip("Rome?")
    with opened(traveller, rome) as page:
        page.shows("Rome is lovely.")
    oslo = traveller.start_trip("Oslo?")
    stopping = supervisor.server
    with opened(traveller, oslo) as page:
        page.shows("Thinking of Oslo")
        stopping.process.terminate()
        with pytest.raises(ConnectionClosed) as closed:
            page.turn("done")
    assert closed.value.rcvd.code == 1012  # on which the page reconnects
    with pytest.raises(httpx.ConnectError):
        traveller.at(stopping.url).get("/")

    quick.hold.set()
    eventually(Turn.objects.filter(status="done", reply="Rome is lovely.").exists)
    stopping.process.send_signal(signal.SIGINT)
    assert stopping.process.wait(PATIENCE) == 0
    assert Turn.objects.get(message="Oslo?").status == "interrupted"
    assert "Traceback" not in stopping.output()

    with opened(traveller.at(supervisor.server.url), oslo) as page:
        interrupted = page.turn("interrupted")
        assert "Thinking of Oslo" in interrupted
        page.retry(interrupted)
        assert "Oslo, then." in page.turn("done")


def test_a_server_killed_mid_search_leaves_a_turn_to_retry(
    traveller, trip, claude, supervisor, sources, set_sources
):
    set_sources(delay=PATIENCE)
    brief = BRIEF | {"destinations": [{"place": "Porto"}]}  # the server's cache outlives each test's rows
    claude.script(Reply("Let me look.", call("update_brief", **brief), call("draft_trip", brief={})))
    with opened(traveller, trip) as page:
        page.say("Two nights in Porto")
        eventually(lambda: any(source.requests for source in sources))
        kill(supervisor.server.process)

    traveller = traveller.at(supervisor.server.url)
    assert Turn.objects.filter(status="running").update(lease_until=timezone.now())  # to save waiting for it
    claude.script(Reply("Porto, then."))
    with opened(traveller, trip) as page:
        interrupted = page.turn("interrupted")
        for kept in ("Two nights in Porto", "Let me look.", "This answer was interrupted."):
            assert kept in interrupted
        assert "spinner" not in interrupted
        page.retry(interrupted)
        assert "Porto, then." in page.turn("done")
    assert not claude.rejections
    assert [result["is_error"] for result in results_in(claude.requests[-1])] == [False, True]
    assert Trip.objects.get().plan.brief.nights == 2
    assert statuses(traveller, trip) == ["done"]
