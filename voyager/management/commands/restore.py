from datetime import UTC
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection

from trips.passengers import vault
from voyager import environment as env
from voyager import occupancy
from voyager.backups import archive, restoring


class Command(BaseCommand):
    help = "Fill this installation from a backup, on either database. Stop its servers and workers first."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="Made by `voyager backup`.")
        parser.add_argument("--replace", action="store_true", help="Lose whatever this installation holds.")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        try:
            with occupancy.alone(), archive.opened(file) as backup:
                restoring.restore(backup, replace=replace)
        except occupancy.Occupied:
            raise CommandError(
                "A server, a worker or another restore is running here. Stop it first. Nothing was restored."
            ) from None
        except (archive.BackupError, vault.Unreadable) as error:
            raise CommandError(f"{error} Nothing was restored.") from None
        except (DatabaseError, OSError) as error:
            reason = str(error).partition("\n")[0]  # further lines may quote a row
            raise CommandError(f"Nothing was restored: {reason}{_advice_on(error)}") from None
        made_at = backup.manifest.made_at.astimezone(UTC)
        self.stdout.write(f"Restored {backup.manifest.contents}, as of {made_at:%d %B %Y, %H:%M} UTC.")
        self.stdout.write("If a server or a worker is running on another machine, restart it now.")
        self._compare_with_settings(backup.keys)

    def _compare_with_settings(self, keys: archive.Keys) -> None:
        """A setting wins over the data folder, and other machines may have only the setting."""
        if env.text("VOYAGER_SECRET_KEY") not in ("", keys.secret_key):
            self.stderr.write(
                "VOYAGER_SECRET_KEY is not the backup's, so everyone will have to sign in again. "
                f"To avoid that, set it to the key in {restoring.secret_key_file()}."
            )
        given = set(settings.VOYAGER_PASSENGER_KEYS)
        if given and not given.issuperset(keys.passenger_keys):
            self.stderr.write(
                "The backup has passenger keys that VOYAGER_PASSENGER_KEYS lacks. If any process has another "
                f"data folder, add to the end of that setting the keys in {vault.key_file()}."
            )


def _advice_on(error: Exception) -> str:
    if getattr(error.__cause__, "sqlite_errorname", "") not in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
        return ""
    file = connection.settings_dict["NAME"]
    return f". Move {file} aside, with its -wal and -shm files if it has any, and restore again."
