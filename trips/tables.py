"""Every offer of one search as a table, and the searches of a trip between which the page switches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from providers import gateway
from providers.offers import FlightOffer
from providers.queries import FlightQuery, Query, StayQuery
from providers.results import Result
from trips import listings
from trips.listings import Candidate
from trips.models import Trip
from trips.planning import words
from trips.planning.alternatives import obstacle, upheaval
from trips.planning.plan import Plan
from trips.planning.search_words import outcome_of, remarks_of, title_of
from trips.searches import LISTINGS_RECALLED

Compared = FlightQuery | StayQuery


@dataclass(frozen=True)
class Row:
    option: Candidate
    expired: bool
    obstacle: str

    @property
    def can_select(self) -> bool:
        return self.option.suits and not self.obstacle


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    value: Callable[[Any, Row], Any]  # of the offer and its row; None is unknown
    high_first: bool = False  # on the first click


_PRICE = Column("price", "Price", lambda offer, row: None if row.expired else row.option.cost)
_FLIGHTS = (
    Column("name", "Airline", lambda offer, row: ", ".join(offer.airlines).casefold()),
    Column("out", "Out", lambda offer, row: offer.journeys[0].departs.time()),
    Column("back", "Back", lambda offer, row: offer.journeys[-1].departs.time()),
    Column("duration", "Length", lambda offer, row: offer.minutes),
    Column("stops", "Stops", lambda offer, row: sum(journey.stops for journey in offer.journeys)),
    _PRICE,
)
_STAYS = (
    Column("name", "Name", lambda offer, row: offer.name.casefold()),
    Column("stars", "Stars", lambda offer, row: offer.stars, high_first=True),
    Column("rating", "Rating", lambda offer, row: offer.rating, high_first=True),
    Column("distance", "To sights", lambda offer, row: row.option.km_from_sights),
    _PRICE,
)


@dataclass(frozen=True)
class Heading:
    label: str
    direction: str  # as aria-sort has it; empty if the table isn't sorted by it
    next_sort: str


@dataclass(frozen=True, kw_only=True)
class Table:
    result: Result
    sort: str  # a column's name, after a minus for the highest first
    headings: Sequence[Heading]
    rows: Sequence[Row]
    notices: Sequence[str]  # what selecting would do, or why it can't be done

    @property
    def outcome(self) -> str:
        return outcome_of(self.result)

    @property
    def remarks(self) -> list[str]:
        return remarks_of(self.result)


@dataclass(frozen=True)
class Asked:
    """One question that the trip has asked, however many times."""

    query: Compared
    listing_ids: Sequence[int]  # the newest first

    @property
    def id(self) -> int:
        return self.listing_ids[0]

    @property
    def title(self) -> str:
        return title_of(self.query)

    @property
    def terms(self) -> list[str]:
        """The rest of the query: with the title, all that the prices depend on."""
        query = self.query
        if isinstance(query, StayQuery):
            nights = words.count((query.check_out - query.check_in).days, "night")
            return [words.party(query.party), words.count(query.rooms, "room"), nights]
        stops = "nonstop only" if query.nonstop else "any number of stops"
        return [words.party(query.party), words.label(query.cabin), stops]


def asked_by(trip: Trip) -> list[Asked]:
    """Its searches for flights and for priced stays, by place and then by date."""
    recent = trip.listings.order_by("-pk").values_list("pk", "search__kind", "search__query")
    ids: dict[Compared, list[int]] = {}
    for listing_id, kind, stored in recent[:LISTINGS_RECALLED]:
        query = gateway.load_query(stored) if kind in ("flights", "stays") else None
        if isinstance(query, FlightQuery) or (isinstance(query, StayQuery) and not query.unquoted):
            ids.setdefault(query, []).append(listing_id)
    return [Asked(query, ids[query]) for query in sorted(ids, key=_place_and_dates)]


def table_of(result: Result, plan: Plan, sort: str, now: datetime) -> Table:
    columns = _columns(result.query)
    if sort.removeprefix("-") not in {column.name for column in columns}:
        sort = _PRICE.name
    by, descending = next(c for c in columns if c.name == sort.removeprefix("-")), sort.startswith("-")
    rows = [_row(option, plan, now) for option in listings.candidates(result.offers, result.query, plan)]
    flights = [offer for offer in result.offers if isinstance(offer, FlightOffer)]
    notices = [*(row.obstacle for row in rows), *(upheaval(offer, plan) for offer in flights)]

    def heading(column: Column) -> Heading:
        direction = ("descending" if descending else "ascending") if column is by else ""
        high_next = not descending if column is by else column.high_first
        return Heading(column.label, direction, "-" * high_next + column.name)

    return Table(
        result=result,
        sort=sort,
        headings=[heading(column) for column in columns],
        rows=_sorted(_sorted(rows, _PRICE, descending=False), by, descending=descending),
        notices=list(dict.fromkeys(filter(None, notices))),
    )


def _columns(query: Query) -> Sequence[Column]:
    if not isinstance(query, FlightQuery):
        return _STAYS
    return [column for column in _FLIGHTS if column.name != "back" or len(query.legs) > 1]


def _row(option: Candidate, plan: Plan, now: datetime) -> Row:
    expiry = option.offer.receipt.expires_at
    why_not = "" if option.selected else obstacle(option.offer, plan)
    if why_not:  # it would replace nothing
        option = replace(option, difference=None, fits_budget=True)
    return Row(option, expiry is not None and expiry <= now, why_not)


def _sorted(rows: Sequence[Row], column: Column, *, descending: bool) -> list[Row]:
    """What is unknown comes last, whichever way the rest goes."""

    def value(row: Row) -> Any:
        return column.value(row.option.offer, row)

    known = sorted((row for row in rows if value(row) is not None), key=value, reverse=descending)
    return [*known, *(row for row in rows if value(row) is None)]


def _place_and_dates(query: Compared) -> tuple[str, ...]:
    if isinstance(query, StayQuery):
        return query.place.name, str(query.check_in), str(query.check_out)
    out = query.legs[0]
    return out.origins[0], out.destinations[0], *(str(leg.day) for leg in query.legs)
