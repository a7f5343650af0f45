"""From the names in a message to the people who share a trip's costs."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from providers.atlas.spelling import name_key
from trips.access import Access
from trips.expenses import people
from trips.expenses.models import Person
from trips.planning import words
from trips.planning.plan import PlanError, Question

ME, EVERYONE = "me", "everyone"
_SELF = frozenset({ME, "i", "myself", "you"})
_NO_NAME = re.compile(r"(?:my|our|the) .*|\[.*|him|her|them|he|she|they|someone", re.IGNORECASE)
_HEADS = {"both": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_HEADCOUNT = re.compile(rf"\b({'|'.join(_HEADS)}|\d{{1,2}}) (?:of us|ways)\b")


def called(person: Person, me: Person) -> str:
    """Never the asker's own name, which for an account without one comes from its email address."""
    return "you" if person == me else person.name


class Companions:
    """Use it inside a transaction: someone whom it adds must go again if a question follows."""

    def __init__(self, access: Access, said: str, new: Sequence[str]) -> None:
        self._access, self._said = access, said.casefold()
        self.roster = people.Roster(access.trip)
        self.me = self.roster.of(access.user.pk)
        self.added: list[Person] = []
        for name in new:
            if not self._matches(name):
                self._add(name)

    def one(self, name: str) -> Person:
        found = self._matches(name)
        if len(found) > 1:
            raise Question(f"Who is “{name}”: {words.listing([each.name for each in found], 'or')}?")
        if found:
            return found[0]
        key = name_key(self._spelled(name))
        is_a_slip = any(OSA.distance(key, _first(each.name)) <= 1 for each in self.roster.people)
        if is_a_slip or not self.roster.unnamed:
            raise self._who_is(name)
        return self._add(name)

    def several(self, names: Sequence[str]) -> list[Person]:
        named = [self.one(name) for name in names if name.casefold() != EVERYONE]
        if len(named) == len(names):
            return named
        if missing := self.roster.unnamed:
            known = [self.call(each) for each in self.roster.present]
            others = "is the other traveller" if missing == 1 else f"are the other {missing} travellers"
            raise Question(
                f"This trip is for {len(known) + missing}, and so far I only know {words.listing(known)}. "
                f"Who {others}? First names will do."
            )
        if len(self.roster.present) == 1:
            raise Question("So far I only know you. Who else shares the cost? First names will do.")
        return list(dict.fromkeys([*self.roster.present, *named]))

    def call(self, person: Person) -> str:
        return called(person, self.me)

    def check_headcount(self, message: str) -> None:
        """Among four people, "both of us" isn't everyone."""
        counts = {_HEADS.get(each) or int(each) for each in _HEADCOUNT.findall(message.lower())}
        if counts and len(self.roster.present) not in counts:
            known = words.listing([self.call(each) for each in self.roster.present])
            raise Question(f"Who was it for? Costs are shared by {known}. Name those that you mean.")

    def _matches(self, name: str) -> list[Person]:
        if name.casefold() in _SELF:
            return [self.me]
        everyone, spelled = self.roster.people, self._spelled(name)
        key = name_key(spelled) or spelled
        return (
            [each for each in everyone if each.name.casefold() == spelled.casefold()]
            or [each for each in everyone if key in (name_key(each.name), _first(each.name))]
            or [each for each in everyone if spelled != name and name_key(each.name) == _first(spelled)]
        )

    def _spelled(self, name: str) -> str:
        """A saved passenger's name reaches an engine only as a placeholder."""
        for passenger in self._access.user.passengers.all() if name.startswith("[") else ():
            if str(passenger).casefold() == name.casefold() and (details := passenger.details_if_readable):
                return f"{details.given_name} {details.family_name}"
        return name

    def _add(self, name: str) -> Person:
        spelled = self._spelled(name)
        if _NO_NAME.fullmatch(spelled) or name.casefold() not in self._said:
            raise self._who_is(name)
        if spelled != name and self._access.is_shared:
            raise PlanError(
                f"Nothing was recorded: {name} is a saved passenger, whose name I keep from the others. "
                "Add them in the Expenses tab, under a name that everyone may see, then tell me again."
            )
        shown = spelled if spelled == name else spelled.split()[0]  # whoever joins gets no passport name
        [person] = people.add(self._access, [shown.title() if shown.islower() else shown])
        self.roster.people.append(person)
        self.added.append(person)
        return person

    def _who_is(self, name: str) -> Question:
        known = words.listing([self.call(each) for each in self.roster.present])
        how = (
            "Tell me their name."
            if _NO_NAME.fullmatch(self._spelled(name))
            else "Name one, or say “add them”."
        )
        return Question(f"Who is “{name}”? Costs are shared by {known} so far. {how}")


def _first(name: str) -> str:
    return (name_key(name) or name).split(" ")[0]
