"""Redaction for one account: the patterns, and what is known of its passengers."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.utils.functional import cached_property

from agent.privacy import patterns
from agent.privacy.names import Names
from agent.privacy.spans import Kind, Redacted, Span, replace
from providers.orders import PassengerDetails
from trips.access import Access
from trips.accounts.models import User
from trips.models import HoldsPlan
from trips.planning.plan import Plan

EVERYTHING = frozenset(Kind)
# For text that was published, where an address or a number is a hotel's or a help desk's.
ALL_BUT_CONTACTS = EVERYTHING - {Kind.EMAIL, Kind.PHONE}

_KEY_OF_AN_ID = re.compile(r"(?:^|_)(?:ids?|url|link|reference)$")
_PHONE_ENDING = 8  # digits, which are the same however a number is dialled


class Redactor:
    def __init__(
        self, passengers: Mapping[str, PassengerDetails], plan: Plan | HoldsPlan | None = None
    ) -> None:
        """`passengers` is keyed by placeholder. The plan's own places and booking references are spared."""
        self._given_plan = plan
        people = {mark: (each.given_name, each.family_name) for mark, each in passengers.items()}
        self._names = Names(people, [stop.place.name for stop in self._plan.stops] if people else ())
        self._known = [known for details in passengers.values() for known in _known_numbers(details)]

    @classmethod
    def of(cls, user: User, plan: Plan | HoldsPlan | None = None) -> "Redactor":
        passengers = {str(each): each.details_if_readable for each in user.passengers.all()}
        return cls({mark: details for mark, details in passengers.items() if details}, plan)

    @classmethod
    def on(cls, access: Access) -> "Redactor":
        return cls.of(access.user, access.trip)

    @property
    def _plan(self) -> Plan:
        """A stored one is read only if it matters, since Send waits for its message to be redacted."""
        given = self._given_plan
        return given.stored_plan if isinstance(given, HoldsPlan) else given or Plan()

    @cached_property
    def _references(self) -> set[str]:
        return {_digits(item.reference) for item in self._plan.items if item.reference}

    def redact(self, text: str, kinds: Collection[Kind] = EVERYTHING) -> Redacted:
        return replace(text, (span for span in self._find(patterns.plain(text)) if span.kind in kinds))

    def text(self, text: str, kinds: Collection[Kind] = EVERYTHING) -> str:
        return self.redact(text, kinds).text

    def json(self, value: Any, kinds: Collection[Kind] = EVERYTHING) -> Any:
        """Every string in it, but for keys, ids and links."""
        if isinstance(value, Mapping):
            return {
                key: part if _KEY_OF_AN_ID.search(key) else self.json(part, kinds)
                for key, part in value.items()
            }
        if isinstance(value, list | tuple):
            return [self.json(part, kinds) for part in value]
        return self.text(value, kinds) if isinstance(value, str) else value

    def _find(self, text: str) -> Iterator[Span]:
        for pattern, kind in self._known:
            yield from (Span(*match.span(), kind) for match in pattern.finditer(text))
        for span in patterns.find(text):
            if span.kind is not Kind.PHONE or _digits(text[span.start : span.end]) not in self._references:
                yield span
        yield from self._names.find(text)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _known_numbers(details: PassengerDetails) -> Iterator[tuple[re.Pattern[str], Kind]]:
    """These go even where nothing says what they are."""
    ending = "[ .-]?".join(_digits(details.phone)[-_PHONE_ENDING:])
    yield re.compile(rf"(?<!\w)\d{{0,7}}{ending}(?!\d)"), Kind.PHONE
    if details.passport:
        number = "[ -]?".join(map(re.escape, details.passport.number))
        yield re.compile(rf"(?<![A-Z0-9]){number}(?![A-Z0-9])", re.IGNORECASE), Kind.PASSPORT
