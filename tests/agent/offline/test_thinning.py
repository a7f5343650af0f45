"""Fewer of a kind of sight. The sentences are model-written."""

from dataclasses import replace

import pytest

from agent.engines.offline.reading import Setting
from agent.engines.offline.understanding import understand
from tests.agent.offline.kit import TODAY, facts
from tests.trips.planning.drafts import drafted
from trips.planning.matching import is_avoided
from trips.planning.plan import Kind


@pytest.fixture(scope="module")
def kyoto():
    return drafted(origin="Tokyo", to=["Kyoto"], start="2027-05-08", nights=4).plan


def temples(plan):
    return [item for item in plan.of_kind(Kind.VISIT) if is_avoided(item, ["temples"])]


@pytest.mark.parametrize("text", ["fewer temples", "that's too many temples", "not so many temples please"])
def test_the_lesser_half_goes(kyoto, text):
    reading = understand(text, Setting(TODAY, kyoto))
    gone = [kyoto.item(step.arguments["item_id"]) for step in reading.steps]
    kept = [item for item in temples(kyoto) if item not in gone]

    assert not reading.update
    assert len(gone) == len(temples(kyoto)) // 2 == len(temples(kyoto)) - len(kept)
    assert max(item.offer.prominence for item in gone) <= min(item.offer.prominence for item in kept)


def test_what_is_pinned_stays(kyoto):
    pinned = kyoto.with_items(*(replace(item, pinned=True) for item in temples(kyoto)))
    assert not understand("fewer temples", Setting(TODAY, pinned)).steps


def test_a_new_trip_is_not_made_to_avoid_them():
    assert "avoid" not in facts("Rome from Leeds in May, not too many churches")
