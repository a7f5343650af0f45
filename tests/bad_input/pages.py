"""What must hold of the whole site, whatever is sent to it. These need a database that really commits."""

import logging
from contextlib import contextmanager
from unittest.mock import patch
from urllib.parse import quote, urlencode

from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.http import QueryDict
from django.template import engines
from django.test import Client, override_settings
from django.urls import reverse
from django.utils import timezone

from agent import turns
from agent.models import Turn
from tests.bad_input import mutation
from tests.conftest import PASSWORD
from tests.permissions import world
from tests.test_permissions import OURS, ROWS
from tests.trips.exports.files import encoded
from trips import changes
from trips.accounts.models import User
from trips.alerts import watching
from trips.exports import tripfile
from trips.models import Trip
from trips.planning.plan import Change
from trips.views.panels import TABS
from voyager.asgi import application


class Site:
    """An owner with one of everything, as in the test of permissions, whose requests are the seeds here."""

    def __init__(self):
        people = [
            User.objects.create_user(f"{who}@example.com", PASSWORD) for who in ("owner", "editor", "viewer")
        ]
        engines.all()  # or a filter would be registered with the patch below, and keep it
        with patch.object(watching, "obstacle", lambda item: ""):
            self._things = world.build(*people)
        self._owner, self._client = people[0], Client()
        self._plan = Trip.objects.get(pk=self._things["trip_id"]).plan
        self._client.force_login(self._owner)
        self._cookies = {name: morsel.value for name, morsel in self._client.cookies.items()}
        self._fields, self._requests = {}, []
        for row, _ in ROWS:
            for address, data in row.requests(OURS[row.route], self._things):
                self._requests += [(row.method, address, data)] * (1 + min(len(data), 6))

    def damaged_request(self, random):
        """One from the table of permissions, with damage to its address or to what its view reads."""
        method, address, data = random.choice(self._requests)
        names = self._fields_read(method, address, data)
        if not names or random.randrange(20) == 19:
            parts = address.split("/")
            at = random.choice([len(parts) - 2, random.randrange(len(parts) - 1) + 1]) or 1
            parts[at] = quote(mutation.value(random, parts[at], 200), errors="surrogatepass")
            return method, "/".join(parts), data
        chosen = [random.choice(names) for _ in range(random.randint(1, 2))]
        return (
            method,
            address,
            data | {name: mutation.value(random, str(data.get(name, ""))) for name in chosen},
        )

    def form(self, request):
        """No error, and a trip that took the change can still be shown, exported and read back."""
        with self._undone():
            before = self._state()
            assert self._send(*request).status_code < 500
            for trip_id, *_ in self._state() - before:
                self._look_at(trip_id)

    def upload(self, document):
        """A file is refused with nothing left behind, or makes a trip that can be shown."""
        with self._undone():
            before = self._state()
            file = SimpleUploadedFile("trip.json", encoded(document))
            response = self._client.post(reverse("import_trip"), {"file": file})
            made = self._state() - before
            assert (response.status_code, len(made)) in ((200, 0), (302, 1))
            for trip_id, *_ in made:
                self._look_at(trip_id)

    def message(self, text):
        """It is refused, or answered with no fault, both on a new trip and on a planned one."""
        for plan in (None, self._plan):
            with self._own_trip(plan) as access:
                try:
                    turn = turns.start(access, text, now=timezone.now())
                except turns.Refused:
                    return
                async_to_sync(turns.run)(turn)
                turn.refresh_from_db()
                assert (turn.status, bool(turn.reply)) == (Turn.Status.DONE, True), turn.notice

    def frame(self, text):
        """It is answered with no fault, and the socket stays open for the next."""

        async def send(trip_id):
            cookie = "; ".join(map("=".join, self._cookies.items())).encode()
            headers = [(b"host", b"localhost"), (b"origin", b"http://localhost"), (b"cookie", cookie)]
            socket = WebsocketCommunicator(application, f"/trips/{trip_id}/socket/", headers)
            await socket.connect(30)
            await socket.send_to(text or " ")
            await socket.send_json_to({"action": "retry", "engine": "claude"})
            while "set up on this server" not in await socket.receive_from(30):
                pass
            await socket.disconnect(timeout=30)

        with self._own_trip() as access, patch.object(turns, "launch"):
            async_to_sync(send)(access.trip.pk)

    def _send(self, method, address, data):
        body = urlencode(data, doseq=True, errors="surrogatepass")
        if method == "GET":
            return self._client.get(f"{address}{'&' if '?' in address else '?'}{body}")
        return self._client.post(address, body, "application/x-www-form-urlencoded")

    def _fields_read(self, method, address, data):
        """Found by watching the view, so that a new field is fuzzed without being listed anywhere."""
        if (key := f"{method} {address} {data}") not in self._fields:
            with self._undone(), _watching("__getitem__") as one, _watching("getlist") as many:
                self._send(method, address, data)
            self._fields[key] = sorted({*data, *(call.args[1] for call in one.mock_calls + many.mock_calls)})
        return self._fields[key]

    def _state(self):
        return set(Trip.objects.values_list("pk", "revision", "last_event"))

    def _look_at(self, trip_id):
        trip = Trip.objects.get(pk=trip_id)
        if trip.owner_id != self._owner.pk:
            return
        addresses = [reverse("trip", args=[trip_id]), reverse("trips:export", args=[trip_id, "ics"])]
        for address in (*addresses, *(reverse("trips:panel", args=[trip_id, tab]) for tab in TABS)):
            assert self._client.get(address).status_code == 200, address
        tripfile.read(self._client.get(reverse("trips:trip_file", args=[trip_id])).content)

    @contextmanager
    def _undone(self):
        self._client.cookies.load(self._cookies)
        with _faultless(), patch.object(turns, "launch"), transaction.atomic():
            yield
            transaction.set_rollback(True)

    @contextmanager
    def _own_trip(self, plan=None):
        access = changes.create(self._owner)
        if plan:
            changes.apply(access, lambda _: Change(plan, "Planned"))
        try:
            with _faultless():
                yield access.refreshed()
        finally:
            access.trip.delete()


def _watching(method):
    return patch.object(QueryDict, method, autospec=True, side_effect=getattr(QueryDict, method))


@contextmanager
def _faultless():
    """A turn and a socket catch their own faults, which then show only in the log."""
    faults, handler = [], logging.Handler(logging.ERROR)
    handler.emit = lambda record: faults.append(record.getMessage())
    cache.clear()  # of rate limits
    logging.root.addHandler(handler)
    try:
        with override_settings(REDIS_URL=""):  # so that an email is sent at once, not by a worker
            yield
    finally:
        logging.root.removeHandler(handler)
    assert not faults, faults[0]
