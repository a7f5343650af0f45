"""What every part of the page is drawn from."""

from datetime import datetime
from typing import Any, cast

from django.db.models import Count, Max, Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from providers import quota
from trips import precompiled, previews
from trips.access import Access, Role, access_trip
from trips.accounts.models import User
from trips.bookings.models import Proposal
from trips.models import Listing, Preview, Revision
from trips.planning import words
from trips.planning.budget import Budget, budget_of
from trips.planning.checks import check
from trips.planning.findings import Finding, Level
from trips.tastes import store as tastes


def traveller(request: HttpRequest) -> User:
    return cast(User, request.user)


def access_for(request: HttpRequest, trip_id: str, role: Role = Role.VIEWER) -> Access:
    return access_trip(traveller(request), trip_id, role)


class Reading:
    """A trip as one person sees it at one moment. Each fact is worked out once, if a template asks."""

    def __init__(self, access: Access) -> None:
        self.access, self.trip = access, access.trip

    def context(self) -> dict[str, Any]:
        return self.context_without_plan() | {"plan": self.trip.plan}

    def context_without_plan(self) -> dict[str, Any]:
        return {
            "reading": self,
            "trip": self.trip,
            "locale": self.access.user.locale,
            "can_edit": self.access.can_edit,
            "is_owner": self.access.role is Role.OWNER,
        }

    def draw(self, template: str, **context: Any) -> SafeString:
        return render_to_string(template, self.context() | context)

    @cached_property
    def version(self) -> str:
        """Differs whenever a panel or a card may look different."""
        [(offered, still_open)], [(listed,)] = _previews_offered(self.trip.pk), _last_listing(self.trip.pk)
        return f"{self.trip.last_change}.{offered}.{still_open}.{listed or 0}"

    @cached_property
    def budget(self) -> Budget:
        return budget_of(self.trip.plan)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return check(self.trip.plan, now=timezone.now())

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level is Level.ERROR]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level is Level.WARNING]

    @property
    def unchecked(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level is Level.UNCHECKED]

    @cached_property
    def previews(self) -> list[Preview]:
        # Drafting the same plan twice offers the same concessions twice.
        return list({preview.label: preview for preview in previews.applicable(self.trip)}.values())

    @cached_property
    def pending(self) -> list[Proposal]:
        """The reader's proposals that wait for them, or for the seller."""
        return _pending(self.trip.pk, self.access.user.pk, timezone.now())

    @property
    def to_approve(self) -> int:
        return sum(proposal.status in Proposal.UNDECIDED for proposal in self.pending)

    @cached_property
    def pending_for(self) -> set[str]:
        """The ids of the items that they are about."""
        return {item["id"] for proposal in self.pending for item in (proposal.booking or proposal).document}

    @property
    def samples(self) -> str:
        """Such as "Flights and stays are": with some keys, only one of them is made up."""
        kinds = sorted({f"{item.kind}s" for item in self.trip.plan.items if item.is_sample})
        return f"{words.listing(kinds).capitalize()} are" if kinds else ""

    @cached_property
    def promotions(self) -> dict[int, dict[str, str]]:
        return tastes.promotions_for(self.access.user.pk, self.trip)

    @cached_property
    def spent_quotas(self) -> list[str]:
        return quota.spent(self.trip.payer)

    @cached_property
    def news(self) -> str:
        """The latest change, if it was someone else's."""
        if not self.access.is_shared:
            return ""
        latest = self.trip.revisions.filter(number=self.trip.revision).exclude(author=self.access.user)
        theirs = latest.select_related("author").defer("document").first()
        return f"{theirs.author.display_name}: {theirs.summary}" if theirs and theirs.author else ""

    @cached_property
    def can_undo(self) -> bool:
        return self.access.can_edit and bool(_undoable(self.trip.pk, self.trip.revision, self.access.user.pk))


@precompiled.select
def _previews_offered(trip_id: str) -> precompiled.Totals:
    offered = Preview.objects.filter(trip=trip_id)
    return precompiled.totals(offered, Count("pk"), Count("pk", filter=Q(status=Preview.Status.OPEN)))


@precompiled.select
def _last_listing(trip_id: str) -> precompiled.Totals:
    return precompiled.totals(Listing.objects.filter(trip=trip_id), Max("pk"))


@precompiled.select
def _pending(trip_id: str, user_id: int, now: datetime) -> QuerySet[Proposal]:
    waiting = Q(status__in=Proposal.UNDECIDED, expires_at__gt=now)
    own = Proposal.objects.filter(trip=trip_id, traveller=user_id).select_related("booking")
    return own.filter(waiting | Q(status=Proposal.Status.CONFIRMING))


@precompiled.select
def _undoable(trip_id: str, number: int, user_id: int) -> QuerySet[Revision]:
    own = Revision.objects.filter(trip=trip_id, number=number, number__gt=0, author=user_id)
    return own.exclude(restores=0).exclude(via=Revision.Via.BOOKING).only("pk")
