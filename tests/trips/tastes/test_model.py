"""What a taste may and may not change."""

from dataclasses import replace

import pytest

from benchmarks.random_trips import NOW, sample_search
from providers.money import Money
from providers.queries import Interest
from trips import listings, ranking
from trips.planning.briefing import first_plan, update_brief
from trips.planning.budget import budget_of
from trips.planning.draft import draft
from trips.planning.legs import flight_query, legs_of
from trips.planning.needs import sight_queries, stay_query
from trips.planning.plan import Kind
from trips.planning.taste import Taste
from trips.planning.updates import BriefUpdate
from trips.tastes import logit
from trips.tastes.asking import points_at, rejects

GRAND = Taste({"stay.stars": 40, "flight.nonstop": -40})


def briefed(**brief):
    request = {"origin": "New York", "destinations": [{"place": "Paris"}], "start": "2027-05-10", "nights": 3}
    return update_brief(first_plan("", "USD"), BriefUpdate(**request | brief), NOW.date()).plan


def drafted(plan, taste):
    def search(queries, *, listed=True):
        return sample_search(queries)

    search.taste = taste
    return draft(plan, search, NOW).plan


def stays(plan):
    return sample_search([stay_query(plan, plan.stops[0])])[0]


def sights(plan):
    return sample_search(sight_queries(plan))[0]


def test_one_odd_click_changes_little_and_claims_nothing():
    plan = briefed()
    for result in (stays(plan), *sample_search([flight_query(plan, legs_of(plan))])):
        usual = ranking.shortlist(result, plan)
        weights, habits = logit.learn([logit.pick(usual[-1], usual[:-1], plan)])
        assert not habits
        assert ranking.shortlist(result, plan, taste=Taste(weights))[0] in usual[:3]


def test_a_habit_needs_most_of_the_choices():
    def habits(*took):
        nonstop, other = {"flight.nonstop": 1}, {}
        lists = {True: [nonstop, other, other, other], False: [other, nonstop, other, other]}
        return logit.learn([logit.Observation(lists[one], [0] * 4) for one in took])[1]

    assert habits(True, True, True, True, False) == [logit.Habit("flight.nonstop", 4, 5)]
    assert habits(True, True) == habits(*[True, False] * 10) == []


def test_a_sort_the_brief_and_requirements_come_first():
    plan, thrifty = briefed(), briefed(comfort="budget")
    result = stays(plan)
    assert ranking.shortlist(result, plan, taste=GRAND)[0].stars == 5
    assert ranking.shortlist(result, plan, "price", GRAND) == ranking.shortlist(result, plan, "price")
    assert ranking.shortlist(result, thrifty, taste=GRAND) == ranking.shortlist(result, thrifty)
    for nonstop in (False, True):
        flight = drafted(briefed(requirements={"nonstop": nonstop}), GRAND).of_kind(Kind.FLIGHT)[0]
        assert (flight.offer.stops == 0) == nonstop


def test_the_budget_comes_first():
    usual = drafted(briefed(), Taste())
    budget = budget_of(usual).total + Money.of(50, "USD")
    assert budget_of(drafted(briefed(), GRAND)).total > budget
    plan = replace(usual, brief=replace(usual.brief, budget=budget))
    assert not budget_of(drafted(plan, GRAND)).is_over
    result = stays(briefed())
    first = ranking.shortlist(result, plan, taste=GRAND)[:1]
    assert listings.candidates(first, result.query, plan)[0].fits_budget


def test_sights_follow_a_taste_but_never_past_a_stated_interest():
    def count(plan):
        return sum(Interest.ART in visit.offer.interests for visit in plan.of_kind(Kind.VISIT))

    liking, loathing = Taste({"experience.art": 5}), Taste({"experience.art": -5})
    assert count(drafted(briefed(), liking)) > count(drafted(briefed(), loathing))
    plan = briefed(interests=["nature"])
    offers = sights(plan).offers
    points = liking.points(offers, plan, ())
    assert max(points[one.id] for one in offers if Interest.NATURE not in one.interests) == 0


@pytest.mark.parametrize(
    ("said", "picks", "drops"),
    [
        ("add the Louvre on Tuesday", True, True),
        ("#2 please", True, False),
        ("no museums, thanks", False, True),
        ("add something in Paris for the first day", False, False),
        ("add a good museum", False, False),
    ],
)
def test_whose_choice_it_was(said, picks, drops):
    plan = briefed()
    louvre = next(one for one in sights(plan).offers if "Louvre" in one.name)
    assert (points_at(said, louvre, plan), rejects(said, louvre, plan)) == (picks, drops)
