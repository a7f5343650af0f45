"""Making the database's tables, and keeping them up to date."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]  # its app and its name


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate_if_embedded() -> None:
    if connection.vendor != "sqlite":
        return
    # Commands that start together take turns. An empty SQLite file is a lock that works on every system.
    with closing(sqlite3.connect(settings.VOYAGER_DATA_DIR / "migrating.lock", timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not connection.introspection.table_names():
            with all_or_nothing():
                create_tables(known_migrations())
                migrate()  # for what follows any migration: permissions and the example policies
        elif needs_migrating():
            migrate()


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """A transaction in which tables may change, which SQLite allows only with its checks off beforehand."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0)


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def models_after(migrations: Collection[Migration]) -> Apps:
    return MigrationLoader(None).project_state(sorted(migrations)).apps


def create_tables(migrations: Collection[Migration]) -> None:
    """The empty tables that these migrations would end with, in a fraction of the time.

    So a migration may change rows, but not be the only source of any, nor make what no model describes.
    """
    records = MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(records)
        for model in models_after(migrations).get_models():
            if not model._meta.proxy:
                editor.create_model(model)
        records.objects.bulk_create(records(app=app, name=name) for app, name in sorted(migrations))
