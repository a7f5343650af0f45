from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from trips.passengers.vault import Unreadable
from voyager.backups.archive import BackupError
from voyager.backups.making import make


class Command(BaseCommand):
    help = "Save the whole database and its keys in one new file. Servers can stay up."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="Such as voyager-backup.zip.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            manifest = make(file)
        except (BackupError, Unreadable) as error:
            raise CommandError(f"{error} No backup was made.") from None
        except DatabaseError as error:
            raise CommandError(f"Can't read the database, so no backup was made. ({error})") from None
        self.stdout.write(f"Saved {manifest.contents} to {file}.")
        self.stdout.write("It holds the keys to sessions and to passengers' details, so keep it private.")
