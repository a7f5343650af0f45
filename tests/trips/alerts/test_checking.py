import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.db import connection, connections
from django.utils import timezone

from providers import quota
from providers.models import Usage
from providers.money import Money
from providers.services import SERVICES
from providers.sources.base import QuotaSpent
from tests.page_kit import joined
from tests.servers import TEST_REDIS_URL, running, this_installation, wait_for
from tests.standins.base import Response
from tests.standins.duffel import TEST_TOKEN, DuffelStandIn
from tests.trips.alerts.conftest import a_day_passes, book, flight, hotel_costs, next_day, stay, trip_for
from trips import changes, notices
from trips.accounts.models import User
from trips.alerts import checking, comparing, mail, watching
from trips.alerts.models import Watch
from trips.locking import locked
from trips.models import Notice
from trips.planning.plan import Change, PlanError
from voyager import retention


def history(watch):
    return [point.amount for point in watch.points.all()]


def test_each_drop_is_told_once_and_the_history_is_bounded(access, serpapi, smtp, monkeypatch):
    monkeypatch.setattr(checking, "MOST_POINTS", 4)
    watch = watching.start(access, stay(access).id)
    Watch.objects.update(first_amount=1000)
    prices, told = [951, 950, 950, 990, 940, 902, 1000, 950], []
    for price in prices:
        hotel_costs(serpapi, price)
        told += [price] * next_day()["drops"]
        call_command("check_prices", "--all")
    assert told == [950, 902, 950]
    assert history(watch) == prices[-4:]
    assert len(smtp.messages) == Notice.objects.filter(recipient=access.user).count() == 3
    assert "$48 less than $950" in smtp.messages[1].get_content()


def test_a_target_is_told_when_reached_and_not_before(access, serpapi):
    watching.start(access, stay(access).id, Money.of(20, "USD"))
    told = []
    for price in (21, 20, 21, 20, 25, 20):
        hotel_costs(serpapi, price)
        told.append(next_day()["drops"])
    assert told == [0, 1, 0, 0, 0, 1]


def test_an_outage_or_part_of_an_answer_is_no_price_and_a_vanished_offer_is_a_gap(access, serpapi):
    watch = watching.start(access, flight(access).id)
    assert next_day()["priced"] == 1
    serpapi.edit = lambda params, body: Response({"error": "Down."}, 400)
    assert next_day()["failed"] == 1
    own = watch.offer.journeys[0].segments[0].number
    tokens = set()

    def lose_its_flights_back(params, body):
        options = body.get("best_flights", []) + body["other_flights"]
        tokens.update(
            one.get("departure_token") for one in options if one["flights"][0]["flight_number"] == own
        )
        return Response({"error": "Down."}, 400) if params.get("departure_token", "") in tokens else None

    serpapi.edit = lose_its_flights_back
    assert next_day()["failed"] == 1
    serpapi.edit, serpapi.nothing = None, True
    assert next_day()["not_found"] == 1
    assert history(watch) == [watch.first_amount, watch.first_amount, None]
    assert not Notice.objects.exists()


def test_a_stay_on_other_terms_is_not_the_same(access):
    was = replace(stay(access).offer, refundable=True, due_at_property=Money.of(5, "USD"))
    cheap = replace(was, price=Money.of(10, "USD"))
    assert comparing.price_of(was, [was, cheap]) == cheap.price
    differences = {
        "refundable": None,
        "rooms": 2,
        "name": "Next Door",
        "party": replace(was.party, adults=1),
        "price": Money.of(10, "EUR"),
        "due_at_property": Money.of(50, "USD"),
        "receipt": replace(was.receipt, source="duffel"),
    }
    for name, value in differences.items():
        assert comparing.price_of(was, [replace(cheap, **{name: value})]) is None, name


def test_duffel_s_fare_is_followed_in_its_own_currency_and_test_offers_are_refused(
    settings, user, transactional_db
):
    def halve(brand):
        def edit(entries):
            for entry in entries:
                if entry["slices"][0]["fare_brand_name"] == brand:
                    entry["total_amount"] = f"{Decimal(entry['total_amount']) / 2:.2f}"

        return edit

    with DuffelStandIn() as duffel:
        duffel.configure(settings)
        access = trip_for(user)
        watch = watching.start(access, flight(access).id)
        assert (watch.currency, watch.offer.fare) == ("GBP", "Light")
        duffel.edit = halve("Standard")
        assert +next_day() == {"priced": 1}
        duffel.edit, duffel.currency = halve("Light"), "EUR"
        assert +next_day() == {"not_found": 1}
        duffel.currency = "GBP"
        assert next_day()["drops"] == 1

        settings.DUFFEL_API_TOKEN = TEST_TOKEN
        assert +next_day() == {"failed": 1}
        access = trip_for(user)
        with pytest.raises(PlanError, match="Sample prices can't be watched"):
            watching.start(access, flight(access).id)


def test_equal_watches_and_two_jobs_at_once_make_one_search(access, serpapi, smtp, stranger):
    for each in (access, trip_for(stranger)):
        watching.start(each, stay(each).id)
    hotel_costs(serpapi, 10)
    a_day_passes()
    before = serpapi.searches_left

    def job(_):
        try:
            return checking.check_prices()["priced"]
        finally:
            connections.close_all()

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(job, range(2))) == [0, 2]
    assert before - serpapi.searches_left == 1
    assert sorted(message["To"] for message in smtp.messages) == [stranger.email, access.user.email]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one lock for everything.")
@pytest.mark.parametrize("action", ["start", "stop", "end", "check"])
def test_a_watch_waits_for_its_trip_before_it_takes_any_other_lock(access, serpapi, action):
    """As it must, or deleting the trip or the account at that moment would deadlock with it."""
    item = stay(access)
    watch = watching.start(access, item.id)
    hotel_costs(serpapi, 10)
    a_day_passes()
    if action == "end":
        changes.apply(access, lambda plan: Change(plan.without([item]), "Removed"))
    act = {"start": lambda: watching.start(access, item.id), "stop": lambda: watching.stop(watch)}

    def job():
        try:
            act.get(action, checking.check_prices)()
        finally:
            connections.close_all()

    def is_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
            return cursor.fetchone()

    with ThreadPoolExecutor() as pool:
        with locked(access.trip.pk):
            waiting = pool.submit(job)
            while not (is_waiting() or waiting.done()):
                time.sleep(0.05)
            assert Watch.objects.select_for_update(nowait=True).get()
            assert User.objects.select_for_update(nowait=True).get()
        waiting.result()


def test_a_crash_or_a_refusal_sends_nothing_twice(access, serpapi, smtp, monkeypatch, caplog):
    watch = watching.start(access, stay(access).id)
    hotel_costs(serpapi, 10)
    with monkeypatch.context() as broken:
        broken.setattr(notices, "post", lambda *_, **__: 1 / 0)
        next_day()
    assert not watch.drops.exists()
    smtp.refusing = True
    assert +next_day() == {"priced": 1, "drops": 1}
    assert access.user.email not in caplog.text
    smtp.refusing = False
    send = mail.EmailMessage.send
    with monkeypatch.context() as broken:
        broken.setattr(mail.EmailMessage, "send", lambda message: send(message) / 0)
        with pytest.raises(ZeroDivisionError):
            checking.check_prices()
    checking.check_prices()
    assert len(smtp.messages) == Notice.objects.count() == 1


def test_the_share_is_spread_over_the_month_and_leaves_its_end_to_people(serpapi, settings, monkeypatch):
    settings.VOYAGER_SERPAPI_MONTHLY_QUOTA, service = 240, SERVICES["serpapi"]

    def taken_on(day):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 4, day, tzinfo=UTC))
        retention.prune()
        payer = quota.Payer(quota.ALERTS, allowance=500)
        with quota.paid_by(payer), pytest.raises(QuotaSpent, match="Price alerts"):
            list(iter(lambda: quota.charge(service), None))
        return payer.used.total()

    assert [taken_on(day) for day in (1, 1, 2, 15)] == [2, 0, 2, 26]
    Usage.objects.filter(payer="").update(used=189)
    assert taken_on(30) == 3
    quota.charge(service)


def test_a_search_waits_until_all_of_it_can_be_paid_for_and_keeps_its_turn(access, serpapi):
    first = watching.start(access, flight(access).id)
    watching.start(access, stay(access).id)
    Usage.objects.update(used=80_000 - 3)
    before = serpapi.searches_left
    assert +next_day() == {"waiting": 2}
    assert (serpapi.searches_left, len(history(first))) == (before, 1)
    Usage.objects.update(used=0)
    assert +checking.check_prices() == {"priced": 2}


def test_watches_end(access, serpapi, stranger):
    hotel_costs(serpapi, 10)
    watching.start(joined(access, stranger, "viewer"), stay(access).id)
    access.trip.memberships.all().delete()
    departed = watching.start(access, flight(access).id)
    Watch.objects.filter(pk=departed.pk).update(ends_at=timezone.now())
    watching.start(access, stay(access).id)
    watching.start(access, flight(access).id)
    book(access, stay(access))
    ticket = access.trip.plan.ticket_of(flight(access))
    changes.apply(access.refreshed(), lambda plan: Change(plan.without(ticket), "Removed"))
    before = serpapi.searches_left
    assert not +next_day()
    assert serpapi.searches_left == before
    assert [watch.ending for watch in Watch.objects.order_by("pk")] == ["departed", "booked", "replaced"]
    assert "no longer in the trip" in Notice.objects.get().text


@pytest.mark.skipif(not TEST_REDIS_URL, reason="A Celery worker needs VOYAGER_TEST_REDIS_URL.")
def test_a_celery_worker_tells_of_a_drop_once(access, serpapi, smtp, settings, tmp_path):
    from voyager.celery import app

    watching.start(access, stay(access).id)
    hotel_costs(serpapi, 10)
    a_day_passes()
    worker = [sys.executable, "-m", "tests.guarded", "celery.__main__", "-A", "voyager", "worker", "-c", "2"]
    services = serpapi.environment | {"EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}"}
    services["VOYAGER_SERPAPI_MONTHLY_QUOTA"] = settings.VOYAGER_SERPAPI_MONTHLY_QUOTA
    log = tmp_path / "worker.log"
    with running([*worker, "--loglevel", "info"], log, **this_installation(), **services) as process:
        for _ in range(2):
            app.send_task(settings.CELERY_BEAT_SCHEDULE["check prices"]["task"])
        wait_for(lambda: log.read_text().count("outcome=success") == 2, process, log, seconds=120)
    assert len(smtp.messages) == Notice.objects.count() == 1
