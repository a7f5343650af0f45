"""What each released version stored, which every later one must open. See docs/releasing.md."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import django
from django.apps import apps

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Release:
    version: str

    @property
    def folder(self):
        return FOLDER / self.version

    @property
    def database(self):
        return self.folder / "voyager.sqlite3.gz"

    @property
    def backup(self):
        return self.folder / "backup.zip"

    @property
    def trip_file(self):
        return self.folder / "trip.json"

    @property
    def interface(self):
        return self.folder / "interface.txt"

    @property
    def facts_file(self):
        return self.folder / "facts.json"

    @cached_property
    def facts(self):
        """What that version itself made of its data, and the throwaway keys that go with it."""
        return json.loads(self.facts_file.read_text(encoding="utf-8"))


RELEASES = [Release(path.parent.name) for path in sorted(FOLDER.glob("*/facts.json"))]


def start_voyager():
    """As the `voyager` command does, for a script that then imports models."""
    from voyager import collector, database

    os.environ["DJANGO_SETTINGS_MODULE"] = "voyager.settings"
    collector.relax()
    django.setup()
    database.migrate_if_embedded()


def rows_by_table():
    return {
        model._meta.db_table: {row[model._meta.pk.attname]: row for row in model._base_manager.values()}
        for model in apps.get_models(include_auto_created=True)
        if not model._meta.proxy
    }


def lost_from(stored, read, path=""):
    """The places in a JSON document whose values didn't survive being read. New fields are no loss."""
    if isinstance(stored, dict) and isinstance(read, dict):
        parts = [(key, value, read.get(key)) for key, value in stored.items()]
    elif isinstance(stored, list) and isinstance(read, list) and len(stored) == len(read):
        parts = zip(range(len(stored)), stored, read, strict=True)
    else:
        return [] if stored == read else [path]
    return [place for key, was, now in parts for place in lost_from(was, now, f"{path}/{key}")]
