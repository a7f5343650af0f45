from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from trips.planning.fit import MAX_FRONTIER, Option, best_fit, cheapest

options = st.builds(Option, st.integers(0, 60), st.integers(-40, 40).map(float))
decisions = st.lists(st.lists(options, min_size=1, max_size=5), max_size=4)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(decisions, st.none() | st.integers(-5, 200))
def test_fit_agrees_with_brute_force(decisions, ceiling):
    totals = [(sum(o.cost for o in picks), sum(o.value for o in picks)) for picks in product(*decisions)]
    fitting = [value for cost, value in totals if ceiling is None or cost <= ceiling]

    best = best_fit(decisions, ceiling)

    assert (best and best.value) == max(fitting, default=None)
    assert best is None or (best.cost, best.value) in totals
    assert best is None or ceiling is None or best.cost <= ceiling
    assert cheapest(decisions).cost == min(cost for cost, _ in totals)


def test_the_best_first_choice_is_passed_over_when_it_starves_the_second():
    flights = [Option(900, 10, ("nonstop",)), Option(600, 8, ("one stop",))]
    stays = [Option(100, 1, ("dormitory",)), Option(400, 9, ("hotel",))]

    assert best_fit([flights, stays], 1000).parts == ("one stop", "hotel")


def test_thinning_a_huge_frontier_still_finds_a_fit_close_to_the_best():
    decisions = [[Option(0, 0.0), Option(2**bit, 2.0**bit)] for bit in range(14)]
    assert MAX_FRONTIER < 2**14

    assert 0.99 * 10_000 <= best_fit(decisions, 10_000).value <= 10_000
    assert best_fit(decisions, 0).cost == 0
