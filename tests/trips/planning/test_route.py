import random
from itertools import pairwise, permutations

import pytest

from benchmarks import routes
from trips.planning.route import HOME, Link, Wish, find_route


def anywhere(start, end):
    return Link(1)


@pytest.mark.parametrize("seed", range(20))
def test_the_order_is_the_cheapest_of_all(seed):
    dice = random.Random(seed)
    costs = {pair: dice.randint(1, 99) for pair in permutations(range(HOME, 5), 2)}

    def length(order):
        return sum(costs[pair] for pair in pairwise([HOME, *order, HOME]))

    halts = find_route([Wish(2)] * 5, lambda start, end: Link(costs[start, end]))

    assert length([halt.wish for halt in halts]) == min(map(length, permutations(range(5))))


def test_nights_give_way_to_a_day_that_is_fixed():
    wishes = [Wish(3, slack=2), Wish(3, slack=2, present_on=(2,))]

    first, second = find_route(wishes, anywhere, last_day=6, keep_order=True)

    assert first.depart == second.arrive <= 2
    assert second.depart == 6


def test_two_places_on_one_day_that_is_not_between_them_is_impossible():
    wishes = [Wish(3, present_on=(1,)), Wish(3, present_on=(1,))]

    assert find_route(wishes, anywhere) is None


def test_every_natural_plan_puzzle_is_solved(shared_data):
    lines = (shared_data / "routes" / "natural_plan.jsonl").read_text().splitlines()
    puzzles = [routes.read(line) for line in lines]

    assert all(puzzle.flights for puzzle in puzzles)
    assert sum(len(puzzle.events) for puzzle in puzzles) > len(puzzles)
    assert all(routes.is_valid(puzzle, routes.solve(puzzle)) for puzzle in puzzles)
