from dataclasses import replace

import pytest

from benchmarks.random_trips import sample_search
from providers.queries import Cabin
from tests.trips.planning.drafts import BARCELONA_WEEK, briefed
from trips import ranking
from trips.planning.legs import flight_query, legs_of


@pytest.fixture(scope="module")
def plan():
    return briefed(**BARCELONA_WEEK).plan


def flights(plan, **changes):
    return sample_search([replace(flight_query(plan, legs_of(plan)), **changes)])[0]


@pytest.mark.parametrize("order", ["best", "price", "duration"])
def test_every_kind_of_winner_survives_the_trim(plan, order):
    economy, business = flights(plan), flights(plan, cabin=Cabin.BUSINESS)
    slow_and_dear = max(business.offers, key=lambda offer: offer.minutes)
    result = replace(business, offers=(*economy.offers, slow_and_dear))

    kept = ranking.shortlist(result, plan, order)

    assert len(kept) == ranking.SHORTLIST < len(result.offers)
    assert slow_and_dear in kept
    for measure in ("price", "minutes", "stops"):
        assert min(getattr(o, measure) for o in kept) == min(getattr(o, measure) for o in result.offers)


def test_an_unpriced_offer_is_not_the_cheapest(plan):
    first, *rest = flights(plan).offers
    offers = [replace(first, price=None), *rest[:3]]

    assert "Cheapest" not in ranking.badges(offers, plan).get(first.id, [])
    assert ranking.shortlist(replace(flights(plan), offers=tuple(offers)), plan, "price")[-1].id == first.id


def test_offers_that_break_a_requirement_are_left_out(plan):
    late_risers = briefed(plan, requirements={"earliest_departure": "11:00"}).plan

    kept = ranking.shortlist(flights(plan), late_risers)

    assert kept
    assert all(journey.departs.hour >= 11 for offer in kept for journey in offer.journeys)
