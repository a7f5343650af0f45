import asyncio
import threading
from datetime import timedelta
from html import unescape

import pytest
from channels.testing import WebsocketCommunicator
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.utils import timezone

from agent import turns
from agent.consumers import NO_TRIP, SIGNED_OUT
from agent.drawing import Drawing
from agent.lease import Lease
from agent.models import ToolCall, Turn
from agent.threads import quickly
from tests.agent.turn_kit import until
from tests.standins.claude import Reply
from trips import changes, events, notices
from trips.accounts.models import User
from trips.planning import edits
from voyager.asgi import application

pytestmark = pytest.mark.django_db(transaction=True)
DRAWN = 'id="prompts"'  # the last fragment of a drawing


class Socket(WebsocketCommunicator):
    async def until(self, text):
        """Everything sent up to and including the fragment with this text."""
        seen = ""
        while text not in seen:
            seen += unescape(await self.receive_from(10))
        return seen

    async def closed_with(self):
        while (message := await self.receive_output(10))["type"] != "websocket.close":
            pass
        return message["code"]


@pytest.fixture
def access(user):
    return changes.create(user)


@pytest.fixture
async def connect(access, client):
    sockets = []

    async def connect(user=access.user, origin="http://localhost"):
        client.cookies.clear()
        if user:
            await quickly(client.force_login, user)
        cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
        headers = [(b"host", b"localhost"), (b"origin", origin.encode()), (b"cookie", cookie.encode())]
        sockets.append(Socket(application, f"/trips/{access.trip.pk}/socket/", headers))
        sockets[-1].accepted, _ = await sockets[-1].connect(10)
        return sockets[-1]

    yield connect
    for socket in sockets:
        await socket.disconnect(timeout=10)


@pytest.fixture
async def socket(connect):
    socket = await connect()
    await socket.until(DRAWN)
    return socket


def rename(access, title):
    return quickly(changes.apply, access, lambda plan: edits.rename(plan, title))


def stream(turn, text):
    return events.broadcast(turn.trip_id, {"type": "turn.text", "turn_id": turn.pk, "text": text})


async def test_only_the_owner_from_the_same_origin_gets_anything(connect, stranger):
    assert not (await connect(origin="http://localhost:3000")).accepted
    assert await (await connect(None)).receive_output() == {"type": "websocket.close", "code": SIGNED_OUT}
    assert await (await connect(stranger)).receive_output() == {"type": "websocket.close", "code": NO_TRIP}


async def test_a_frame_after_signing_out_does_nothing(socket):
    await quickly(Session.objects.all().delete)
    await socket.send_json_to({"action": "send", "message": "Rome"})
    assert await socket.closed_with() == SIGNED_OUT
    assert not await quickly(Turn.objects.exists)


async def test_an_event_after_signing_out_shows_nothing(socket, access):
    await quickly(Session.objects.all().delete)
    await rename(access, "Secret")
    assert await socket.receive_output(10) == {"type": "websocket.close", "code": SIGNED_OUT}


async def test_deleting_the_trip_closes_its_sockets(socket, access):
    await quickly(changes.delete, access)
    assert await socket.closed_with() == NO_TRIP


async def test_bad_frames_are_refused_and_the_socket_lives(socket, access):
    for frame, reason in [
        ("{", "couldn't read"),
        ("[" * 5000, "couldn't read"),
        ('{"action": "send", "message": 7}', "couldn't read"),
        ('{"action": "retry", "turn": 99999999999999999999}', "Only your latest"),
        ('{"action": "retry", "engine": "claude"}', "isn't set up"),
        ('{"action": "send", "message": " "}', "Write a message"),
        ('{"action": "send", "message": "' + "x" * 4000 + '\\ud83d"}', "has 4,001 characters"),
        ("x" * 100_000, "too long"),
    ]:
        await socket.send_to(frame)
        assert reason in unescape(await socket.receive_from(10))
    await socket.send_to(bytes_data=b"\xff")
    await socket.until("couldn't read")
    await rename(access, "Still here")
    await socket.until("Still here")


async def test_a_seen_event_is_dropped_and_a_gap_redraws_everything(socket, access):
    await rename(access, "First")
    await socket.until(DRAWN)
    event = {"type": "trip.event", "subject": "trip"}
    await events.broadcast(access.trip.pk, event | {"number": 1})
    assert await socket.receive_nothing(0.2)

    missed = {"message": "A missed turn", "status": "done", "finished_at": timezone.now()}
    await quickly(access.trip.turns.create, author=access.user, **missed)
    await events.broadcast(access.trip.pk, event | {"number": 2})
    assert "A missed turn" not in await socket.until(DRAWN)
    await events.broadcast(access.trip.pk, event | {"number": 4})
    assert "A missed turn" in await socket.until(DRAWN)


async def test_a_notice_comes_live_and_only_to_its_recipient(socket, access, stranger):
    await quickly(notices.post, access.trip.pk, "For someone else", to=stranger)
    await quickly(notices.post, access.trip.pk, "For you", to=access.user)
    seen = await socket.until("For you")
    assert seen.count('class="posted"') == 1
    assert await socket.receive_nothing(0.2)


async def test_a_turn_outlives_its_socket_and_shows_once(socket, connect, claude):
    hold = threading.Event()
    claude.script(Reply("Half an answer", hold=hold))
    await socket.send_json_to({"action": "send", "message": "Rome"})
    await socket.until("Half an answer")
    await socket.disconnect()

    again = await connect()
    assert (await again.until(DRAWN)).count('class="turn"') == 1
    await again.send_json_to({"action": "send", "message": "And Paris"})
    await again.until("still being answered")
    hold.set()
    assert "Half an answer" in await again.until('data-status="done"')
    assert await quickly(Turn.objects.count) == len(claude.requests) == 1


async def test_a_turn_runs_and_shows_even_if_its_first_drawing_fails(socket, claude, monkeypatch):
    def fail_once(*arguments):
        monkeypatch.setattr(Drawing, "fragments", fragments)
        raise OperationalError

    fragments = Drawing.fragments
    monkeypatch.setattr(Drawing, "fragments", fail_once)
    claude.script(Reply("A whole answer."))
    await socket.send_json_to({"action": "send", "message": "Rome"})
    assert "A whole answer." in await socket.until('data-status="done"')
    assert Drawing.fragments is fragments


async def test_late_text_does_not_replace_a_finished_reply(socket, access):
    await socket.send_json_to({"action": "send", "message": "Hello"})
    await socket.until('data-status="done"')
    await socket.until(DRAWN)
    turn = await quickly(Turn.objects.get)
    await events.broadcast(access.trip.pk, {"type": "turn.text", "turn_id": turn.pk, "text": "Stale"})
    await asyncio.sleep(0.1)
    await rename(access, "Later")
    assert "Stale" not in await socket.until("Later")


async def test_a_turn_whose_process_died_is_ended(connect, access):
    await quickly(turns.start, access, "Rome")
    await quickly(Turn.objects.update, lease_until=timezone.now() + timedelta(seconds=0.3))
    assert "Retry" in await (await connect()).until("was interrupted")
    await until(lambda: Turn.objects.get().status == "interrupted")


async def test_frames_stay_small_however_long_the_turn(connect, access):
    def long_turn():
        ended = {"status": "done", "finished_at": timezone.now()}
        turn = access.trip.turns.create(author=access.user, message="<" * 4000, reply="<東" * 90_000, **ended)
        steps = (ToolCall(turn=turn, label="<" * 300, summary="<" * 9000, status="done") for _ in range(600))
        ToolCall.objects.bulk_create(steps)

    await quickly(long_turn)
    socket = await connect()
    assert 100_000 < max([len((await socket.receive_from(10)).encode()) for _ in range(3)]) < 2**20


@pytest.mark.parametrize(
    ("shut_out", "code"),
    [
        (lambda member: member.memberships.all().delete(), NO_TRIP),
        (lambda member: Session.objects.all().delete(), SIGNED_OUT),
        (lambda member: Session.objects.update(expire_date=timezone.now()), SIGNED_OUT),
        (lambda member: User.objects.filter(pk=member.pk).update(is_active=False), SIGNED_OUT),
        (lambda member: User.objects.filter(pk=member.pk).update(password="another"), SIGNED_OUT),
    ],
    ids=["removed", "signed out", "session ended", "deactivated", "new password"],
)
async def test_not_one_more_word_streams_to_someone_shut_out(connect, access, stranger, shut_out, code):
    await quickly(access.trip.memberships.create, user=stranger, role="viewer")
    turn = await quickly(turns.start, access, "Rome")
    socket = await connect(stranger)
    await socket.until(DRAWN)
    await stream(turn, "Before")
    await socket.until("Before")

    await quickly(shut_out, stranger)  # with no event to tell of it
    await stream(turn, "Before, and after")
    assert await socket.receive_output(10) == {"type": "websocket.close", "code": code}


async def test_a_page_gets_nothing_that_it_has_and_no_words_older_than_those(connect, access):
    turn = await quickly(turns.start, access, "Rome")
    await quickly(Lease.of(turn).renew, reply="One two")
    socket = await connect()
    assert "One two" in await socket.until(DRAWN)

    await stream(turn, "One")
    await quickly(Lease.of(turn).announce)
    assert await socket.receive_nothing(0.2)
    await stream(turn, "One two three")
    await socket.until("One two three")
    await stream(turn, "One two three")
    assert await socket.receive_nothing(0.2)
    await stream(turn, "One")  # taken back
    assert "<p>One</p>" in await socket.receive_from(10)
