from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db.models import F

from providers import atlas, gateway
from providers.models import Health, Search
from providers.queries import FlightLeg, FlightQuery, Party, StayQuery
from tests.page_kit import START
from tests.standins.serpapi import SerpApiStandIn
from tests.standins.smtp import mail_server
from trips import changes
from trips.alerts import checking
from trips.alerts.models import Drop, Point, Watch
from trips.planning.briefing import update_brief
from trips.planning.items import items_for
from trips.planning.plan import Change, Kind
from trips.planning.updates import BriefUpdate

END = START + timedelta(days=2)


def trip_for(user):
    """A return flight and a hotel, from whichever sources are set up."""
    party = Party(2)
    legs = FlightLeg(("LHR",), ("BCN",), START), FlightLeg(("BCN",), ("LHR",), END)
    flights = gateway.search(FlightQuery(legs=legs, party=party, currency="USD"))
    town = atlas.find("Barcelona").place
    stays = gateway.search(StayQuery(place=town, check_in=START, check_out=END, party=party, currency="USD"))
    items = [item for found in (flights, stays) for item in items_for(found.offers[0], party)]
    brief = BriefUpdate(
        origin="London", destinations=[{"place": "Barcelona"}], start=START, nights=2, adults=2
    )
    access = changes.create(user)
    today = START - timedelta(days=120)
    changes.apply(
        access, lambda plan: Change(update_brief(plan, brief, today).plan.with_items(*items), "Made")
    )
    access.trip.listings.create(search_id=flights.search_id, offer_ids=[one.id for one in flights.offers])
    return access.refreshed()


def flight(access):
    return access.trip.plan.of_kind(Kind.FLIGHT)[0]


def stay(access):
    return access.trip.plan.of_kind(Kind.STAY)[0]


def book(access, item):
    changes.apply(
        access, lambda plan: Change(plan.without([item]).with_items(replace(item, booked=True)), "B")
    )


def a_day_passes():
    day = timedelta(days=1, minutes=1)
    Search.objects.all().update(fetched_at=F("fetched_at") - day, fresh_until=F("fresh_until") - day)
    Watch.objects.update(**{name: F(name) - day for name in ("due_at", "priced_at", "checked_at")})
    for row in (*Point.objects.all(), *Drop.objects.all()):
        row.at -= day
        row.save()
    Health.objects.all().delete()
    cache.clear()


def next_day():
    a_day_passes()
    return checking.check_prices()


def hotel_costs(serpapi, amount):
    def edit(params, body):
        if "total_rate" in body:
            body["total_rate"]["extracted_lowest"] = round(amount)

    serpapi.edit = edit


@pytest.fixture
def serpapi(settings, transactional_db):
    with SerpApiStandIn() as server:
        server.configure(settings)
        settings.VOYAGER_SERPAPI_MONTHLY_QUOTA = 100_000  # enough on the first of a month too
        yield server


@pytest.fixture
def access(serpapi, user):
    return trip_for(user)


@pytest.fixture
def smtp(settings):
    with mail_server() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server
