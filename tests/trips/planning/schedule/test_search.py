import math
import random
from itertools import permutations, product

import pytest

from trips.planning.schedule.problem import Day, Problem
from trips.planning.schedule.search import search, steps

NODES = range(1, 7)


def small_problem(seed):
    """Two days with different windows, and a budget."""
    chance = random.Random(seed)
    spots = [(chance.uniform(0, 30), chance.uniform(0, 30)) for _ in range(7)]
    days = []
    for _ in range(2):
        earliest = [chance.randrange(70) for _ in spots]
        latest = [start + chance.randrange(40) for start in earliest]
        days.append(Day(start=0, end=0, opens=0, closes=110, earliest=earliest, latest=latest))
    return Problem(
        days=days,
        travel=[[math.ceil(math.dist(a, b)) for b in spots] for a in spots],
        durations=[chance.randint(5, 25) for _ in spots],
        scores=[chance.randint(1, 20) for _ in spots],
        optional=NODES,
        costs=[chance.randrange(10) for _ in spots],
        budget=20,
    )


def can_be_done(problem, day, route):
    clock, here = day.opens, day.start
    for node in route:
        clock = max(clock + problem.travel[here][node], day.earliest[node])
        if clock > day.latest[node]:
            return False
        clock, here = clock + problem.durations[node], node
    return clock + problem.travel[here][day.end] <= day.closes


def score(problem, routes):
    nodes = [node for route in routes for node in route]
    affordable = sum(problem.costs[node] for node in nodes) <= problem.budget
    return sum(problem.scores[node] for node in nodes) if affordable and len(set(nodes)) == len(nodes) else -1


@pytest.mark.parametrize("seed", range(15))
def test_the_search_agrees_with_brute_force(seed):
    problem = small_problem(seed)
    orders = [order for size in range(7) for order in permutations(NODES, size)]
    possible = [[order for order in orders if can_be_done(problem, day, order)] for day in problem.days]
    routes = search(problem, [(), ()], steps(600))
    assert all(route in orders for route, orders in zip(routes, possible, strict=True))
    assert score(problem, routes) == max(score(problem, pair) for pair in product(*possible))
