from django.conf import settings
from django.db import models
from django.utils import timezone

from providers.money import Money
from trips.expenses.arithmetic import Posting
from trips.models import Trip, public_id
from trips.planning.budget import Category

LONGEST_NAME = 60
LONGEST_TITLE = 120


class Person(models.Model):
    """A traveller who pays or owes. They need no account, and outlast the one that they have."""

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="people")
    name = models.CharField(max_length=LONGEST_NAME)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    follows_account = models.BooleanField(default=False, help_text="Until someone types a name for them.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="one_person_an_account", fields=["trip", "user"])]

    def __str__(self) -> str:
        return f"Person {self.pk} of trip {self.trip_id}"


class Expense(models.Model):
    """Money that moved: to a seller, back from one, or from one traveller to another."""

    class Kind(models.TextChoices):
        EXPENSE = "expense"
        REFUND = "refund"
        PAYMENT = "payment"

    class Split(models.TextChoices):
        EQUAL = "equal", "Equally"
        SHARES = "shares", "By shares"
        EXACT = "exact", "By amounts"

    id = models.CharField(primary_key=True, max_length=20, default=public_id, editable=False)
    trip = models.ForeignKey(Trip, models.CASCADE, related_name="expenses")
    kind = models.CharField(max_length=7, choices=Kind, default=Kind.EXPENSE)
    title = models.CharField(max_length=LONGEST_TITLE, blank=True)
    category = models.CharField(max_length=20, default=Category.OTHER.value)
    day = models.DateField()
    payer = models.ForeignKey(
        Person, models.RESTRICT, related_name="paid", help_text="For a refund, whoever received it."
    )
    amount = models.DecimalField(max_digits=14, decimal_places=3)
    currency = models.CharField(max_length=3)
    ledger_currency = models.CharField(max_length=3, help_text="Of the balances: one for the whole trip.")
    rate = models.DecimalField(max_digits=20, decimal_places=12, help_text="Into the ledger's currency.")
    rate_source = models.CharField(max_length=120, blank=True)
    split = models.CharField(max_length=6, choices=Split, default=Split.EQUAL)
    key = models.CharField(max_length=100, help_text="Of the request that made it, which may be sent again.")
    version = models.PositiveIntegerField(default=1)
    saved_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-day", "-created_at"]
        constraints = [
            models.UniqueConstraint(name="expense_once", fields=["trip", "key"]),
            models.CheckConstraint(name="expense_positive", condition=models.Q(amount__gt=0, rate__gt=0)),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    @property
    def money(self) -> Money:
        return Money(self.amount, self.currency)

    @property
    def sign(self) -> int:
        return -1 if self.kind == self.Kind.REFUND else 1

    @property
    def value(self) -> Money:
        """In the ledger's currency. A refund's is negative."""
        return Money.sum(self.posting.parts.values(), self.ledger_currency)

    @property
    def posting(self) -> Posting:
        parts = {share.person_id: Money(share.part, self.ledger_currency) for share in self.shares.all()}
        return Posting(self.payer_id, parts)

    @property
    def plain_rate(self) -> str:
        return f"{self.rate.normalize():f}"


class Share(models.Model):
    """One person's part. It is stored, so that only a change to the expense can move it."""

    expense = models.ForeignKey(Expense, models.CASCADE, related_name="shares")
    person = models.ForeignKey(Person, models.RESTRICT, related_name="shares")
    weight = models.DecimalField(max_digits=14, decimal_places=3, help_text="1, shares, or an exact amount.")
    part = models.DecimalField(max_digits=15, decimal_places=3, help_text="In the ledger's currency.")

    class Meta:
        ordering = ["person_id"]
        constraints = [models.UniqueConstraint(name="one_share_each", fields=["expense", "person"])]

    def __str__(self) -> str:
        return f"Share of expense {self.expense_id}"
