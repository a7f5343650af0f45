"""Choosing transport, stays and the money for sights together, for the best trip within the budget."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from providers.money import Money
from providers.offers import Experience
from trips.planning.fit import Option, best_fit, cheapest, together
from trips.planning.gaps import Gap, passage_gap, stay_gap
from trips.planning.items import activity
from trips.planning.legs import first_night
from trips.planning.market import Market
from trips.planning.matching import is_named
from trips.planning.needs import Passage, is_travellers_own, stay_query
from trips.planning.plan import Item, Stop
from trips.planning.settle import allowances, settle
from trips.planning.worth import worths

SIGHTS_A_DAY = 3


@dataclass(frozen=True)
class Choice:
    items: tuple[Item, ...]
    gaps: tuple[Gap, ...]  # the needs that nothing meets
    ceiling: Money | None


class Chooser:
    """One decision for each stop: the way there and the stay, which must agree on the first night."""

    def __init__(self, market: Market, passages: Sequence[Passage]) -> None:
        self.market, self.plan = market, market.plan
        self._ways = {passage: market.options(market.ways(passage)) for passage in passages}

    def choose(self, ceilings: Sequence[Money | None]) -> Choice:
        """The best combination within the first ceiling that any fits; failing all, the cheapest."""
        committed, sights = self._committed(), self._money_for_sights()
        # Arriving on another day takes more searches for stays, so it is tried only where it has to be.
        for any_arrival in (False, True):
            decisions, gaps = self._decisions(any_arrival)
            for ceiling in ceilings:
                spendable = ceiling.minor_units - committed if ceiling else None
                if best := best_fit([*decisions, sights], spendable):
                    return Choice(best.parts, tuple(gaps), ceiling)
        return Choice(cheapest(decisions).parts, tuple(gaps), ceilings[-1])

    def _decisions(self, any_arrival: bool) -> tuple[list[list[Option[Item]]], list[Gap]]:
        decisions, gaps = [], []
        arrivals: list[dict[Stop, list[Option[Item]]]] = [
            {stop: [Option(0, 0.0)]} for stop in self.plan.stops
        ]
        for passage, ways in self._ways.items():
            index = passage.legs[0].number - 1
            if index == len(arrivals) and ways:
                decisions.append(ways)
            elif ways and (by_arrival := self._by_arrival(index, ways, any_arrival)):
                arrivals[index] = by_arrival
            else:
                gaps.append(passage_gap(passage, self.market))
        self.market.fetch(stay_query(self.plan, stop) for by_arrival in arrivals for stop in by_arrival)
        for index, by_arrival in enumerate(arrivals):
            options, gap = self._with_stays(index, by_arrival)
            decisions.append(options)
            gaps += [gap] if gap else []
        return decisions, gaps

    def _by_arrival(
        self, index: int, ways: list[Option[Item]], any_arrival: bool
    ) -> dict[Stop, list[Option[Item]]]:
        """The ways there, by the stop as each would make it."""
        stop, brief = self.plan.stops[index], self.plan.brief
        musts = [
            day for wanted in brief.destinations if wanted.place == stop.place for day in wanted.present_on
        ]
        by_night: dict[date, list[Option[Item]]] = defaultdict(list)
        for way in ways:
            night = first_night(way.parts[0]) or stop.arrive
            if night == stop.arrive or (night < stop.depart and all(night <= day for day in musts)):
                by_night[night].append(way)
        nights = sorted(by_night, key=lambda night: (abs(night - stop.arrive), night))
        # A stated length counts at the destination, so arriving late is a concession and not a choice.
        others = [night for night in nights[1:] if any_arrival and (brief.end or night < stop.arrive)]
        return {replace(stop, arrive=night): by_night[night] for night in [*nights[:1], *others]}

    def _with_stays(
        self, index: int, by_arrival: dict[Stop, list[Option[Item]]]
    ) -> tuple[list[Option[Item]], Gap | None]:
        complete, bedless, gap = [], [], None
        for stop, ways in by_arrival.items():
            query = stay_query(self.plan, stop)
            beds = self.market.options(self.market.beds(query)) if query else [Option(0, 0.0)]
            stops = (*self.plan.stops[:index], stop, *self.plan.stops[index + 1 :])
            living = [Option[Item](self._living(stops) - self._living(self.plan.stops), 0.0)]
            complete += together(together(ways, beds), living)
            if query and not beds and not gap:
                bedless, gap = ways, stay_gap(query, self.market)
        return (complete, None) if complete else (bedless, gap)

    def _living(self, stops: tuple[Stop, ...]) -> int:
        return self.market.option(list(allowances(replace(self.plan, stops=stops))), 0).cost

    def _committed(self) -> int:
        """What is spent whatever is chosen."""
        kept = [
            item
            for item in settle(self.plan).items
            if not item.allowance and (not item.is_activity or item.chosen or is_travellers_own(item))
        ]
        ids = {item.id for item in kept}
        kept += [activity(sight, self.plan.brief.party) for sight in self._must_sees() if sight.id not in ids]
        return self.market.option(kept, 0).cost + self._living(self.plan.stops)

    def _must_sees(self) -> list[Experience]:
        names = self.plan.brief.requirements.must_see
        return [sight for sight in self.market.experiences if any(is_named(sight, name) for name in names)]

    def _money_for_sights(self) -> list[Option[Item]]:
        """Sums to hold back, each buying one more ticket. The scheduler decides which they really buy."""
        plan, sights = self.plan, self.market.experiences
        settled = {*plan.declined, *(sight.id for sight in self._must_sees())}
        settled |= {item.id for item in plan.items if item.chosen or item.is_fixed}
        worth = worths(sights, plan, ())
        tickets = [
            self.market.option([activity(sight, plan.brief.party)], worth[sight.id])
            for sight in sorted(sights, key=lambda sight: -sight.prominence)[: SIGHTS_A_DAY * len(plan.days)]
            if sight.id not in settled
        ]
        sums = [Option[Item](0, 0.0)]
        for ticket in sorted((t for t in tickets if t.cost), key=lambda ticket: -ticket.value / ticket.cost):
            sums.append(sums[-1] + replace(ticket, parts=()))
        return sums
