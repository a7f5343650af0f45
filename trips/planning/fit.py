"""One option from each of several decisions, for the most value within a ceiling."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic, TypeVar

T = TypeVar("T")

# Past this many undominated part-combinations, only a spread of them is kept. The cheapest always is, so
# thinning can cost a little value but never a fit.
MAX_FRONTIER = 600


@dataclass(frozen=True)
class Option(Generic[T]):
    cost: int  # minor units
    value: float
    parts: tuple[T, ...] = ()

    def __add__(self, other: "Option[T]") -> "Option[T]":
        return Option(self.cost + other.cost, self.value + other.value, self.parts + other.parts)


def best_fit(decisions: Sequence[Sequence[Option[T]]], ceiling: int | None) -> Option[T] | None:
    """The best combination, or None where even the cheapest costs more than the ceiling."""
    if ceiling is None:
        return sum((frontier(options)[-1] for options in decisions), Option(0, 0.0))
    least_from = list(accumulate((frontier(options)[0].cost for options in reversed(decisions)), initial=0))[
        ::-1
    ]
    combined: list[Option[T]] = [Option(0, 0.0)] if least_from[0] <= ceiling else []
    for options, still_to_pay in zip(decisions, least_from[1:], strict=True):
        combined = _thinned(
            [both for both in together(combined, options) if both.cost + still_to_pay <= ceiling]
        )
    return combined[-1] if combined else None


def cheapest(decisions: Sequence[Sequence[Option[T]]]) -> Option[T]:
    return sum((frontier(options)[0] for options in decisions), Option(0, 0.0))


def together(first: Iterable[Option[T]], second: Iterable[Option[T]]) -> list[Option[T]]:
    """The ways worth having of taking one from each."""
    seconds = frontier(second)
    return frontier(one + other for one in frontier(first) for other in seconds)


def frontier(options: Iterable[Option[T]]) -> list[Option[T]]:
    """Those that nothing as cheap betters, from the cheapest to the best."""
    kept: list[Option[T]] = []
    for option in sorted(options, key=lambda option: (option.cost, -option.value)):
        if not kept or option.value > kept[-1].value:
            kept.append(option)
    return kept


def _thinned(options: list[Option[T]]) -> list[Option[T]]:
    if len(options) <= MAX_FRONTIER:
        return options
    return [*options[: -1 : len(options) // MAX_FRONTIER + 1], options[-1]]
