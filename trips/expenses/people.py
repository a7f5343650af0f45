"""Who shares a trip's costs: its members, and whoever else has been named."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from django.db.models import Q, QuerySet

from trips import events
from trips.access import Access, Role, people_on
from trips.expenses.models import LONGEST_NAME, Expense, Person
from trips.locking import locked
from trips.models import Trip
from trips.planning.plan import PlanError

MOST_PEOPLE = 50
GONE = "That person is no longer in the list. Close this and open it again."


class Roster:
    """Reading it brings members in, so nothing that adds a member needs to know about expenses."""

    def __init__(self, trip: Trip) -> None:
        self._trip = trip
        self._members = {user.pk: user.display_name[:LONGEST_NAME] for user in people_on(trip)}
        self.people = list(trip.people.all())
        if self._behind():
            with locked(trip.pk):
                self.people = list(trip.people.all())
                self._catch_up()

    @property
    def present(self) -> list[Person]:
        """What "all of us" means."""
        return [person for person in self.people if not self.has_left(person)]

    @property
    def unnamed(self) -> int:
        """How many more travellers the brief has."""
        return max(0, self._trip.stored_plan.brief.party.size - len(self.present))

    def has_left(self, person: Person) -> bool:
        if person.user_id is None:
            return person.follows_account  # which has been deleted
        return person.user_id not in self._members

    def is_member(self, person: Person) -> bool:
        return person.user_id in self._members

    def of(self, user_id: int) -> Person:
        return next(person for person in self.people if person.user_id == user_id)

    def get(self, person_id: int | None) -> Person:
        for person in self.people:
            if person.pk == person_id:
                return person
        raise PlanError(GONE)

    def _behind(self) -> list[Person]:
        """Members who have no row yet, or whose account has a new name."""
        linked = {person.user_id: person for person in self.people}
        rows = {
            pk: linked.get(pk) or Person(trip=self._trip, user_id=pk, follows_account=True)
            for pk in self._members
        }
        return [row for row in rows.values() if row.follows_account and row.name != self._name_for(row)]

    def _catch_up(self) -> None:
        for person in self._behind():
            person.name = self._name_for(person)
            if person.pk is None:
                self.people.append(person)
            person.save()

    def _name_for(self, person: Person) -> str:
        name = self._members[person.user_id or 0]
        taken = {other.name.casefold() for other in self.people if other is not person}
        tries = (name if n == 1 else f"{name[: LONGEST_NAME - 5]} ({n})" for n in count(1))
        return next(each for each in tries if each.casefold() not in taken)


@contextmanager
def editing(access: Access) -> Iterator[Roster]:
    """Every change to people or expenses: by an editor, one at a time, and shown on every page."""
    access.require(Role.EDITOR)
    with locked(access.trip.pk):
        yield Roster(access.trip)
        events.publish(access.trip.pk, events.TRIP_CHANGED)


def add(access: Access, names: Sequence[str]) -> list[Person]:
    with editing(access) as roster:
        if not names:
            raise PlanError("Type a name.")
        if len(roster.people) + len(names) > MOST_PEOPLE:
            raise PlanError(f"A trip's costs can be split among {MOST_PEOPLE} people at most.")
        for name in names:
            roster.people.append(access.trip.people.create(name=_checked(name, roster.people)))
        return roster.people[-len(names) :]


def rename(access: Access, person_id: int | None, name: str) -> None:
    with editing(access) as roster:
        person = roster.get(person_id)
        name = _checked(name, [other for other in roster.people if other != person])
        if name != person.name:
            person.name, person.follows_account = name, False
            person.save()


def remove(access: Access, person_id: int | None) -> None:
    with editing(access) as roster:
        person = roster.get(person_id)
        if roster.is_member(person):
            raise PlanError(f"{person.name} is a member of the trip, and so stays in the list.")
        if _involving(person).exists():
            raise PlanError(f"{person.name} is part of an expense, and so stays in the list.")
        person.delete()


def match(access: Access, person_id: int | None, member_id: int | None) -> Person:
    """A name and a member turn out to be one person, who keeps the name and both their expenses."""
    with editing(access) as roster:
        person, member = roster.get(person_id), roster.get(member_id)
        if roster.is_member(person) or not roster.is_member(member):
            raise PlanError("Only a name without an account can be matched, and only to a member.")
        if both := _involving(person).filter(pk__in=_involving(member)).first():
            raise PlanError(
                f"{person.name} and {member.name} are both part of “{both.title or 'a payment'}”. "
                "Take one of them out of it first."
            )
        member.paid.update(payer=person)
        member.shares.update(person=person)
        person.user_id, person.follows_account = member.user_id, False
        member.delete()
        person.save()
        return person


def _involving(person: Person) -> QuerySet[Expense]:
    return Expense.objects.filter(Q(payer=person) | Q(shares__person=person), trip=person.trip_id)


def _checked(typed: str, others: Sequence[Person]) -> str:
    name = " ".join(typed.replace("\0", "").split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise PlanError(f"A name has 1 to {LONGEST_NAME} characters.")
    if any(name.casefold() == other.name.casefold() for other in others):
        raise PlanError(f"There is already a {name}. Add an initial to tell them apart.")
    return name
