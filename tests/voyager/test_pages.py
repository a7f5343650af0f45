import pytest
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.testing import WebsocketCommunicator
from django.test import Client, RequestFactory
from django.urls import reverse
from django.views.defaults import server_error

from voyager.asgi import SameOrigin


@pytest.mark.django_db
def test_pages_carry_a_strict_policy(client):
    response = client.get(reverse("account_login"))
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


@pytest.mark.django_db
def test_error_pages_offer_a_way_on(client):
    responses = {
        400: client.get("/", headers={"host": "elsewhere.example"}),
        403: Client(enforce_csrf_checks=True).post(reverse("account_login")),
        404: client.get("/nowhere/"),
        500: server_error(RequestFactory().get("/")),
    }
    for status, response in responses.items():
        assert response.status_code == status
        assert "Go to my trips" in response.text


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("origin", "accepted"), [(b"http://localhost:8000", True), (b"http://localhost:3000", False)]
)
async def test_a_socket_opens_only_from_its_own_origin(origin, accepted):
    headers = [(b"host", b"localhost:8000"), (b"origin", origin)]
    socket = WebsocketCommunicator(SameOrigin(AsyncWebsocketConsumer.as_asgi()), "/", headers)
    assert (await socket.connect())[0] is accepted
    await socket.disconnect()
