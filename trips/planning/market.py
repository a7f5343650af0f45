"""Searching for what a plan lacks, and turning what is found into options that meet its requirements."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import product

from providers.geo import Position
from providers.offers import Experience, FlightOffer, GroundOffer, Offer, StayOffer
from providers.queries import FlightQuery, Query, StayQuery
from providers.results import Result
from trips.planning.fit import Option
from trips.planning.items import items_for
from trips.planning.needs import Passage, Search, from_the_guide
from trips.planning.plan import Item, Plan
from trips.planning.requirements import SAME_TOWN_KM, assess, is_doubtful_stay
from trips.planning.taste import taste_behind
from trips.planning.transfers import transfers_for
from trips.planning.worth import worths

# With a budget, money inside it is there to be used, so it weighs less than its face value.
THRIFT_WITHIN_BUDGET = 0.7
# The share of its price by which an earlier choice must be bettered before it is replaced.
LOYALTY = 0.15
# Over land is weighed against flying only while it takes no more than a day.
RIVALS_FLYING_MINUTES = 14 * 60

Bundle = tuple[Offer, ...]  # what is bought together to meet one need


@dataclass
class Market:
    """`plan` holds only what stays; `earlier` is what it held before and may hold again."""

    plan: Plan
    earlier: Sequence[Item]
    search: Search
    now: datetime
    results: dict[Query, Result] = field(default_factory=dict)

    def fetch(self, queries: Iterable[Query | None]) -> None:
        new = [query for query in dict.fromkeys(queries) if query and query not in self.results]
        self.results |= zip(new, self.search(new), strict=True)

    @property
    def experiences(self) -> list[Experience]:
        return [o for result in self.results.values() for o in result.offers if isinstance(o, Experience)]

    def ways(self, passage: Passage) -> list[Bundle]:
        """Every way found of making a passage, suitable or not."""
        if passage.flights is None:
            return list(product(*passage.over_land))
        flights: list[Bundle] = [(offer,) for offer in self._offers(passage.flights)]
        rivals = ([way for way in ways if way.minutes <= RIVALS_FLYING_MINUTES] for ways in passage.over_land)
        return flights + list(product(*rivals))

    def beds(self, query: StayQuery) -> list[Bundle]:
        """A place from the guide, which has no price, is in the running only if the traveller picked it."""
        guide, picks = self.results.get(from_the_guide(query)), self._picks()
        picked = [offer for offer in (guide.offers if guide else ()) if _likeness(offer) in picks]
        return [(offer,) for offer in (*self._offers(query), *picked)]

    def broken_by(self, bundle: Bundle) -> frozenset[str]:
        """The names of the requirements that it fails."""
        return frozenset(
            d.requirement for item in self._items(bundle) for d in assess(item, self.plan) if d.broken
        )

    def options(self, bundles: Sequence[Bundle]) -> list[Option[Item]]:
        """The suitable ones, costed with their transfers. The traveller's own pick shuts out the rest."""
        suitable = [bundle for bundle in bundles if not self.broken_by(bundle)]
        picks = self._picks()
        fares = {item.offer.id for item in self.earlier if item.offer and item.chosen}
        standings = [
            (
                sum(_likeness(offer) in picks for offer in bundle),
                sum(offer.id in fares for offer in bundle),  # not another fare on the same flights
                all(map(self._is_priced, bundle)),
                not self._is_doubtful(bundle),
            )
            for bundle in suitable
        ]
        top = max(standings, default=None)
        suitable = [bundle for bundle, rank in zip(suitable, standings, strict=True) if rank == top]
        familiar = {_likeness(item.offer) for item in self.earlier if item.offer}
        sights, running = self._sights(), [offer for bundle in suitable for offer in bundle]
        worth = worths([offer for bundle in bundles for offer in bundle], self.plan, sights)
        worth = taste_behind(self.search).added_to(worth, running, self.plan, sights)
        items = {bundle: self._items(bundle) for bundle in suitable}
        transfers = transfers_for((item for some in items.values() for item in some), self.plan, self.search)
        options = []
        for bundle in suitable:
            parts = [replace(item, chosen=_likeness(item.offer) in picks) for item in items[bundle]]
            extras = [transfer for item in parts for transfer in transfers.get(item.id, ())]
            trouble = worths([extra.offer for extra in extras if extra.offer], self.plan, ())
            value = sum(worth[offer.id] for offer in bundle) + sum(trouble.values())
            loyal = all(_likeness(offer) in familiar for offer in bundle)
            options.append(self.option([*parts, *extras], value, discount=LOYALTY * loyal))
        return options

    def option(self, items: Sequence[Item], worth: float, discount: float = 0.0) -> Option[Item]:
        costs = [cost for item in items if item.price and (cost := self.plan.convert(item.price))]
        thrift = (THRIFT_WITHIN_BUDGET if self.plan.brief.budget else 1.0) - discount
        value = worth - thrift * sum(float(cost.amount) for cost in costs)
        return Option(sum(cost.minor_units for cost in costs), value, tuple(items))

    def _offers(self, query: FlightQuery | StayQuery) -> list[Offer]:
        """What was found, and earlier choices that still answer the query: an outage must not lose them."""
        earlier = (item.offer for item in self.earlier if item.offer and _answers(item.offer, query))
        offers = {offer.id: offer for offer in (*earlier, *self.results[query].offers)}.values()
        return [
            offer for offer in offers if not offer.receipt.expires_at or offer.receipt.expires_at > self.now
        ]

    def _picks(self) -> set[Hashable]:
        return {_likeness(item.offer) for item in self.earlier if item.offer and item.chosen}

    def _items(self, bundle: Bundle) -> list[Item]:
        return [item for offer in bundle for item in items_for(offer, self.plan.brief.party)]

    def _is_doubtful(self, bundle: Bundle) -> bool:
        return any(is_doubtful_stay(item, self.plan) for item in self._items(bundle))

    def _is_priced(self, offer: Offer) -> bool:
        return bool(offer.price and self.plan.convert(offer.price))

    def _sights(self) -> list[Position]:
        return [sight.position for sight in self.experiences if sight.position and sight.prominence >= 3]


def same_as(offer: Offer, offers: Iterable[Offer]) -> Offer | None:
    """The same fare or property in a newer search; failing that, another fare on the same flights."""
    alike = [other for other in offers if _likeness(other) == _likeness(offer)]
    return min(alike, key=lambda other: other.id != offer.id, default=None)


def _likeness(offer: Offer | None) -> Hashable:
    """What makes it the same flight or hotel on other dates."""
    match offer:
        case FlightOffer():
            return offer.cabin, *(seg.number for journey in offer.journeys for seg in journey.segments)
        case StayOffer():
            return offer.name, offer.position and (round(offer.position.lat), round(offer.position.lon))
        case GroundOffer():
            return offer.mode, offer.origin.id, offer.destination.id
    return None


def _answers(offer: Offer, query: FlightQuery | StayQuery) -> bool:
    if isinstance(offer, FlightOffer) and isinstance(query, FlightQuery):
        return (
            len(offer.journeys) == len(query.legs)
            and offer.party == query.party
            and all(
                journey.departs.date() == leg.day
                and journey.origin.code in leg.origins
                and journey.destination.code in leg.destinations
                for journey, leg in zip(offer.journeys, query.legs, strict=False)
            )
        )
    if isinstance(offer, StayOffer) and isinstance(query, StayQuery):
        same = (offer.check_in, offer.check_out, offer.party, offer.rooms)
        in_town = not offer.position or offer.position.km_to(query.place.position) <= SAME_TOWN_KM
        return in_town and same == (query.check_in, query.check_out, query.party, query.rooms)
    return False
