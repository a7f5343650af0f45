from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.db.models import Count, Max
from django.utils import timezone

from trips import changes, precompiled
from trips.models import Trip

SQL = "x' OR '1'='1 %s %(name)s"


@precompiled.select
def owned(owner_id, since, *, count=10):
    trips = Trip.objects.filter(owner=owner_id).select_related("owner").order_by("created_at")
    return (trips if since is None else trips.filter(created_at__gte=since))[:count]


@precompiled.update
def retitle(trip_id, title):
    return Trip.objects.filter(pk=trip_id), {"title": title}


@precompiled.select
def titled(title):
    return precompiled.totals(Trip.objects.filter(title=title), Count("pk"), Max("owner"))


def test_it_is_built_once_and_gives_each_call_its_own_rows(user, stranger):
    built = []

    @precompiled.select
    def ids(owner_id):
        built.append(owner_id)
        return Trip.objects.filter(owner=owner_id).values_list("pk", flat=True)

    mine = changes.create(user).trip
    assert (ids(user.pk), ids(stranger.pk)) == ([mine.pk], [])
    theirs = changes.create(stranger).trip
    assert ids(stranger.pk) == [theirs.pk]
    assert len(built) == 1


def test_rows_are_what_the_orm_would_give(user, django_assert_num_queries):
    first, second = (changes.create(user).trip for _ in range(2))
    with django_assert_num_queries(1):
        found = owned(user.pk, None)
        assert [(trip, trip.owner, trip.created_at, trip.document) for trip in found] == [
            (trip, user, trip.created_at, trip.document) for trip in (first, second)
        ]
    assert owned(user.pk, None, count=1) == [first]
    assert owned(user.pk, second.created_at.astimezone(ZoneInfo("Asia/Tokyo"))) == [second]
    assert owned(user.pk, timezone.now() + timedelta(days=1)) == []


def test_text_stays_text(user):
    trip, _ = (changes.create(user).trip for _ in range(2))
    assert titled(SQL) == [(0, None)]
    assert (retitle(SQL, "Everyone's"), retitle(trip.pk, SQL)) == (0, 1)
    assert titled(SQL) == [(1, user.pk)]


def test_a_value_of_another_kind_is_refused_by_name(db):
    with pytest.raises(TypeError, match="can't take a list"):
        titled(["Rome"])


@pytest.mark.django_db(transaction=True)
def test_threads_share_a_query_but_not_its_values(user, stranger):
    trips = {person.pk: [changes.create(person).trip] for person in (user, stranger)}

    def asked_often(owner_id):
        try:
            return all(owned(owner_id, None) == trips[owner_id] for _ in range(50))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(asked_often, [*trips, *trips]))
