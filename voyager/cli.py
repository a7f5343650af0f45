"""The `voyager` command: Django's management commands, with an embedded database kept migrated."""

import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands

from voyager import collector, database

# These need no tables, take them as they are, or manage the migrations themselves.
_WITHOUT_MIGRATING = frozenset(
    {
        "backup",
        "check",
        "check_trip",
        "evaluate",
        "export",
        "makemigrations",
        "migrate",
        "restore",
        "showmigrations",
        "sqlmigrate",
        "squashmigrations",
    }
)
_DJANGO_CHECK_OPTIONS = ("--deploy", "--tag", "-t", "--list-tags", "--database", "--fail-level")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "voyager.settings"
    arguments = route(sys.argv[1:])
    if arguments[0] in ("--version", "version"):  # Django would give its own
        print(f"Voyager {version('voyager')}")
        return
    collector.relax()
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if arguments[0] in get_commands().keys() - _WITHOUT_MIGRATING and not {"-h", "--help"} & set(arguments):
        database.migrate_if_embedded()
    execute_from_command_line(["voyager", *arguments])


def route(arguments: list[str]) -> list[str]:
    """The management command, with its arguments, that a command line stands for."""
    if not arguments or arguments[0].startswith(("--host", "--port")):
        return ["serve", *arguments]
    command, *rest = arguments
    # `check` is Django's own name too: it is Django's when bare or given one of Django's options.
    if command == "check" and rest and not any(word.startswith(_DJANGO_CHECK_OPTIONS) for word in rest):
        return ["check_trip", *rest]
    return arguments
