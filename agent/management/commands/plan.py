import asyncio
import json
import secrets
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypedDict

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from agent import turns
from agent.loop import Event, Searched, ToolFinished, ToolStarted
from agent.models import Turn
from agent.privacy.spans import in_words
from agent.storable import storable_text
from trips import changes
from trips.access import Access
from trips.accounts.models import User
from trips.exports import text, tripfile
from trips.management.options import add_today, now_from
from trips.memory import cards as memory

GUESTS = "@guest.invalid"
INTERRUPTED = 130


class Answer(TypedDict):
    reply: str
    asked: bool


class Command(BaseCommand):
    help = "Plan a trip in the terminal. Each message is one turn of one new conversation."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("messages", nargs="+", metavar="MESSAGE")
        parser.add_argument("--json", action="store_true", help="Print the replies and the trip as JSON.")
        add_today(parser)
        parser.add_argument("--user", metavar="EMAIL", help="Plan as this account, and keep the trip in it.")

    def handle(self, *args: Any, **options: Any) -> None:
        claude = turns.default_engine() == Turn.Engine.CLAUDE
        try:
            with _sigterm_as_interrupt(), _traveller(options["user"]) as user:
                self._note("Planning with Claude." if claude else "Planning offline, without Claude.")
                self._converse(changes.create(user), options)
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=INTERRUPTED) from None

    def _converse(self, access: Access, options: Mapping[str, Any]) -> None:
        answers = []
        for message in options["messages"]:
            answers.append(self._answer(access, message, options))
            if not options["json"]:
                self._show(f"> {storable_text(message)}\n\n{answers[-1]['reply']}")
        plan, now = access.refreshed().trip.plan, now_from(options)
        if options["json"]:
            self.stdout.write(json.dumps({"turns": answers, "trip": tripfile.dump(plan, now=now)}, indent=2))
        elif plan.stops or plan.items:
            self.stdout.write(text.render(plan, now=now))
        if not access.trip.turns.exists():
            changes.delete(access)
        elif options["user"]:
            self._note(f"The trip is saved in the account of {access.user}.")

    def _answer(self, access: Access, message: str, options: Mapping[str, Any]) -> Answer:
        try:
            turn = turns.start(access, message, now=now_from(options), rate_limited=False)
        except turns.Refused as refusal:
            return Answer(reply=str(refusal), asked=False)
        if turn.redacted:
            self._note(f"Voyager took out {in_words(turn.redacted)}.")
        asyncio.run(turns.run(turn, self._progress))
        turn.refresh_from_db()
        return Answer(reply=_with_memory(turn), asked=turn.asked)

    def _progress(self, event: Event) -> None:
        if isinstance(event, ToolStarted):
            self._note(f"{event.label}…")
        elif isinstance(event, Searched):
            self._note(f"  {event.title}: {event.summary}")
        elif isinstance(event, ToolFinished) and event.reply.failed and not event.reply.question:
            self._note(f"  {event.reply.summary}")

    def _note(self, line: str) -> None:
        self.stderr.write(text.printable(line), style_func=str)

    def _show(self, paragraphs: str) -> None:
        self.stdout.write("\n".join(map(text.printable, paragraphs.splitlines())) + "\n\n")
        self.stdout.flush()


def _with_memory(turn: Turn) -> str:
    """A terminal has no cards, and no reader but the traveller."""
    cards = (card for call in turn.tool_calls.all() for card in call.cards if card["kind"] == memory.KIND)
    shown = dict.fromkeys(memory.as_text(turn.author, card["id"]) for card in cards)
    return "\n\n".join(filter(None, ["\n".join(shown), turn.answer]))


@contextmanager
def _traveller(email: str | None) -> Iterator[User]:
    """The account of `--user`, or else a guest that nobody can sign in as, and that goes with its trip."""
    if email is not None:
        user = User.objects.filter(email__iexact=storable_text(email).strip(), is_active=True).first()
        if user is None:
            raise CommandError(f"There is no account for {email!r}. Sign up first, or leave out --user.")
        yield user
        return
    guests = User.objects.filter(email__endswith=GUESTS, password__startswith=UNUSABLE_PASSWORD_PREFIX)
    guests.filter(
        date_joined__lt=timezone.now() - timedelta(days=1)
    ).delete()  # left by runs that were killed
    guest = User.objects.create_user(secrets.token_hex(10) + GUESTS)
    try:
        yield guest
    finally:
        guest.delete()


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """So that `kill` and `timeout` leave as little behind as Ctrl-C does."""
    before = {
        signal.SIGINT: signal.signal(
            signal.SIGINT, signal.default_int_handler
        ),  # a background job ignores it
        signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT)),
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
