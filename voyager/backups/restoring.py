"""Restoring a backup: tables as they were when it was made, its rows, then every migration since.

All in one transaction, so a restore that fails or is killed leaves the database as it was.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from providers import caching
from trips.passengers import vault
from voyager import database
from voyager.backups import tables
from voyager.backups.archive import Backup, BackupError, TooNew

# What `migrate` itself puts in a new database. Any other row is someone's data.
_SEEDED = frozenset(
    {"auth_permission", "django_content_type", "django_migrations", "knowledge_passage", "knowledge_seeding"}
)
_NOT_SEEDED = {"knowledge_document": "WHERE NOT is_example"}


def restore(backup: Backup, *, replace: bool) -> None:
    migrations = set(backup.manifest.migrations)
    if migrations - database.known_migrations():
        raise TooNew(backup.manifest.version)
    models = tables.after(migrations)
    if _columns_in(backup) != {name: set(tables.columns(model)) for name, model in models.items()}:
        raise BackupError("This backup is damaged: its tables are not those of its version.")

    with _taking_secret_key(backup.keys.secret_key), database.all_or_nothing():
        if not replace and any(map(_holds_data, _our_tables())):
            raise BackupError(
                "This installation already holds data. To lose it and have the backup's, add --replace."
            )
        _forget_hot_searches()
        _drop_tables()
        database.create_tables(migrations)
        _load(backup, models)
        _migrate()
        vault.keep_keys(backup.keys.passenger_keys)


def secret_key_file() -> Path:
    return Path(settings.VOYAGER_DATA_DIR, "secret_key")


def _columns_in(backup: Backup) -> dict[str, set[str]]:
    return {name: set(table.columns) for name, table in backup.manifest.tables.items()}


def _our_tables() -> list[str]:
    """By name, so as to find those of a newer version too."""
    prefixes = tuple({f"{app}_" for app, _ in database.applied_migrations()} | {"django_"})
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def _holds_data(table: str) -> bool:
    if table in _SEEDED:
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT 1 FROM {connection.ops.quote_name(table)} {_NOT_SEEDED.get(table, '')} LIMIT 1"
        )
        return cursor.fetchone() is not None


def _forget_hot_searches() -> None:
    """Redis would go on naming rows that are about to go."""
    if not database.needs_migrating():
        caching.cool()


def _drop_tables() -> None:
    cascade = "" if connection.vendor == "sqlite" else "CASCADE"
    with connection.cursor() as cursor:
        for name in _our_tables():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(name)} {cascade}")


def _load(backup: Backup, models: dict[str, tables.Model]) -> None:
    for name, table in backup.manifest.tables.items():
        if table.last_id is not None:
            tables.count_on_from(models[name], table.last_id)
        tables.write(models[name], table.columns, backup.rows(name))
    connection.check_constraints()


def _migrate() -> None:
    """PostgreSQL won't alter a table whose checks are put off, and here no commit comes between steps."""
    executor = MigrationExecutor(connection, progress_callback=lambda *step: connection.check_constraints())
    if plan := executor.migration_plan(targets := executor.loader.graph.leaf_nodes()):
        executor.migrate(targets, plan)
    database.migrate()  # for what follows any migration


@contextmanager
def _taking_secret_key(key: str) -> Iterator[None]:
    """Written beforehand, when a failure changes nothing, and put in place once the rows are safe."""
    with tempfile.TemporaryDirectory(dir=settings.VOYAGER_DATA_DIR) as aside:
        draft = Path(aside, "key")
        draft.touch(0o600)
        draft.write_text(key)
        yield
        if key != settings.SECRET_KEY:
            draft.replace(secret_key_file())
