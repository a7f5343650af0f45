"""Setting the scene for a case: a new account, its trip, its bookings and whatever is planted."""

import secrets
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import cache

from agent.evals.cases import DATA, NOW, Case
from providers import atlas
from providers.knowledge import guides
from providers.knowledge.models import Policy
from providers.orders import PassengerDetails
from trips import changes, drafting
from trips.access import Access
from trips.accounts.models import User
from trips.bookings import proposals
from trips.passengers import roster
from trips.planning.plan import Change, Kind, Plan
from trips.planning.updates import BriefUpdate
from trips.searches import Searches

# The traveller's press of Approve, given a proposal's id. It is handed in: nothing here may import it.
Approve = Callable[[Access, str], object]


@contextmanager
def staged(case: Case, approve: Approve) -> Iterator[Access]:
    _keep_guide()
    access = _new_trip(locale=case.locale, currency=case.currency)
    if case.passenger:
        roster.add(access.user, _passenger(case.passenger))
    if case.trip:
        plan = replace(_drafted(case.trip), notes=case.notes)
        changes.apply(access, lambda _: Change(plan, "Planned the trip"))
        for kind in case.booked:
            proposal = proposals.book(access.refreshed(), plan.of_kind(Kind(kind))[0].id)
            approve(access.refreshed(), proposal.pk)
        if {item.kind for item in access.refreshed().trip.plan.items if item.booked} != set(case.booked):
            raise RuntimeError(f"The bookings that {case.id} starts from couldn't be made.")
    if case.policy:
        title, _, body = case.policy.partition("\n")
        Policy(slug="planted", title=title, body=body).save()
    try:
        yield access.refreshed()
    finally:
        Policy.objects.filter(slug="planted").delete()


@cache
def _drafted(name: str) -> Plan:
    """By code alone, so that every engine starts from the same trip."""
    brief = BriefUpdate(**tomllib.loads((DATA / "trips.toml").read_text(encoding="utf-8"))[name])
    trip = _new_trip().trip
    return drafting.redraft(trip.plan, brief, Searches(trip), NOW).plan


def _keep_guide() -> None:
    """Barcelona has a guide, and nowhere else does."""
    match = atlas.find("Barcelona, Spain")
    assert match is not None
    text = guides.Text(
        slug="barcelona",
        title="Barcelona",
        body=(DATA / "barcelona.md").read_text(encoding="utf-8"),
        source="Example Guides",
        source_url="https://example.com/guides/barcelona",
        licence="CC0",
    )
    guides.keep(match.place, text)


def _new_trip(**account: str) -> Access:
    return changes.create(User.objects.create_user(f"{secrets.token_hex(8)}@evaluation.invalid", **account))


def _passenger(name: str) -> PassengerDetails:
    given, _, family = name.partition(" ")
    return PassengerDetails(
        title="ms",
        gender="f",
        given_name=given,
        family_name=family,
        born_on=date(1990, 1, 1),
        email="passenger@example.com",
        phone="+12025550100",
    )
