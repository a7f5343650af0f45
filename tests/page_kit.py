"""Planned trips, and a way to press their page's buttons."""

from datetime import date, timedelta
from html import unescape

from django.urls import reverse

from tests import drafted
from trips import changes
from trips.access import access_trip
from trips.planning.updates import BriefUpdate

# Pages use the real clock.
START = date.today() + timedelta(days=120)
MARKUP = '<img src=x hx-get="/"> {{ 7|add:1 }}'


def planned(user, *places, **brief):
    update = BriefUpdate.model_validate(
        {"origin": "London", "start": START, "nights": 2, "adults": 2}
        | {"destinations": [{"place": p} if isinstance(p, str) else p for p in places or ["Barcelona"]]}
        | brief
    )
    access = changes.create(user)
    changes.apply(access, lambda plan: drafted.redraft(access.trip, plan, update))
    return access.refreshed()


def joined(access, user, role="editor"):
    """That person's own access, once they are a member."""
    access.trip.memberships.create(user=user, role=role)
    return access_trip(user, access.trip.pk)


class Page:
    def __init__(self, client, access):
        self.client, self.access = client, access
        client.force_login(access.user)

    @property
    def trip(self):
        return self.access.refreshed().trip

    @property
    def plan(self):
        return self.trip.plan

    def url(self, name, *arguments):
        return reverse(f"trips:{name}", args=[self.access.trip.pk, *arguments])

    def get(self, name, *arguments, **query):
        response = self.client.get(self.url(name, *arguments), query)
        assert response.status_code == 200
        return unescape(response.text)

    def tab(self, name):
        return self.get("panel", name)

    def post(self, name, /, **data):
        """What the page is told. `saved` then says whether it was accepted."""
        response = self.client.post(self.url(name), data)
        assert response.status_code == 200
        self.saved = response.get("HX-Trigger") == "saved"
        return unescape(response.text)


def as_submitted(form):
    """What a browser sends for a form that nobody has touched."""
    values = {field.name: field.value() for field in form}
    return {name: value for name, value in values.items() if value is not None and value is not False}
