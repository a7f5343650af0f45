import json

import pytest

from providers import atlas
from providers.facts import Remark
from providers.money import Money
from providers.offers import Diet
from providers.queries import ExperienceQuery
from providers.sources.base import SourceError
from providers.sources.merging import merge
from providers.sources.open_places import valid_hours
from providers.sources.overpass import Overpass
from tests.standins.overpass import OverpassStandIn

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def overpass(settings):
    with OverpassStandIn() as standin:
        standin.configure(settings)
        yield standin


def query(town="Rouen", text=""):
    return ExperienceQuery(place=atlas.find(town).place, text=text)


def search(town="Rouen", text=""):
    return {each.name: each for each in Overpass().search(query(town, text))}


def node(number, **tags):
    return {"type": "node", "id": number, "lat": 49.44, "lon": 1.09, "tags": {"tourism": "museum", **tags}}


def mapped(shared_data, city):
    rows = map(json.loads, (shared_data / "places/osm.jsonl").read_text().splitlines())
    return [{**row, "type": "node", "id": n} for n, row in enumerate(rows) if row["city"] == city]


def test_tags_become_facts(overpass):
    found = search()
    assert found["Maritime Museum"].position  # an outline, which has only a centre
    assert (found["Maritime Museum"].step_free, found["Maritime Museum"].price) == (True, None)
    assert (found["Clock Tower"].step_free, found["Clock Tower"].price) == (None, Money.of(5, "EUR"))
    assert found["Heron Park"].price == Money.of(0, "EUR")
    assert (found["Saffron"].cuisines, found["Saffron"].diets) == (("indian",), (Diet.VEGETARIAN, Diet.VEGAN))


def test_doubtful_tags_are_unknown(overpass):
    overpass.elements = [
        node(1, name="Mill", opening_hours="sur rendez-vous", wheelchair="limited", website="javascript:x"),
        node(2, name="Manor", access="private"),
    ]
    (mill,) = search().values()
    assert (mill.opening_hours, mill.step_free) == (None, None)
    assert mill.link == "https://www.openstreetmap.org/node/1"


def test_a_space_in_a_list_of_days_does_not_open_the_first_all_day(overpass):
    overpass.elements = [node(1, name="Mill", opening_hours="Mo-Fr 09:00-17:00; Sa, Su 10:00-16:00")]
    assert search()["Mill"].opening_hours == "Mo-Fr 09:00-17:00; Sa,Su 10:00-16:00"


def test_a_timeout_with_status_200_is_a_failure_and_is_not_kept(overpass):
    overpass.remark = 'runtime error: Query timed out in "query" at line 1 after 26 seconds.'
    with pytest.raises(SourceError, match="gave up"):
        search()
    overpass.remark = None
    assert search()


def test_a_town_is_fetched_once_and_the_travellers_words_are_never_sent(overpass):
    assert list(search(text="clock tower")) == ["Clock Tower"]
    assert list(search(text="indian food")) == ["Saffron"]
    (request,) = overpass.requests
    assert b"clock" not in request.body


def test_a_place_mapped_twice_is_one_and_a_broken_one_is_counted(overpass):
    overpass.elements = [node(1, name="Mill"), node(2, name="Mill", opening_hours="24/7"), {"id": 3}]
    mill, remark = Overpass().search(query())
    assert mill.opening_hours == "24/7"
    assert isinstance(remark, Remark)


def test_the_recorded_reply(overpass, shared_data):
    reply = json.loads((shared_data / "replies/overpass/rouen_pois_trimmed.json").read_text())
    overpass.elements = reply["elements"]
    found = search().values()
    assert {each.category for each in found} == {"museum", "restaurant"}
    assert sum(each.category == "museum" for each in found) == 14


@pytest.mark.parametrize("city", ["Helsinki", "Copenhagen", "Salzburg"])
def test_real_places(overpass, shared_data, city):
    overpass.elements = mapped(shared_data, city)
    found = Overpass().search(query(city))
    assert len({each.id for each in found}) == len(found) > 5
    assert all(each.position and each.credits for each in found)
    assert all(valid_hours(each.opening_hours) for each in found if each.opening_hours)
    assert sum(each.prominence == 5 for each in found) <= 4


def test_real_neighbours_are_not_taken_for_each_other(overpass, shared_data):
    overpass.elements = mapped(shared_data, "Helsinki")
    found = Overpass().search(query("Helsinki"))
    assert len(merge([found[::2], found[1::2]])) == len(merge([found, found[::-1]])) == len(found)
