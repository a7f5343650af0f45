"""The abstract problem: collect the most from numbered nodes, over days, within time windows."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import or_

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
    # What a day's nodes are worth in that order, or None if they can't be done for a reason that the
    # windows don't capture. With no judge they are worth the sum of their scores.
    judge: Judge | None = None


class Route:
    """One day's nodes, with the times that make testing an insertion take constant time.

    Gap `k` lies between `path[k]` and `path[k + 1]`. One can set out into it at `ready[k]`, and must be
    across by `due[k]`.
    """

    __slots__ = ("day", "due", "durations", "length", "path", "ready", "travel", "value")

    def __init__(self, problem: Problem, day: Day, nodes: Sequence[int], value: float) -> None:
        self.day, self.travel, self.durations, self.value = day, problem.travel, problem.durations, value
        self.path = [day.start, *nodes, day.end]
        self.ready = [day.opens] + [SHUT] * len(nodes)
        self.due = [SHUT] * len(nodes) + [day.closes]
        self.length = sum(self.travel[a][b] for a, b in zip(self.path, self.path[1:], strict=False))
        self._retime(1, len(nodes) - 1)

    @property
    def nodes(self) -> tuple[int, ...]:
        return tuple(self.path[1:-1])

    def insert(self, gap: int, node: int) -> None:
        before, after = self.path[gap], self.path[gap + 1]
        self.length += self.travel[node][before] + self.travel[node][after] - self.travel[before][after]
        self.path.insert(gap + 1, node)
        self.ready.insert(gap + 1, SHUT)
        self.due.insert(gap, SHUT)
        self._retime(gap + 1, gap)

    def _retime(self, forward_from: int, back_from: int) -> None:
        """Spread a change both ways, as far as it makes a difference."""
        path, ready, due, travel, durations = self.path, self.ready, self.due, self.travel, self.durations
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


class Sieve:
    """Rules out, for a whole route at once, most of the nodes that can't fit into it.

    Sets of nodes are the bits of an integer, so a gap costs a few look-ups however many nodes there are.
    """

    def __init__(self, problem: Problem) -> None:
        nodes, durations = problem.optional, problem.durations
        bits = [1 << node for node in nodes]
        closes = [max(day.latest[node] for day in problem.days) for node in nodes]
        ends = [min(day.earliest[node] for day in problem.days) + durations[node] for node in nodes]

        def ladder(keys: list[int]) -> tuple[list[int], list[int]]:
            """The keys in order, and for each count the nodes with that many of the lowest keys."""
            order = sorted(range(len(keys)), key=keys.__getitem__)
            return sorted(keys), list(accumulate(map(bits.__getitem__, order), or_, initial=0))

        self._short, self._open, self._done = [], [], []
        for row in problem.travel:
            ways = [row[node] for node in nodes]
            self._short.append(ladder([way + durations[node] for way, node in zip(ways, nodes, strict=True)]))
            self._open.append(ladder([way - close for way, close in zip(ways, closes, strict=True)]))
            self._done.append(ladder([way + end for way, end in zip(ways, ends, strict=True)]))

    def hopefuls(self, route: Route, among: int) -> int:
        found, path = 0, route.path
        for before, after, ready, due in zip(path, path[1:], route.ready, route.due, strict=False):
            keys, sets = self._short[before]
            if fits := among & sets[bisect_right(keys, due - ready)]:
                keys, sets = self._open[before]
                fits &= sets[bisect_right(keys, -ready)]
                keys, sets = self._done[after]
                if fits := fits & sets[bisect_right(keys, due)]:
                    keys, sets = self._short[after]
                    found |= fits & sets[bisect_right(keys, due - ready)]
        return found


def as_bits(nodes: Iterable[int]) -> int:
    return sum(1 << node for node in nodes)


def members(bits: int) -> Iterator[int]:
    while bits:
        node = bits.bit_length() - 1
        bits ^= 1 << node
        yield node
