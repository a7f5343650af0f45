from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate_if_embedded() -> None:
    if connection.vendor == "sqlite" and needs_migrating():
        call_command("migrate", interactive=False, verbosity=0)
