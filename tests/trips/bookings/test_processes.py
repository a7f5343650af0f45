"""Approvals sent to real servers, many at once, or to one that is killed."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest
from django.conf import settings
from django.db import connections
from django.urls import reverse

from tests.servers import serving_this
from tests.standins.duffel_orders import CANCEL, DROP, OFFER, ORDER
from tests.trips.bookings.kit import booked, first, passenger_of, staged
from tests.trips.bookings.test_duffel import approve, wait_out
from trips.bookings import commit, proposals, reconciling
from trips.bookings.models import Booking, Proposal
from trips.escalations.models import Escalation
from trips.locking import locked
from trips.planning.plan import Kind

pytestmark = pytest.mark.django_db(transaction=True)
TOKEN = "t" * 32


@pytest.fixture
def start(duffel, tmp_path):
    with ExitStack() as servers:
        yield lambda name="server": servers.enter_context(serving_this(tmp_path / name, **duffel.environment))


@pytest.fixture
def press_approve(client, user):
    client.force_login(user)
    session = client.cookies[settings.SESSION_COOKIE_NAME].value
    cookies = {settings.SESSION_COOKIE_NAME: session, settings.CSRF_COOKIE_NAME: TOKEN}
    form = {"passenger": passenger_of(user).pk, "csrfmiddlewaretoken": TOKEN}
    with httpx.Client(cookies=cookies, timeout=120) as browser:
        yield lambda server, proposal: browser.post(
            server.url + reverse("bookings:approve", args=[proposal.trip_id]), data=form | {"id": proposal.pk}
        )


def killing(server):
    def kill(request=None):
        server.process.kill()
        server.process.wait()

    return kill


def test_fifty_approvals_on_two_servers_give_one_order(flying, duffel, start, press_approve):
    proposal, together = staged(flying, Kind.FLIGHT), threading.Barrier(50)
    servers = [start("one"), start("two")]
    duffel.delay = 0.3  # so that many are being priced at once

    def press(number):
        together.wait()
        return press_approve(servers[number % 2], proposal).status_code

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(press, range(50))) == [200] * 50
    assert sum(request.path.startswith("/air/offers/") for request in duffel.requests) > 1
    assert (duffel.order_posts, Booking.objects.get().order_id) == (1, *duffel.orders)
    assert proposal.steps.filter(step="confirming").count() == 1


@pytest.mark.parametrize("step", ["pricing", "sending", "waiting", "recording"])
def test_a_killed_server_doubles_and_loses_no_order(flying, duffel, start, press_approve, step):
    proposal, server = staged(flying, Kind.FLIGHT), start()
    kill, holding = killing(server), threading.Event()

    def kill_while_it_waits_to_write():
        with locked(proposal.trip_id):
            holding.set()
            time.sleep(0.5)
            kill()
        connections.close_all()

    blocker = threading.Thread(target=kill_while_it_waits_to_write)
    if step == "pricing":
        duffel.on_arrival(OFFER, kill)
    elif step == "sending":
        duffel.on_arrival(ORDER, kill)
        duffel.next_write(DROP, acted=False)
    elif step == "waiting":
        duffel.after_acting(ORDER, kill)
    else:
        duffel.after_acting(ORDER, lambda request: (blocker.start(), holding.wait()))
    with pytest.raises(httpx.TransportError):
        press_approve(server, proposal)
    with suppress(RuntimeError):  # not started
        blocker.join()
    assert not Booking.objects.exists()

    approve(flying, proposal)  # the traveller tries again
    wait_out(proposal)
    reconciling.reconcile()
    assert duffel.order_posts == 1
    assert [booking.order_id for booking in Booking.objects.all()] == list(duffel.orders)
    assert first(flying, Kind.FLIGHT).booked == (step != "sending")
    assert Escalation.objects.exists() == (step == "sending")


def test_a_server_killed_while_cancelling_cancels_once(flying, duffel, start, press_approve):
    booking, server = booked(flying, Kind.FLIGHT), start()
    proposal = commit.fetch_terms(flying, proposals.cancel(flying, booking.pk).pk)
    duffel.after_acting(CANCEL, killing(server))
    with pytest.raises(httpx.TransportError):
        press_approve(server, proposal)
    assert commit.approve(flying, proposal.pk).status == Proposal.Status.CONFIRMING
    reconciling.reconcile()
    assert (Booking.objects.get().status, duffel.posts(CANCEL)) == (Booking.Status.CANCELLED, 1)
