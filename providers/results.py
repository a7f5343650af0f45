"""What comes out of the gateway: offers, or why there are none."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from providers.facts import Fact, Remark
from providers.offers import Offer
from providers.queries import Query


class Status(StrEnum):
    FOUND = "found"
    EMPTY = "empty"  # the source answered, and has nothing
    FAILED = "failed"  # the source didn't answer, so there may well be something
    SPENT = "spent"  # the source wasn't asked, because a quota is used up


@dataclass(frozen=True, kw_only=True)
class Result:
    search_id: int
    query: Query
    status: Status
    offers: tuple[Offer, ...]
    source: str
    synthetic: bool
    problem: str  # why it failed, in words for the traveller
    cached: bool  # an earlier search was reused
    fetched_at: datetime
    facts: tuple[Fact, ...] = ()

    @classmethod
    def unasked(cls, query: Query) -> "Result":
        """For a kind of query that no source is set up to answer."""
        return cls(
            search_id=0,
            query=query,
            status=Status.EMPTY,
            offers=(),
            source="",
            synthetic=False,
            problem="",
            cached=False,
            fetched_at=datetime.now(UTC),
        )

    @property
    def answered(self) -> bool:
        return self.status in (Status.FOUND, Status.EMPTY)

    @property
    def remarks(self) -> list[str]:
        return [fact.text for fact in self.facts if isinstance(fact, Remark)]
