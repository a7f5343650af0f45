"""The route search on the NATURAL PLAN trip puzzles (Google DeepMind, CC BY 4.0).

Each answer is validated against the puzzle's own constraints, apart from the search, since a few puzzles have
more than one valid order. A flight day counts as a day in both cities.
"""

import argparse
import json
import re
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from trips.planning.route import HOME, Halt, Link, Wish, find_route

_DAY_RANGE = re.compile(r"day (\d+) (?:and|to) day (\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Puzzle:
    days: dict[str, int]
    events: list[tuple[str, int, int]]  # a city, and the first and last day on which to be there
    flights: set[tuple[str, str]]


def read(line: str) -> Puzzle:
    record = json.loads(line)
    days = dict(zip(record["cities"].split("**"), map(int, record["durations"].split("**")), strict=True))
    wishes, _, rest = record["prompt_0shot"].partition("Here are the cities that have direct flights:")
    events, city = [], ""
    for sentence in wishes.split(". "):
        city = next((name for name in days if name in sentence), city)  # or "there": the last one named
        if when := _DAY_RANGE.search(sentence):
            events.append((city, int(when[1]), int(when[2])))
    flights = set()
    for pair in rest.strip().splitlines()[0].rstrip(".").split(", "):
        one, other = re.split(" and | to ", pair.removeprefix("from "))
        flights |= {(one, other)} if pair.startswith("from ") else {(one, other), (other, one)}
    return Puzzle(days, events, flights)


def solve(puzzle: Puzzle) -> tuple[Halt, ...] | None:
    cities = sorted(puzzle.days)  # the file lists them in the order of its answer
    wishes = [
        Wish(
            puzzle.days[city] - 1,
            present_on=tuple(day - 1 for name, *days in puzzle.events if name == city for day in days),
        )
        for city in cities
    ]

    def link(start: int, end: int) -> Link | None:
        return Link(0) if HOME in (start, end) or (cities[start], cities[end]) in puzzle.flights else None

    return find_route(wishes, link)


def is_valid(puzzle: Puzzle, halts: tuple[Halt, ...]) -> bool:
    order = [sorted(puzzle.days)[halt.wish] for halt in halts]
    spans, day = {}, 1
    for city in order:
        spans[city] = (day, day + puzzle.days[city] - 1)
        day = spans[city][1]
    return (
        sorted(order) == sorted(puzzle.days)
        and all(hop in puzzle.flights for hop in pairwise(order))
        and all(spans[city][0] <= first and last <= spans[city][1] for city, first, last in puzzle.events)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    puzzles = [read(line) for line in parser.parse_args().file.read_text().splitlines()]
    solved, slowest = 0, 0.0
    for number, puzzle in enumerate(puzzles, start=1):
        started = time.process_time()
        halts = solve(puzzle)
        slowest = max(slowest, time.process_time() - started)
        if halts and is_valid(puzzle, halts):
            solved += 1
        else:
            print(f"line {number}: {'an invalid route' if halts else 'no route'}")
    print(f"slowest {slowest * 1000:.0f} ms\nsolved {solved} of {len(puzzles)}")


if __name__ == "__main__":
    main()
