from typing import Any

from django.core.management import BaseCommand

from trips.bookings import reconciling
from trips.bookings.models import Proposal


class Command(BaseCommand):
    help = "Ask sellers about bookings whose outcome is unknown. The server does this every minute."

    def handle(self, *args: Any, **options: Any) -> None:
        reconciling.reconcile()
        left = Proposal.objects.filter(status=Proposal.Status.CONFIRMING).count()
        self.stdout.write(f"Outcomes still unknown: {left}.")
