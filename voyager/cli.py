"""The `voyager` command: Django's management commands, with an embedded database kept migrated."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands

# These need no tables, or manage the migrations themselves.
_WITHOUT_MIGRATING = frozenset(
    {"check", "check_trip", "makemigrations", "migrate", "showmigrations", "sqlmigrate", "squashmigrations"}
)
_DJANGO_CHECK_OPTIONS = ("--deploy", "--tag", "-t", "--list-tags", "--database", "--fail-level")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "voyager.settings"
    arguments = route(sys.argv[1:])
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if arguments[0] in get_commands().keys() - _WITHOUT_MIGRATING and not {"-h", "--help"} & set(arguments):
        _migrate_embedded()
    execute_from_command_line(["voyager", *arguments])


def route(arguments: list[str]) -> list[str]:
    """The management command, with its arguments, that a command line stands for."""
    if not arguments or arguments[0].startswith("--port"):
        return ["serve", *arguments]
    command, *rest = arguments
    # `check` is Django's own name too: it is Django's when bare or given one of Django's options.
    if command == "check" and rest and not any(word.startswith(_DJANGO_CHECK_OPTIONS) for word in rest):
        return ["check_trip", *rest]
    return arguments


def _migrate_embedded() -> None:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    if connection.vendor != "sqlite":
        return
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0)
