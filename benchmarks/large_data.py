"""An installation that has long been in use: a few real rows of each kind, copied until there are enough."""

from datetime import timedelta
from typing import Any

from asgiref.sync import async_to_sync
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from agent import turns
from agent.models import ModelCall, ToolCall, Turn
from providers.models import Search
from trips import changes
from trips.accounts.models import User
from trips.models import Listing, Preview, Revision, Trip, public_id

SAID = (
    "Plan a week in Barcelona for two from San Francisco in May, we love food and architecture",
    "Find cheaper flights",
    "Add a cooking class",
    "What if we fly out a day later?",
    "Find a cheaper hotel",
)
OTHER_PEOPLE = 100
LOG_SPAN = timedelta(days=90)
SEED = 1000  # rows of a log, which the database then copies


def long_trip(user: User, messages: int) -> Trip:
    """A real conversation over and over, with its trails, lists, previews and revisions."""
    access = changes.create(user)
    for message in SAID:
        async_to_sync(turns.run)(turns.start(access.refreshed(), message, rate_limited=False))
    trip = access.refreshed().trip
    said = [(turn, list(turn.tool_calls.all())) for turn in trip.turns.all()]
    assert all(turn.status == Turn.Status.DONE for turn, _ in said)
    listings, previews = list(trip.listings.all()), list(trip.previews.all())
    revisions = list(trip.revisions.filter(number__gt=0).order_by("number"))
    with transaction.atomic():
        for _ in range(messages // len(SAID) - 1):
            for turn, calls in said:
                _say_again(turn, calls)
            Listing.objects.bulk_create(map(_copy, listings))
            Preview.objects.bulk_create(_copy(one, id=public_id(), base="earlier") for one in previews)
            Revision.objects.bulk_create(_copy(one, number=one.number + trip.revision) for one in revisions)
            trip.revision += len(revisions)
        Trip.objects.filter(pk=trip.pk).update(revision=trip.revision)
    return trip


def more_trips(like: Trip, count: int) -> None:
    statuses = Trip.Status.values
    copies = (_copy(like, id=public_id(), status=statuses[n % len(statuses)]) for n in range(count))
    Trip.objects.bulk_create(copies, batch_size=50)


def logs(like: Trip, tool_calls: int) -> None:
    """Other people's, with a turn and a search for every ten tool calls, and a model call for every five."""
    calls = list(ToolCall.objects.all()[:100])
    turn, search = Turn.objects.all()[0], Search.objects.filter(kind="flights")[0]
    people = User.objects.bulk_create(User(email=f"other{n}@example.com") for n in range(OTHER_PEOPLE))
    trips = Trip.objects.bulk_create(_copy(like, id=public_id(), owner_id=one.pk) for one in people)
    theirs = [trips[n % OTHER_PEOPLE] for n in range(SEED)]
    said = [_copy(turn, trip_id=trip.pk, author_id=trip.owner_id, reply="Done.") for trip in theirs]
    _fill(said, tool_calls // 10, "created_at")
    brief = {"parent_id": None, "arguments": {}, "result": {}, "cards": [], "summary": "Done."}
    steps = [_copy(calls[n % len(calls)], turn_id=one.pk, **brief) for n, one in enumerate(said)]
    steps[0].status, steps[0].error = ToolCall.Status.FAILED, "Down"
    _fill(steps, tool_calls, "created_at")
    used = {"model": "claude", "stop_reason": "end_turn", "input_tokens": 900, "milliseconds": 2000}
    _fill([ModelCall(turn=one, user_id=one.author_id, **used) for one in said], tool_calls // 5, "created_at")
    _fill([_copy(search, offers=[], key=str(n)) for n in range(SEED)], tool_calls // 10, "fetched_at")


def _copy(row: Model, **changed: Any) -> Any:
    fields = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return type(row)(**fields | {"id": None} | changed)


def _say_again(turn: Turn, calls: list[ToolCall]) -> None:
    again = _copy(turn, created_at=timezone.now())
    again.save()
    copies: dict[int | None, ToolCall] = {}
    for call in calls:
        copies[call.pk] = _copy(
            call, turn_id=again.pk, parent_id=getattr(copies.get(call.parent_id), "pk", None)
        )
        copies[call.pk].save()


def _fill(seed: list[Any], count: int, time_field: str) -> None:
    """Spread evenly over the time for which logs are kept, oldest first."""
    model, batches = type(seed[0]), count // SEED
    times = [timezone.now() - LOG_SPAN * (1 - (n + 1) / batches) for n in range(batches)]
    for row in seed:
        setattr(row, time_field, times[0])
    model.objects.bulk_create(seed)
    table, quote = model._meta.db_table, connection.ops.quote_name
    same = ", ".join(quote(f.column) for f in model._meta.concrete_fields if f.name not in ("id", time_field))
    copies = f"SELECT %s, {same} FROM {table} WHERE id BETWEEN %s AND %s"
    copying = f"INSERT INTO {table} ({time_field}, {same}) {copies}"
    with transaction.atomic(), connection.cursor() as cursor:
        for at in times[1:]:
            cursor.execute(copying, [connection.ops.adapt_datetimefield_value(at), seed[0].pk, seed[-1].pk])
