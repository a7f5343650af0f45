"""The only way to read and write a traveller's facts."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from trips import events
from trips.access import Access
from trips.accounts.models import User
from trips.memory.facts import Kind, Trait
from trips.memory.models import LONGEST_QUOTE, Fact
from trips.models import Trip
from trips.planning.plan import PlanError

MOST_FACTS = 40

# Sent after the commit, with `owner`, and with `during`: the trip whose running turn did it, if one did.
fact_removed = Signal()


def usable_on(access: Access) -> list[Trait]:
    """What an engine, or a first draft, may know of this person on this trip. Nothing else gives it them.

    On a shared trip that is nothing, since everyone reads what an engine says.
    """
    return [] if access.is_shared else [fact.trait for fact in facts_of(access.user)]


def facts_of(owner: User) -> QuerySet[Fact]:
    """For their owner's eyes only."""
    return Fact.objects.filter(owner=owner, replaced_by=None)


def remember(owner: User, trait: Trait, *, quote: str = "", during: Trip | None = None) -> Fact:
    """What it replaces is kept for Undo only if it was said in a conversation."""
    with _changing(owner, during):
        old = facts_of(owner).filter(slot=trait.slot).first()
        if old and old.trait == trait:
            return old
        if not old and trait.kind is not Kind.HOME and facts_of(owner).count() >= MOST_FACTS:
            raise PlanError(f"I can remember {MOST_FACTS} things about you. Delete one under Memory first.")
        fact = Fact(owner=owner, kind=trait.kind, value=trait.value, airport=trait.airport, slot=trait.slot)
        fact.quote, fact.trip = quote[:LONGEST_QUOTE], during
        if old and during:
            old.replaced.all().delete()
            old.replaced_by_id = fact.pk  # foreign keys are checked at the commit
            old.save()
        elif old:
            old.delete()
        fact.save()
        return fact


def edit(fact: Fact, trait: Trait) -> None:
    if trait != fact.trait:
        with _changing(fact.owner):
            Fact.objects.filter(pk=fact.pk).delete()
            remember(fact.owner, trait)


def forget(owner: User, facts: Iterable[Fact], *, during: Trip | None = None) -> None:
    """With whatever they replaced."""
    with _changing(owner, during):
        facts_of(owner).filter(pk__in=[fact.pk for fact in facts]).delete()


def undo(owner: User, fact_id: str) -> None:
    """Forget a fact, and bring back the one that it replaced."""
    with _changing(owner):
        if fact := facts_of(owner).filter(pk=fact_id).first():
            earlier = fact.replaced.first()
            fact.delete()
            if earlier:
                earlier.replaced_by = None
                earlier.save()


def follow_account(instance: User, update_fields: Collection[str] | None, **signal: Any) -> None:
    """An account's home city and its home fact are one setting: saving either sets the other."""
    if update_fields is not None and "home_city" not in update_fields:
        return
    homes = list(facts_of(instance).filter(kind=Kind.HOME))
    if instance.home_city != (homes[0].value if homes else ""):
        if instance.home_city:
            remember(instance, Trait(Kind.HOME, instance.home_city))
        else:
            forget(instance, homes)


@contextmanager
def _changing(owner: User, during: Trip | None = None) -> Iterator[None]:
    """One change at a time for each person, and all that follows from it."""
    account = User.objects.filter(pk=owner.pk)
    with transaction.atomic():
        account.select_for_update(no_key=True).exists()
        before = set(facts_of(owner))
        yield
        after = set(facts_of(owner))
        if before != after:
            owner.home_city = next((fact.value for fact in after if fact.kind == Kind.HOME), "")
            account.update(home_city=owner.home_city)
            # Other trips are written only once this lock, and a turn's, have been let go.
            transaction.on_commit(lambda: _spread(owner, before - after, during))


def _spread(owner: User, removed: set[Fact], during: Trip | None) -> None:
    from trips import changes  # which starts every trip from this module

    if removed:
        fact_removed.send(Fact, owner=owner, during=during)
    changes.restart_untouched(owner)
    for trip_id in {fact.trip_id for fact in removed} | {during.pk if during else None}:
        if trip_id:
            events.publish(trip_id, events.TRIP_CHANGED)
