"""Finding, without trying each one, the nodes that might fit into a route."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import or_

from trips.planning.schedule.problem import Problem, Route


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

    def note_openings(self, route: Route, among: int, needs: dict[int, int]) -> None:
        """Note in `needs`, for each of these nodes that may fit, the least time that it would take up."""
        path, travel, durations = route.path, route.problem.travel, route.problem.durations
        short = self._short
        for before, after, ready, due in zip(path, path[1:], route.ready, route.due, strict=False):
            room = due - ready
            keys, sets = short[before]
            if not (fits := among & sets[bisect_right(keys, room)]):
                continue
            keys, sets = self._open[before]
            if not (fits := fits & sets[bisect_right(keys, -ready)]):
                continue
            keys, sets = self._done[after]
            if not (fits := fits & sets[bisect_right(keys, due)]):
                continue
            keys, sets = short[after]
            fits &= sets[bisect_right(keys, room)]
            there, onward = travel[before], travel[after]
            direct = there[after]
            while fits:
                node = fits.bit_length() - 1
                fits ^= 1 << node
                need = there[node] + durations[node] + onward[node]
                if need <= room and need - direct < needs.get(node, room + 1):
                    needs[node] = need - direct


def as_bits(nodes: Iterable[int]) -> int:
    return sum(1 << node for node in nodes)


def members(bits: int) -> Iterator[int]:
    while bits:
        node = bits.bit_length() - 1
        bits ^= 1 << node
        yield node
