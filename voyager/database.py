"""Keeping the database's tables up to date."""

import sqlite3
from contextlib import closing

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate_if_embedded() -> None:
    if connection.vendor != "sqlite":
        return
    # Commands that start together take turns. An empty SQLite file is a lock that works on every system.
    with closing(sqlite3.connect(settings.VOYAGER_DATA_DIR / "migrating.lock", timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if needs_migrating():
            call_command("migrate", interactive=False, verbosity=0)
