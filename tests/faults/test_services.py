"""Two servers and a worker, on a PostgreSQL and a Redis that go away and come back."""

import re
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import psycopg
import pytest
from celery import Celery
from websockets import ConnectionClosed

from tests import services
from tests.faults.kit import ANSWERED, BRIEF, eventually, held, needs_services, opened, statuses, worker
from tests.remote import Traveller
from tests.servers import run_voyager, serving_this
from tests.standins.claude import ClaudeStandIn, Reply, call
from tests.standins.smtp import mail_server

pytestmark = needs_services


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with ExitStack() as stack:
        postgres, redis, claude, smtp = map(
            stack.enter_context, (services.postgres(), services.redis(), ClaudeStandIn(), mail_server())
        )
        environment = claude.environment | {
            "DATABASE_URL": postgres.url,
            "REDIS_URL": redis.url,
            "EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}",
        }
        migration = run_voyager("migrate", **environment)
        assert migration.returncode == 0, migration.stderr
        stack.enter_context(worker(folder / "worker.log", **environment))
        servers = [stack.enter_context(serving_this(folder / f"{name}.log", **environment)) for name in "ab"]
        yield SimpleNamespace(postgres=postgres, redis=redis, claude=claude, smtp=smtp, servers=servers)


@pytest.fixture(scope="module")
def here(site):
    return Traveller(site.servers[0].url).sign_up()


@pytest.fixture(scope="module")
def there(site, here):
    return here.at(site.servers[1].url)


@pytest.fixture
def trip(site, here):
    site.claude.script(Reply(call("update_brief", **BRIEF)), Reply("Noted."))
    trip = here.start_trip("Two nights in Lisbon")
    eventually(lambda: statuses(here, trip) == ["done"])
    return trip


def email(traveller, trip, address):
    assert (
        f"queued for {address}" in traveller.post(f"{trip}export/email/", form_at="/", address=address).text
    )


def emails_to(site, address):
    return [message for message in site.smtp.messages if message["To"] == address]


def test_a_turn_started_on_one_process_is_seen_and_stopped_from_another(site, here, there, trip):
    site.claude.script(held("Thinking of Porto"), Reply("Porto, then."))
    with opened(here, trip) as first, opened(there, trip) as second:
        second.turn("done")
        first.say("And Porto?")
        second.shows("Thinking of Porto")
        second.say("And Faro?")
        assert "still being answered" in second.shows(ANSWERED)

        second.socket.send("stop")
        stopped = [page.turn("stopped") for page in (first, second)]
        assert all("Thinking of Porto" in drawn for drawn in stopped)
        second.retry(stopped[1])
        first.turn("done", saying="Porto, then.")
    assert statuses(here, trip) == ["done", "done"]


def test_work_goes_on_while_redis_is_down_and_open_pages_catch_up(site, here, there, trip):
    site.claude.script(begun := held("Begun before."), Reply("Answered without Redis."), Reply("Live again."))
    with ExitStack() as pages:
        first, second = (pages.enter_context(opened(traveller, trip)) for traveller in (here, there))
        first.say("One")
        for page in (first, second):
            page.shows("Begun before.")
        with site.redis.down():
            begun.hold.set()
            first.turn("done", saying="Begun before.")
            # This one shows no running turn to look in on, so only Redis's return can make it redraw.
            idle = pages.enter_context(opened(there, trip))
            idle.turn("done", saying="Begun before.")
            first.say("Two")
            first.turn("done", saying="Answered without Redis.")
            assert statuses(there, trip) == ["done"] * 3
            email(there, trip, "ana@example.com")

        for page in (second, idle):
            page.turn("done", saying="Answered without Redis.")
        second.say("Three")
        first.turn("done", saying="Live again.")

    with Celery(broker=site.redis.url, set_as_current=False) as beat:
        beat.send_task("trips.tasks.send_emails")
    assert len(eventually(lambda: emails_to(site, "ana@example.com"))) == 1
    assert not any("Traceback" in server.output() for server in site.servers)


def test_a_restart_of_postgresql_loses_nothing_that_was_acknowledged(site, here, there, trip):
    site.claude.script(outlasting := held("Slow and steady."))
    other = there.start_trip("Take your time")
    eventually(lambda: "Slow and steady." in there.get(other).text)
    site.claude.script(Reply(call("update_brief", nights=5)), caught := held("Five nights."))
    with opened(here, trip) as page:
        page.say("Make it five")
        page.shows("Five nights.")
        with site.postgres.down():
            caught.hold.set()
            eventually(lambda: re.search(r"Turn \d+ failed with", site.servers[0].output()))
            for traveller in (here, there):
                refused = traveller.get(trip)
                assert (refused.status_code, "Back in a moment" in refused.text) == (503, True)
            with suppress(
                ConnectionClosed
            ):  # on which the page reconnects, with the message still in its box
                page.say("Never taken")
                assert "notice-error" in page.shows(ANSWERED)

    outlasting.hold.set()
    site.claude.script(Reply("Five it is."))
    with opened(there, trip) as page:
        interrupted = page.turn("interrupted")
        assert "Make it five" in interrupted
        assert "Five nights." in interrupted
        page.retry(interrupted)
        page.turn("done", saying="Five it is.")
    assert statuses(here, trip) == ["done", "done"]
    eventually(lambda: statuses(here, other) == ["done"])
    email(here, trip, "ben@example.com")
    eventually(lambda: emails_to(site, "ben@example.com"))
    with psycopg.connect(site.postgres.url) as database:
        query = "SELECT document -> 'brief' -> 'nights' FROM trips_trip WHERE id = %s"
        assert database.execute(query, [trip.split("/")[2]]).fetchone() == (5,)
    # The ending waited for the database, and wasn't left unchecked or for the lease to lapse.
    assert not re.search("The (end of|guardrail in) turn", site.servers[0].output())
    assert not site.claude.rejections
