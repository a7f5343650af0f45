"""Reading and writing whole tables, as some set of migrations left them, on SQLite or PostgreSQL."""

from base64 import b64encode
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, models, transaction
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

from voyager.backups.archive import BackupError
from voyager.database import Migration, models_after

Model = type[models.Model]

_BATCH = 100  # rows in memory at once; a trip's document can be hundreds of kilobytes


def after(migrations: Collection[Migration]) -> dict[str, Model]:
    """The models that these migrations make, by the names of their tables."""
    return {
        model._meta.db_table: model
        for model in models_after(migrations).get_models(include_auto_created=True)
        if not model._meta.proxy
    }


def columns(model: Model) -> dict[str, "models.Field[Any, Any]"]:
    return {str(field.column): field for field in model._meta.local_fields}


def read(model: Model) -> Iterator[list[Any]]:
    # JSON stays text, which keeps the order of its keys, and its own null apart from the database's.
    selected = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in columns(model).values()
    ]
    for row in model._base_manager.order_by("pk").values_list(*selected).iterator(_BATCH):
        yield [_plain(value) for value in row]


def write(model: Model, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """In SQL, because saving a model would stamp its `auto_now` fields afresh."""
    fields, quote = [columns(model)[name] for name in names], connection.ops.quote_name
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, names))}) "
        f"VALUES ({', '.join('%s' for _ in names)})"
    )

    def insert_all(batch: Sequence[Sequence[Any]]) -> None:
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.executemany(insert, [list(map(_stored, fields, row)) for row in batch])
        except (DatabaseError, ValidationError, ArithmeticError, TypeError, ValueError) as error:
            if len(batch) == 1:
                raise _refusal(model, dict(zip(names, batch[0], strict=True)), error) from None
            for row in batch:  # to find which
                insert_all([row])

    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        insert_all(batch)


def _refusal(model: Model, row: dict[str, Any], error: Exception) -> BackupError:
    key = str(model._meta.pk.column)
    reason = str(error).partition("\n")[0].rstrip(".")  # PostgreSQL's further lines quote the row
    return BackupError(
        f"The database refused the row of {model._meta.db_table} with {key} {row[key]}: {reason}."
    )


def last_id(model: Model) -> int | None:
    if not (key := model._meta.auto_field):
        return None
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [connection.ops.quote_name(table), key.column],
            )
        return cursor.fetchone()[0] or 0


def count_on_from(model: Model, last: int) -> None:
    table, quote = model._meta.db_table, connection.ops.quote_name
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:  # unlike `setval`, this is undone with its transaction
            key = quote(str(model._meta.pk.column))
            cursor.execute(f"ALTER TABLE {quote(table)} ALTER {key} RESTART WITH {last + 1:d}")
            if last:  # or the sequence would count as unused, and the next backup lose its place
                cursor.execute(
                    "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                    [quote(table), model._meta.pk.column, last],
                )


def _plain(value: Any) -> Any:
    """As JSON can hold it, and its field's `to_python` reads it back."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    return str(value)


def _stored(field: "models.Field[Any, Any]", value: Any) -> Any:
    if value is None or isinstance(field, models.JSONField):
        return value
    return field.get_db_prep_save(field.to_python(value), connection)
