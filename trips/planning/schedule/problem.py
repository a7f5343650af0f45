"""The abstract problem: collect the most from numbered nodes, over days, within time windows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Judge = Callable[[int, tuple[int, ...]], float | None]
SHUT = -(10**9)  # the latest start of a node that can't be visited on a day


@dataclass(frozen=True, kw_only=True)
class Day:
    start: int  # the nodes at which it begins and ends
    end: int
    opens: int
    closes: int
    earliest: Sequence[int]  # for each node, when its visit may start
    latest: Sequence[int]


@dataclass(frozen=True, kw_only=True)
class Problem:
    days: Sequence[Day]
    travel: Sequence[Sequence[int]]  # the same both ways
    durations: Sequence[int]
    scores: Sequence[float]
    optional: Sequence[int]  # the nodes that the search may add, move and drop
    costs: Sequence[int]
    budget: float = math.inf
    stake: float = 0  # what one decision is typically worth; the mean score if left out
    # What a day's nodes are worth in that order, or None if they can't be done for a reason that the
    # windows don't capture. With no judge they are worth the sum of their scores.
    judge: Judge | None = None

    def value(self, day: int, nodes: Sequence[int]) -> float | None:
        return self.judge(day, tuple(nodes)) if self.judge else sum(map(self.scores.__getitem__, nodes))


class Route:
    """One day's nodes, with the times that make testing an insertion take constant time.

    Gap `k` lies between `path[k]` and `path[k + 1]`. One can set out into it at `ready[k]`, and must be
    across by `due[k]`.
    """

    __slots__ = ("day", "due", "length", "path", "problem", "ready", "value")

    def __init__(self, problem: Problem, day: Day) -> None:
        self.problem, self.day = problem, day
        self.path, self.ready, self.due = [day.start, day.end], [day.opens], [day.closes]
        self.length = problem.travel[day.start][day.end]
        self.value = 0.0

    @property
    def nodes(self) -> tuple[int, ...]:
        return tuple(self.path[1:-1])

    def is_on_time(self) -> bool:
        path, travel, latest = self.path, self.problem.travel, self.day.latest
        arrivals = [ready + travel[path[gap]][path[gap + 1]] for gap, ready in enumerate(self.ready)]
        limits = [*(latest[node] for node in path[1:-1]), self.day.closes]
        return all(arrival <= limit for arrival, limit in zip(arrivals, limits, strict=True))

    def spliced(self, gap: int, count: int, nodes: Sequence[int], value: float) -> "Route":
        """A copy with these nodes in place of the `count` that follow the gap."""
        route, travel, after = Route.__new__(Route), self.problem.travel, gap + count + 1
        route.problem, route.day, route.value = self.problem, self.day, value
        path = route.path = self.path[:]
        ready = route.ready = self.ready[:]
        due = route.due = self.due[:]
        length = self.length
        for index in range(gap, after):
            length -= travel[path[index]][path[index + 1]]
        path[gap + 1 : after] = nodes
        for index in range(gap, gap + len(nodes) + 1):
            length += travel[path[index]][path[index + 1]]
        route.length = length
        ready[gap + 1 : after] = due[gap : after - 1] = [SHUT] * len(nodes)
        route._retime(gap + 1, gap + len(nodes) - 1)
        return route

    def _retime(self, forward_from: int, back_from: int) -> None:
        """Spread a change both ways, as far as it makes a difference."""
        path, ready, due = self.path, self.ready, self.due
        travel, durations = self.problem.travel, self.problem.durations
        earliest, latest = self.day.earliest, self.day.latest
        clock, last = ready[forward_from - 1], path[forward_from - 1]
        for gap in range(forward_from, len(ready)):
            node = path[gap]
            clock += travel[last][node]
            if clock < earliest[node]:
                clock = earliest[node]
            clock += durations[node]
            if clock == ready[gap]:
                break
            ready[gap], last = clock, node
        clock, last = due[back_from + 1], path[back_from + 2]
        for gap in range(back_from, -1, -1):
            node = path[gap + 1]
            clock -= travel[last][node] + durations[node]
            if clock > latest[node]:
                clock = latest[node]
            if clock == due[gap]:
                break
            due[gap], last = clock, node
