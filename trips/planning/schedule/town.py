"""The days at one place, put as a problem for the search."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from providers.geo import Position
from providers.money import Money
from providers.offers import Receipt
from trips.planning import words
from trips.planning.plan import Item, Kind, Plan
from trips.planning.schedule.clock import DAY, instant, of_clock, up
from trips.planning.schedule.day import DayModel
from trips.planning.schedule.hours import is_holiday
from trips.planning.schedule.problem import SHUT, Day, Problem
from trips.planning.schedule.search import search, steps
from trips.planning.schedule.stretches import Mealtime, Stretch
from trips.planning.schedule.timetable import Slot, timetable
from trips.planning.schedule.transit import hop_minutes
from trips.planning.schedule.windows import Window, fixed_window, windows
from trips.planning.schedule.wishes import Claim, Wish

# In the points of `Wish.worth`: being in the plan at all, and being on the same day as before.
_FOR_A_PLACE = {Claim.CANDIDATE: 0, Claim.PLANNED: 10_000, Claim.ASKED_FOR: 200_000, Claim.FIXED: 0}
_FOR_ITS_DAY = {Claim.CANDIDATE: 0, Claim.PLANNED: 1000, Claim.ASKED_FOR: 5000, Claim.FIXED: 0}
_FOR_THE_DAY_ASKED = 60_000
_STAKE = 15
_HOLIDAY_RISK = 90  # usual hours may not hold
_LOST_TO_RAIN = 0.5  # of an outdoor visit's worth: a landmark is still worth getting wet for
_SETTLING_STEPS, _FILLING_STEPS = 25, 50  # for each day, up to a limit


class Town:
    """Call `settle`, then `fill` if new picks are wanted, then read `items`."""

    def __init__(
        self, plan: Plan, stretches: Sequence[Stretch], wishes: Sequence[Wish], wet: Collection[date]
    ) -> None:
        self.plan, self.wishes, self.wet = plan, wishes, wet
        self.worths = [wish.worth(plan.brief) for wish in wishes]
        self.prices = [price_of(plan, wish.item) if wish.claim is Claim.CANDIDATE else 0 for wish in wishes]
        stays = list(dict.fromkeys(spot for stretch in stretches for spot in (stretch.start, stretch.end)))
        spots = [_position(wish, stretches[0]) for wish in wishes]
        self.roaming = frozenset(node for node, spot in enumerate(spots) if spot is None)
        self.travel = _matrix(plan, [*spots, *stays])
        self.stays = {stay: len(wishes) + index for index, stay in enumerate(stays)}
        self.days = [self._model(stretch) for stretch in stretches]
        self.homes = self._homes()
        for node, day in self.homes.items():
            self._make_at_home(node, self.days[day])
        self.routes = [self._as_it_was(day) for day in range(len(self.days))]

    @property
    def planned(self) -> list[Item]:
        return [self.wishes[node].item for route in self.routes for node in route]

    @property
    def spent(self) -> int:
        """On new picks, in minor units."""
        return sum(self.prices[node] for route in self.routes for node in route)

    @property
    def landmarks_price(self) -> int:
        return sum(price for price, wish in zip(self.prices, self.wishes, strict=True) if wish.is_landmark)

    def settle(self) -> None:
        """Find room for all that is planned or asked for, moving as little as possible."""
        nodes = [node for node, wish in enumerate(self.wishes) if Claim.CANDIDATE < wish.claim < Claim.FIXED]
        if set(nodes).difference(*self.routes):
            self._search(nodes, math.inf, _SETTLING_STEPS * min(len(self.days), 4))

    def fill(self, money: float, *, quickly: bool = False) -> None:
        """Add new picks for this much in all, around what already has its day."""
        nodes = [node for node, wish in enumerate(self.wishes) if wish.claim is Claim.CANDIDATE]
        if nodes:
            nodes += [
                node
                for route in self.routes
                for node in route
                if self.wishes[node].claim is Claim.ASKED_FOR and node not in self.homes
            ]
            self._search(nodes, money, 0 if quickly else _FILLING_STEPS * min(len(self.days), len(nodes), 16))

    def items(self, usual_meals: Mapping[str, int]) -> Iterator[Item]:
        """Everything that has found a time, and the meals around it."""
        for model, route in zip(self.days, self.routes, strict=True):
            day, zone = model.stretch.day, model.stretch.place.zone
            for slot in timetable(model, route, usual_meals):
                if isinstance(slot.what, Mealtime):
                    item, minutes = self._meal(slot.what, slot), slot.minutes
                elif (wish := self.wishes[slot.what]).claim is not Claim.FIXED:
                    item, minutes = wish.item, wish.minutes
                else:
                    continue
                yield replace(
                    item, start=instant(day, slot.start, zone), end=instant(day, slot.start + minutes, zone)
                )

    def _search(self, nodes: Sequence[int], money: float, iterations: int) -> None:
        stays = [0] * len(self.stays)
        problem = Problem(
            days=[
                Day(
                    start=model.start,
                    end=model.end,
                    opens=model.stretch.opens,
                    closes=model.stretch.closes,
                    earliest=[spans[0].earliest if spans else 2 * DAY for spans in model.windows],
                    latest=[spans[-1].latest if spans else SHUT for spans in model.windows],
                )
                for model in self.days
            ],
            travel=self.travel,
            durations=[wish.minutes for wish in self.wishes] + stays,
            scores=[
                worth + _FOR_A_PLACE[wish.claim] for worth, wish in zip(self.worths, self.wishes, strict=True)
            ],
            optional=nodes,
            costs=self.prices,
            budget=money,
            stake=_STAKE,
            judge=lambda day, route: self.days[day].value(route),
        )
        self.routes = search(problem, self.routes, steps(iterations))

    def _model(self, stretch: Stretch) -> DayModel:
        model = DayModel(
            stretch=stretch,
            brief=self.plan.brief,
            wishes=self.wishes,
            travel=self.travel,
            roaming=self.roaming,
            start=self.stays[stretch.start],
            end=self.stays[stretch.end],
            windows=[],
            scores=[
                worth + _FOR_A_PLACE[wish.claim] for worth, wish in zip(self.worths, self.wishes, strict=True)
            ],
        )
        model.windows = [self._windows(node, model) for node in range(len(self.wishes))]
        if is_holiday(stretch.place.country, stretch.day):
            for node, wish in enumerate(self.wishes):
                model.scores[node] -= _HOLIDAY_RISK * bool(wish.experience and wish.experience.indoor)
        if stretch.day in self.wet:
            for node, wish in enumerate(self.wishes):
                if wish.experience and wish.experience.indoor is False:
                    model.scores[node] -= _LOST_TO_RAIN * self.worths[node]
        return model

    def _windows(self, node: int, model: DayModel) -> tuple[Window, ...]:
        wish, ways = self.wishes[node], self.travel[node]
        if wish.claim is Claim.FIXED:
            return fixed_window(wish, model.stretch, model.brief)
        return windows(
            wish,
            model.stretch,
            model.brief,
            there=ways[model.start],
            back=ways[model.end],
            usual=model.usual.get(node),
        )

    def _homes(self) -> dict[int, int]:
        """The day that each dated node should keep. A day that has gone moves, whole, to an empty one."""
        groups = defaultdict(list)
        for node, wish in enumerate(self.wishes):
            if wish.item.first_day and wish.claim is not Claim.FIXED:
                groups[wish.item.first_day].append(node)
        index_of = {model.stretch.day: day for day, model in enumerate(self.days)}
        moves: dict[date, int] = {old: index_of[old] for old in groups if old in index_of}

        def misfit(old: date, day: int) -> tuple[int, int, int]:
            model = self.days[day]
            shut = sum(not model.windows[node] for node in groups[old])
            in_order = tuple(sorted(groups[old], key=lambda node: _clock(self.wishes[node].item) or 0))
            offset = (model.stretch.day - self.days[0].stretch.day) - (old - min(groups))
            return shut or model.value(in_order) is None, -len(in_order), abs(offset.days)

        pairs = [(old, day) for old in groups if old not in moves for day in range(len(self.days))]
        for old, day in sorted(pairs, key=lambda pair: misfit(*pair)):
            if old not in moves and day not in moves.values():
                moves[old] = day
        return {node: day for old, day in moves.items() for node in groups[old]}

    def _make_at_home(self, node: int, model: DayModel) -> None:
        wish = self.wishes[node]
        if (clock := _clock(wish.item)) is not None:
            model.usual[node] = clock
        model.scores[node] += (
            _FOR_THE_DAY_ASKED if wish.item.start == model.stretch.day else _FOR_ITS_DAY[wish.claim]
        )
        model.windows[node] = self._windows(node, model)
        model.forget()

    def _as_it_was(self, day: int) -> tuple[int, ...]:
        """The fixed nodes, and as many of the day's others as still fit in their order."""
        model = self.days[day]
        times = {
            node: model.windows[node][0].earliest
            for node, wish in enumerate(self.wishes)
            if wish.claim is Claim.FIXED and model.windows[node]
        }
        route = tuple(sorted(times, key=times.__getitem__))
        times |= model.usual
        whole = tuple(sorted(times, key=times.__getitem__))
        if model.can_extend(whole, route):
            return whole
        for node in sorted(model.usual, key=lambda node: -model.scores[node]):
            longer = tuple(sorted((*route, node), key=times.__getitem__))
            if model.can_extend(longer, route):
                route = longer
        return route

    def _meal(self, meal: Mealtime, slot: Slot) -> Item:
        needs = self.plan.brief.requirements
        near = self.wishes[slot.spot].item.title if slot.spot < len(self.wishes) else "your stay"
        note = f"Near {near}"
        if needs.cuisines:
            note += f". Look for {words.listing(needs.cuisines, 'or')} food"
        if needs.diets:
            note += f". Needs {words.listing(diet.replace('_', '-') for diet in needs.diets)} options"
        return Item(
            id=meal.id,
            kind=Kind.MEAL,
            title=meal.title,
            price=Money.of(0, self.plan.currency),  # the food allowance pays
            receipt=Receipt(source="allowance", estimated=True),
            minutes=meal.minutes,
            placeholder=True,
            note=note,
        )


def price_of(plan: Plan, item: Item) -> int:
    """In minor units of the plan's currency. What isn't known isn't in the total either."""
    price = plan.convert(item.price) if item.price else None
    return price.minor_units if price else 0


def _clock(item: Item) -> int | None:
    return of_clock(item.starts_at.time()) if item.starts_at else None


def _position(wish: Wish, stretch: Stretch) -> Position | None:
    """A visit or restaurant with no position is taken to be in the centre, so there is time to get to it."""
    is_somewhere = wish.is_visit or bool(wish.experience and not wish.experience.generic)
    if wish.item.position is None and is_somewhere and wish.claim is not Claim.FIXED:
        return stretch.place.position
    return wish.item.position


def _matrix(plan: Plan, spots: Sequence[Position | None]) -> list[list[int]]:
    travel = [[0] * len(spots) for _ in spots]
    for node, spot in enumerate(spots):
        for other in range(node):
            if spot and spots[other]:
                travel[node][other] = travel[other][node] = up(hop_minutes(plan, spot, spots[other]))
    return travel
