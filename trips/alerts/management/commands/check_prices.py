import math
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from trips.alerts import checking, watching
from trips.alerts.models import Watch


class Command(BaseCommand):
    help = "Check the watched prices that are due, and tell of drops. The server does this every 15 minutes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--all", action="store_true", help="Also those not yet due. The quota still holds."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["all"]:
            watching.running().update(due_at=timezone.now())
        counts = checking.check_prices(seconds=math.inf)
        labels = {outcome.value: outcome.label.capitalize() for outcome in Watch.Outcome}
        labels |= {"drops": "Drops", "emails": "Emails sent"}
        self.stdout.write(" ".join(f"{label}: {counts[name]}." for name, label in labels.items()))
        if counts[Watch.Outcome.FAILED]:
            raise CommandError("Some prices couldn't be checked. `voyager doctor --live` tests the sources.")
