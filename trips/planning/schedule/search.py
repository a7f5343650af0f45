"""Ruin and recreate, with simulated annealing."""

import math
import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from trips.planning.schedule.problem import Problem, Route, Sieve, as_bits, members

_HOT, _COLD = 0.5, 0.05  # in typical scores
_LONGEST_CUT = 5
_SPARE_DAYS = 5
_PATIENCE = 10


def steps(count: int) -> Iterator[float]:
    """Progress by iterations, so that the same problem always has the same answer."""
    return (step / count for step in range(count))


def search(
    problem: Problem, start: Sequence[Sequence[int]], progress: Iterable[float], *, seed: int = 0
) -> list[tuple[int, ...]]:
    """Each day's nodes, improved from `start` by one step for each value, from 0 to 1, of `progress`."""
    if not problem.optional or not problem.days:
        return [tuple(nodes) for nodes in start]
    return _Search(problem, seed).run(start, progress)


@dataclass(slots=True)
class _State:
    routes: list[Route]
    unplanned: int  # as bits
    money: float

    @property
    def value(self) -> float:
        return sum([route.value for route in self.routes])


class _Search:
    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem = problem
        self.random = random.Random(seed)
        self.sieve = Sieve(problem)
        self.optional = frozenset(problem.optional)
        self.days = range(len(problem.days))
        self.typical = sorted(problem.scores[node] for node in problem.optional)[len(problem.optional) // 2]

    def run(self, start: Sequence[Sequence[int]], progress: Iterable[float]) -> list[tuple[int, ...]]:
        problem = self.problem
        planned = [node for nodes in start for node in nodes]
        current = _State(
            [
                Route(problem, problem.days[day], start[day], self._value(day, start[day]) or 0)
                for day in self.days
            ],
            as_bits(self.optional.difference(planned)),
            problem.budget - sum(problem.costs[node] for node in planned),
        )
        self._saturate(current)
        best = current
        for done in progress:
            trial = _State(current.routes[:], current.unplanned, current.money)
            ruined = self._ruin(trial)
            self._recreate(trial, ruined, trial.unplanned & ~current.unplanned)
            heat = self.typical * _HOT * (_COLD / _HOT) ** done
            if trial.value >= current.value + heat * math.log(1 - self.random.random()):
                current = trial
                if current.value > best.value:
                    best = current
        self._saturate(best)
        return [route.nodes for route in best.routes]

    def _value(self, day: int, nodes: Sequence[int]) -> float | None:
        if self.problem.judge:
            return self.problem.judge(day, tuple(nodes))
        return sum(map(self.problem.scores.__getitem__, nodes))

    def _ruin(self, state: _State) -> list[int]:
        problem, chance = self.problem, self.random.random
        days = self.random.sample(self.days, min(len(self.days), 1 + int(chance() * 2.5)))
        for day in days:
            nodes = state.routes[day].path[1:-1]
            size = 1 + int(chance() * _LONGEST_CUT)
            first = int(chance() * (len(nodes) + size - 1)) - size + 1
            cut = [node for node in nodes[max(0, first) : first + size] if node in self.optional]
            rest = [node for node in nodes if node not in cut]
            if (value := self._value(day, rest)) is not None:
                state.routes[day] = Route(problem, problem.days[day], rest, value)
                state.unplanned |= as_bits(cut)
                state.money += sum(problem.costs[node] for node in cut)
        return days

    def _recreate(self, state: _State, ruined: list[int], freed: int) -> None:
        hopefuls = freed
        for day in ruined:
            hopefuls |= self.sieve.hopefuls(state.routes[day], state.unplanned)
        scores, chance = self.problem.scores, self.random.random
        spare = [day for day in self.days if day not in ruined]
        if len(spare) > _SPARE_DAYS:
            spare = self.random.sample(spare, _SPARE_DAYS)
        misses = 0
        for node in sorted(members(hopefuls), key=lambda node: -scores[node] * (0.3 + chance())):
            if freed >> node & 1:
                self._place(state, node, ruined + spare)
            elif misses < _PATIENCE:
                misses += not self._place(state, node, ruined)

    def _saturate(self, state: _State) -> None:
        """Add nodes, the best first, until none is worth adding anywhere."""
        scores = self.problem.scores
        while any(
            [
                self._place(state, node, self.days, thorough=True)
                for node in sorted(members(state.unplanned), key=lambda node: -scores[node])
            ]
        ):
            pass

    def _place(self, state: _State, node: int, days: Iterable[int], thorough: bool = False) -> bool:
        problem = self.problem
        if problem.costs[node] > max(0, state.money):
            return False
        best = None
        for day in days:
            route = state.routes[day]
            for detour, gap in self._gaps(route, node):
                gain = problem.scores[node]
                if problem.judge:
                    value = problem.judge(day, (*route.path[1 : gap + 1], node, *route.path[gap + 1 : -1]))
                    if value is None or (gain := value - route.value) <= 0:
                        continue
                if best is None or (gain, -detour) > best[:2]:
                    best = gain, -detour, day, gap
                if not thorough:
                    break
        if best is None:
            return False
        gain, _, day, gap = best
        route = state.routes[day]
        route = state.routes[day] = Route(problem, route.day, route.path[1:-1], route.value + gain)
        route.insert(gap, node)
        state.unplanned ^= 1 << node
        state.money -= problem.costs[node]
        return True

    def _gaps(self, route: Route, node: int) -> list[tuple[int, int]]:
        """Where the node's window lets it go, as (detour, gap), the shortest detour first."""
        travel, path, ready, due = route.travel, route.path, route.ready, route.due
        ways, duration = travel[node], route.durations[node]
        earliest, latest = route.day.earliest[node], route.day.latest[node]
        gaps = []
        for gap in range(bisect_left(due, earliest + duration), bisect_right(ready, latest)):
            before, after = path[gap], path[gap + 1]
            start = ready[gap] + ways[before]
            if start <= latest and max(start, earliest) + duration + ways[after] <= due[gap]:
                gaps.append((ways[before] + ways[after] - travel[before][after], gap))
        gaps.sort()
        return gaps
