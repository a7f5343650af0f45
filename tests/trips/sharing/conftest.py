from html import unescape

import pytest
from django.test import Client
from django.urls import reverse

from tests.conftest import PASSWORD
from trips import changes


@pytest.fixture
def owner(user):
    user.name = "Olive"
    user.save()
    return changes.create(user)


@pytest.fixture
def friend(django_user_model):
    return django_user_model.objects.create_user("friend@example.com", PASSWORD, name="Fern")


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def press(access, button, /, **data):
    response = browser_of(access.user).post(reverse(f"sharing:{button}", args=[access.trip.pk]), data)
    assert response.status_code == 200
    return unescape(response.text)
