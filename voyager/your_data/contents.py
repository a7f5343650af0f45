"""What the download holds. Columns are named one by one, so a new secret can't slip into it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import models

from agent.models import ModelCall, Turn
from trips.accounts.models import User
from trips.alerts.models import Drop, Point, Watch
from trips.bookings.models import AuditEntry, Booking, Deal, Proposal
from trips.escalations.models import Escalation, Remark
from trips.expenses.models import Expense, Person, Share
from trips.memory.models import Fact
from trips.models import Notice, Revision, Trip
from trips.opinions.models import Comment, Vote
from trips.passengers.models import Passenger
from trips.sharing.models import Membership
from trips.tastes.models import Decision, Learner

Row = dict[str, Any]


@dataclass(frozen=True)
class Table:
    name: str
    about: str
    model: type[models.Model]
    ties: str  # the ways from a row to the account; any one makes it theirs
    columns: str
    computed: Mapping[str, Callable[[Any], object]] = field(default_factory=dict)

    @property
    def file_name(self) -> str:
        return f"{self.name}.json"

    def rows(self, user: User) -> Iterator[Row]:
        everyones, theirs = self.model._default_manager, models.Q()
        for tie in self.ties.split():
            theirs |= models.Q(pk__in=everyones.filter(**{tie: user.pk}).values("pk"))
        for row in everyones.filter(theirs).order_by("pk").iterator(chunk_size=50):
            stored = {column: row.serializable_value(column) for column in self.columns.split()}
            yield stored | {name: compute(row) for name, compute in self.computed.items()}


def _passenger_numbers(deal: Deal) -> list[int]:
    return [passenger.number for passenger in deal.passengers.all()]


def _parts(expense: Expense) -> dict[str, object]:
    return dict(Share.objects.filter(expense=expense).values_list("person__name", "part"))


def _remarks(escalation: Escalation) -> list[Any]:
    return list(Remark.objects.filter(escalation=escalation).values("kind", "text", "created_at"))


_DEAL = "id trip seller kind title status amount currency reference created_at"
_OF_A_DEAL: dict[str, Callable[[Deal], object]] = {
    "items": lambda deal: deal.document,
    "passengers": _passenger_numbers,
}

TABLES = (
    Table(
        "account",
        "Your account and its preferences.",
        User,
        "id",
        "email name home_city currency locale is_staff is_superuser date_joined last_login",
    ),
    Table("trips", "The trips that you own.", Trip, "owner", "id title status starts_on ends_on created_at"),
    Table("memberships", "The trips that you have joined.", Membership, "user", "trip role joined_at"),
    Table(
        "messages",
        "What you wrote to the planner, and its answers.",
        Turn,
        "author",
        "trip created_at message answer engine status",
    ),
    Table(
        "notices",
        "What Voyager or its staff told you alone.",
        Notice,
        "recipient",
        "trip created_at speaker text",
    ),
    Table("revisions", "Your changes to trips.", Revision, "author", "trip number created_at via summary"),
    Table("bookings", "What you booked.", Booking, "traveller", f"{_DEAL} order_id", _OF_A_DEAL),
    Table(
        "proposals",
        "Each booking, change and cancellation that was put to you.",
        Proposal,
        "traveller",
        f"{_DEAL} action booking conditions outcome approved_at",
        _OF_A_DEAL,
    ),
    Table(
        "booking-steps",
        "The audit log of those proposals.",
        AuditEntry,
        "proposal__traveller",
        "proposal created_at step detail",
    ),
    Table(
        "passengers",
        "The people you book for. Details are null if this server has lost the key to them.",
        Passenger,
        "owner",
        "number",
        {"details": lambda passenger: passenger.details_if_readable},
    ),
    Table(
        "memory",
        "What Voyager remembers of you, and the words that it came from.",
        Fact,
        "owner",
        "id kind value airport quote trip replaced_by created_at",
    ),
    Table("tastes", "What was learned from your choices.", Learner, "user", "enabled weights habits"),
    Table(
        "choices",
        "The choices that it was learned from.",
        Decision,
        "learner__user",
        "trip revision kind observation undone",
    ),
    Table("comments", "Your comments.", Comment, "author", "trip created_at kind title day_number text"),
    Table("votes", "Your votes.", Vote, "voter", "trip created_at kind title place"),
    Table("expense-names", "Your name in each trip's expenses.", Person, "user", "trip name"),
    Table(
        "expenses",
        "What you paid, shared in or entered. Parts are in the ledger's currency.",
        Expense,
        "saved_by payer__user shares__person__user",
        "trip kind title category day amount currency ledger_currency rate rate_source split",
        {"payer": lambda expense: expense.payer.name, "parts": _parts},
    ),
    Table(
        "watches",
        "Your price alerts, with the prices seen and the drops told.",
        Watch,
        "user",
        "trip title source currency first_amount last_amount target_amount by_email created_at ending",
        {
            "prices": lambda watch: list(Point.objects.filter(watch=watch).values("at", "amount")),
            "drops": lambda watch: list(Drop.objects.filter(watch=watch).values("at", "amount")),
        },
    ),
    Table(
        "escalations",
        "Your requests to staff, and what was said.",
        Escalation,
        "traveller",
        "trip created_at reason status context proposal amount currency",
        {"remarks": _remarks},
    ),
    Table(
        "claude-usage",
        "Each request made to Claude for you, with its cost in US dollars.",
        ModelCall,
        "user",
        "created_at model input_tokens output_tokens cost",
    ),
)

# Every other relation to an account, and why the download doesn't follow it.
LEFT_OUT = {
    "account.EmailAddress.user": "A copy of the account's address.",
    "accounts.User_groups.user": "The operator's settings for staff.",
    "accounts.User_user_permissions.user": "The operator's settings for staff.",
    "admin.LogEntry.user": "An admin's work on other people's records.",
    "agent.Epoch.member": "Claude's copy of the messages, with the prompt and companions' words.",
    "bookings.AuditEntry.actor": "Steps go by whose proposal it is. The rest are on other people's.",
    "escalations.Remark.author": "Remarks go by whose request it is. The rest are on other people's.",
    "trips.CalendarFeed.user": "Only a secret token.",
    "trips.QueuedEmail.sender": "Someone's address, kept for the minutes until their email has gone.",
    "trips.Notice.about": "Word to a trip's members that they joined or left, which is the trip's own.",
}
