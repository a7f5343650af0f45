"""The scheduler's search on the team orienteering problem with time windows, against best known scores.

FOLDER holds instances in the Solomon and Cordeau layout, and `best_known.csv` with the columns
`instance`, `days` and `best_known`. Time is this process's CPU time, set-up of the search included.
"""

import argparse
import csv
import importlib.util
import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from trips.planning.schedule.problem import Day, Problem
from trips.planning.schedule.search import search

SCALE = 100  # times are whole hundredths
PYVRP_PRIZE = 1000  # for one point of score, where a unit of distance costs 10
Routes = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Site:
    x: float
    y: float
    duration: int
    score: int
    opens: int
    closes: int  # the latest start


@dataclass(frozen=True)
class Instance:
    name: str
    sites: list[Site]  # the first is the hotel

    @cached_property
    def travel(self) -> list[list[int]]:
        """Rounded down as in the literature: to two decimals for Cordeau's instances, one for Solomon's."""
        steps = 100 if self.name.startswith("pr") else 10
        return [
            [int(math.dist((a.x, a.y), (b.x, b.y)) * steps + 1e-9) * (SCALE // steps) for b in self.sites]
            for a in self.sites
        ]


def read(path: Path) -> Instance:
    rows = [[float(field) for field in line.split()] for line in path.read_text().splitlines()[2:]]
    sites = [
        Site(
            row[1],
            row[2],
            round(row[3] * SCALE),
            round(row[4]),
            round(row[-2] * SCALE),
            round(row[-1] * SCALE),
        )
        for row in rows
        if row
    ]
    return Instance(path.stem, sites)


def validated_score(instance: Instance, days: int, routes: Routes) -> int:
    """Walks each route from the instance alone, using nothing of the search."""
    visited = [node for route in routes for node in route]
    if len(routes) > days or len(set(visited)) < len(visited) or any(node < 1 for node in visited):
        raise ValueError(f"{instance.name}: too many routes, or a site is visited twice.")
    for route in routes:
        clock, here = instance.sites[0].opens, 0
        for node in (*route, 0):
            site = instance.sites[node]
            clock = max(clock + instance.travel[here][node], site.opens)
            if clock > site.closes:
                raise ValueError(f"{instance.name}: site {node} is reached too late.")
            clock, here = clock + site.duration, node
    return sum(instance.sites[node].score for node in visited)


def cpu_progress(seconds: float, began: float) -> Iterator[float]:
    while (done := (time.process_time() - began) / seconds) < 1:
        yield done


def voyager(instance: Instance, days: int, seconds: float, seed: int) -> Routes:
    sites, travel, began = instance.sites, instance.travel, time.process_time()
    day = Day(
        start=0,
        end=0,
        opens=sites[0].opens,
        closes=sites[0].closes,
        earliest=[site.opens for site in sites],
        latest=[site.closes for site in sites],
    )
    problem = Problem(
        days=[day] * days,
        travel=travel,
        durations=[site.duration for site in sites],
        scores=[site.score for site in sites],
        optional=range(1, len(sites)),
        costs=[0] * len(sites),
    )
    return search(problem, [()] * days, cpu_progress(seconds, began), seed=seed)


def pyvrp(instance: Instance, days: int, seconds: float, seed: int) -> Routes:
    """With its default parameters. Building its model isn't timed."""
    library = importlib.import_module("pyvrp")
    model, hotel = library.Model(), instance.sites[0]
    spots = [model.add_location(site.x, site.y) for site in instance.sites]
    model.add_depot(spots[0], tw_early=hotel.opens, tw_late=hotel.closes)
    model.add_vehicle_type(days, tw_early=hotel.opens, tw_late=hotel.closes)
    for spot, site in zip(spots[1:], instance.sites[1:], strict=True):
        model.add_client(
            spot,
            service_duration=site.duration,
            tw_early=site.opens,
            tw_late=site.closes,
            prize=site.score * PYVRP_PRIZE,
            required=False,
        )
    for a, row in zip(spots, instance.travel, strict=True):
        for b, way in zip(spots, row, strict=True):
            model.add_edge(a, b, distance=way // 10, duration=way)
    data, began = model.data(), time.process_time()
    best = library.solve(
        data, lambda _: time.process_time() - began >= seconds, seed, collect_stats=False
    ).best
    if not best.is_feasible():
        return []
    return [[step.idx + 1 for step in route if step.is_client()] for route in best.routes()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=1, help="for each case and solver")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run only every Nth case")
    parser.add_argument("--no-pyvrp", action="store_true", help="skip the comparison")
    options = parser.parse_args()
    if not (table := options.folder / "best_known.csv").is_file():
        parser.error(f"{options.folder} has no best_known.csv.")
    if options.seconds <= 0 or options.every < 1:
        parser.error("--seconds and --every must be positive.")

    solvers: dict[str, Callable[[Instance, int, float, int], Routes]] = {"Voyager": voyager}
    if not options.no_pyvrp and importlib.util.find_spec("pyvrp"):
        solvers["PyVRP"] = pyvrp
    elif not options.no_pyvrp:
        print("PyVRP isn't installed: it is in the dependency group `benchmarks`.", file=sys.stderr)

    gaps: dict[str, list[float]] = {name: [] for name in solvers}
    for case in list(csv.DictReader(table.read_text().splitlines()))[:: options.every]:
        instance = read(options.folder / f"{case['instance']}.txt")
        days, best = int(case["days"]), float(case["best_known"])
        line = f"{instance.name:6} {days} days  best known {best:5.0f}"
        for name, solve in solvers.items():
            score = validated_score(instance, days, solve(instance, days, options.seconds, options.seed))
            gaps[name].append((best - score) / best)
            line += f"  {name} {score:5} {gaps[name][-1]:6.2%}"
        print(line, flush=True)
    if "PyVRP" in gaps:
        print(f"PyVRP, on average: {statistics.mean(gaps['PyVRP']):.2%}")
    print(f"Voyager, {len(gaps['Voyager'])} cases at {options.seconds:g} s each:")
    print(f"mean gap {statistics.mean(gaps['Voyager']):.2%}")


if __name__ == "__main__":
    main()
