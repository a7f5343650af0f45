"""Ruin and recreate: cut short runs out of a few days, refill greedily, accept by simulated annealing."""

import math
import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from trips.planning.schedule.problem import Judge, Problem, Route
from trips.planning.schedule.sieve import Sieve, as_bits, members

# One set of parameters serves every problem, so each is a count, a chance or a ratio.
_HOT, _COLD = 1.0, 0.15  # the temperature, in `Problem.stake`s
_HOMING = 0.8  # from this far through, the search carries on from the best that it has seen
_CUTS = 2.5  # at most, in one step
_SHORT_CUT = 4
_LONG_CUT_CHANCE = 0.07
_CROSSING_CHANCE = 0.12
_NOISE = 4.0  # in the order of insertion
_HASTE = 0.4  # the lower, the more that order favours nodes that take up little time
_WAITING = 0.3  # against the same time spent on a detour
_THRIFT = 0.3  # how much shorter travel counts for while searching, since it makes room for more
_PATIENCE = 4  # newcomers that may fail to fit before the rest are passed over
_SPARE_DAYS = 6  # unruined days that a freed node may move to
_JUDGED_SPARE_DAYS = 2  # of those, the nearest few, since judging is slow

_Gap = tuple[float, int, int]  # time lost, day, gap


def steps(count: int) -> Iterator[float]:
    """Progress by iterations, so that the same problem always has the same answer."""
    return (step / count for step in range(count))


def search(
    problem: Problem, start: Sequence[Sequence[int]], progress: Iterable[float], *, seed: int = 0
) -> list[tuple[int, ...]]:
    """Each day's nodes, improved from `start` by one step for each value, from 0 to 1, of `progress`."""
    if not problem.optional or not problem.days:
        return [tuple(nodes) for nodes in start]
    return [route.nodes for route in _Search(problem, seed).run(start, progress).routes]


@dataclass(slots=True)
class _State:
    routes: list[Route]
    unplanned: int  # as bits
    money: float

    def totals(self) -> tuple[float, int]:
        value, length = 0.0, 0
        for route in self.routes:
            value += route.value
            length += route.length
        return value, length


class _Search:
    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem = problem
        self.random = random.Random(seed)
        self.chance = self.random.random
        self.sieve = Sieve(problem)
        self.optional = frozenset(problem.optional)
        self.days = range(len(problem.days))
        # A judge weighs travel and waiting for itself.
        self.thrift, self.waiting = (0.0, 0.0) if problem.judge else (_THRIFT, _WAITING)

    def run(self, start: Sequence[Sequence[int]], progress: Iterable[float]) -> _State:
        problem = self.problem
        best = current = self._first_state(start)
        best_value, standing = best.totals()[0], -math.inf
        stake = problem.stake or sum(problem.scores[node] for node in self.optional) / len(self.optional)
        hours = sum(day.closes - day.opens for day in problem.days)
        per_visit = max(1, hours / sum(len(route.ready) for route in best.routes))
        thrift, homed = self.thrift * stake / per_visit, False
        for done in progress:
            if done > _HOMING and not homed:
                current, standing, homed = best, best_value - thrift * best.totals()[1], True
            trial = _State(current.routes[:], current.unplanned, current.money)
            ruined = self._ruin(trial)
            self._recreate(trial, ruined, trial.unplanned & ~current.unplanned, per_visit)
            value, length = trial.totals()
            if value > best_value:
                best, best_value = trial, value
            heat = stake * _HOT * (_COLD / _HOT) ** done
            if value - thrift * length >= standing + heat * math.log(1 - self.chance()):
                current, standing = trial, value - thrift * length
        self._saturate(best)
        return best

    def _first_state(self, start: Sequence[Sequence[int]]) -> _State:
        problem = self.problem
        planned = [node for nodes in start for node in nodes]
        routes = [
            Route(problem, problem.days[day]).spliced(0, 0, nodes, problem.value(day, nodes) or 0)
            for day, nodes in enumerate(start)
        ]
        money = problem.budget - sum(problem.costs[node] for node in planned)
        state = _State(routes, as_bits(self.optional.difference(planned)), money)
        self._saturate(state)
        return state

    def _ruin(self, state: _State) -> list[int]:
        """Returns the days that it touched."""
        ruined = []
        if len(self.days) > 1 and self.chance() < _CROSSING_CHANCE:
            ruined = self.random.sample(self.days, 2)
            self._cross(state, *ruined)
        for _ in range(1 + int(self.chance() * _CUTS)):
            day = int(self.chance() * len(self.days))
            self._cut(state, day)
            if day not in ruined:
                ruined.append(day)
        return ruined

    def _cut(self, state: _State, day: int) -> None:
        route, chance = state.routes[day], self.chance
        nodes = route.path[1:-1]
        longest = len(nodes) if chance() < _LONG_CUT_CHANCE else min(_SHORT_CUT, len(nodes))
        size = 1 + int(chance() * longest)
        first = max(0, int(chance() * len(nodes)) - int(chance() * size))
        run = nodes[first : first + size]
        kept = nodes[first : first + size] = [node for node in run if node not in self.optional]
        if len(kept) < len(run) and (value := self.problem.value(day, nodes)) is not None:
            state.routes[day] = route.spliced(first, len(run), kept, value)
            for node in run:
                if node in self.optional:
                    state.unplanned |= 1 << node
                    state.money += self.problem.costs[node]

    def _cross(self, state: _State, one: int, other: int) -> None:
        """Swap the ends of two days, which single insertions would take many bad steps to do."""
        travel, a, b = self.problem.travel, state.routes[one], state.routes[other]
        crossings = [
            (i, j)
            for i, (ready, due) in enumerate(zip(a.ready, a.due, strict=True))
            for j in range(bisect_left(b.due, ready), bisect_right(b.ready, due))
            if ready + travel[a.path[i]][b.path[j + 1]] <= b.due[j]
            and b.ready[j] + travel[b.path[j]][a.path[i + 1]] <= due
        ]
        if not crossings:
            return
        i, j = self.random.choice(crossings)
        tail_a, tail_b = a.path[i + 1 : -1], b.path[j + 1 : -1]
        if not self.optional.issuperset(tail_a + tail_b):
            return
        value_a = self.problem.value(one, a.path[1 : i + 1] + tail_b)
        value_b = self.problem.value(other, b.path[1 : j + 1] + tail_a)
        if value_a is not None and value_b is not None:
            a, b = a.spliced(i, len(tail_a), tail_b, value_a), b.spliced(j, len(tail_b), tail_a, value_b)
            if a.is_on_time() and b.is_on_time():
                state.routes[one], state.routes[other] = a, b

    def _recreate(self, state: _State, ruined: list[int], freed: int, per_visit: float) -> None:
        needs: dict[int, int] = {}
        for day in ruined:
            self.sieve.note_openings(state.routes[day], state.unplanned, needs)
        spare = [day for day in self.days if day not in ruined]
        if len(spare) > _SPARE_DAYS:
            spare = self.random.sample(spare, _SPARE_DAYS)
        scores, chance, misses = self.problem.scores, self.chance, 0
        overhead = 1 + per_visit * _HASTE * chance()
        order = [
            (scores[node] * (1 + _NOISE * chance()) / (need + overhead), node) for node, need in needs.items()
        ]
        for _, node in sorted(order, reverse=True):
            if freed >> node & 1:
                self._place(state, node, ruined, spare)
            elif misses < _PATIENCE and self.problem.costs[node] <= state.money:
                misses += not self._place(state, node, ruined, ())

    def _saturate(self, state: _State) -> None:
        """Add nodes, the best first, until none is worth adding anywhere."""
        before = None
        while state.unplanned != before:
            before = state.unplanned
            for node in sorted(members(before), key=self.problem.scores.__getitem__, reverse=True):
                self._place(state, node, self.days, (), every_gap=True)

    def _place(
        self, state: _State, node: int, days: Sequence[int], spare: Sequence[int], *, every_gap: bool = False
    ) -> bool:
        problem = self.problem
        if problem.costs[node] > state.money or not (gaps := self._gaps(state, node, (*days, *spare))):
            return False
        if problem.judge:
            gain, day, gap = self._judged(problem.judge, state, node, gaps, spare, every_gap)
        else:
            gain, (_, day, gap) = problem.scores[node], min(gaps)
        if gain <= 0:
            return False
        route = state.routes[day]
        state.routes[day] = route.spliced(gap, 0, (node,), route.value + gain)
        state.unplanned ^= 1 << node
        state.money -= problem.costs[node]
        return True

    def _gaps(self, state: _State, node: int, days: Iterable[int]) -> list[_Gap]:
        """Wherever its window lets the node go. This is the inner loop, hence no calls."""
        travel, duration = self.problem.travel, self.problem.durations[node]
        ways, waiting, gaps = travel[node], self.waiting, []
        for day in days:
            route = state.routes[day]
            path, ready, due = route.path, route.ready, route.due
            earliest, latest = route.day.earliest[node], route.day.latest[node]
            for gap in range(bisect_left(due, earliest + duration), bisect_right(ready, latest)):
                before, after = path[gap], path[gap + 1]
                arrival = ready[gap] + ways[before]
                wait = earliest - arrival if arrival < earliest else 0
                if arrival <= latest and arrival + wait + duration + ways[after] <= due[gap]:
                    detour = ways[before] + ways[after] - travel[before][after]
                    gaps.append((detour + wait * waiting, day, gap))
        return gaps

    def _judged(
        self, judge: Judge, state: _State, node: int, gaps: list[_Gap], spare: Sequence[int], every_gap: bool
    ) -> tuple[float, int, int]:
        """The best gain, with its day and gap. Short of `every_gap`, a day's nearest workable gap will do."""
        best, settled, tries = (0.0, 0, 0), [], _JUDGED_SPARE_DAYS
        for _, day, gap in sorted(gaps):
            if day in settled or (day in spare and (tries := tries - 1) < 0):
                continue
            route = state.routes[day]
            value = judge(day, (*route.path[1 : gap + 1], node, *route.path[gap + 1 : -1]))
            if value is not None and value > route.value:
                best = max(best, (value - route.value, day, gap))
                if not every_gap:
                    settled.append(day)
        return best
