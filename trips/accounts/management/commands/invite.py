from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from trips.accounts.models import INVITATION_LIFETIME, SignUpInvitation


class Command(BaseCommand):
    help = "Print a link with which one person can make an account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("note", nargs="?", default="", help="Who it is for, to list in the admin.")

    def handle(self, *args: Any, note: str, **options: Any) -> None:
        invitation = SignUpInvitation(note=note)
        try:
            invitation.full_clean()
        except ValidationError as error:
            raise CommandError(f"The note can't be kept. {error.messages[0]}") from None
        invitation.save()
        self.stdout.write(invitation.link)
        advice = f"Nothing was sent: pass this link on. It works once, for {INVITATION_LIFETIME.days} days."
        self.stderr.write(advice, style_func=str)
