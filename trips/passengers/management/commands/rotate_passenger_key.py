from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from trips.passengers import roster, vault


class Command(BaseCommand):
    help = (
        "Encrypt every passenger's details under a new key, or under the first of VOYAGER_PASSENGER_KEYS "
        "if that is set. It is safe to interrupt and run again, and servers can stay up."
    )
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            vault.keys()
            if not settings.VOYAGER_PASSENGER_KEYS:
                vault.add_key()
        except (vault.Unreadable, OSError) as error:
            raise CommandError(str(error)) from None
        done, unreadable = roster.reseal_all()
        key = f"a new key, the last in {vault.key_file()}"
        if settings.VOYAGER_PASSENGER_KEYS:
            key = "the first key in VOYAGER_PASSENGER_KEYS"
        self.stdout.write(f"Passengers now encrypted under {key}: {done}.")
        if unreadable:
            raise CommandError(
                f"Passengers that no key opens, left as they were: {unreadable}. "
                "Put their key back and run this again."
            )
        self.stdout.write("Only backups need the earlier keys.")
