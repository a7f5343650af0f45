from dataclasses import replace

from tests.trips.planning.builders import BARCELONA, KYOTO, barcelona_week, day
from tests.trips.planning.schedule.reading import by_day, faults, sights, times
from trips.planning.schedule import schedule

MIXED = [replace(sight, indoor=index % 2 == 0) for index, sight in enumerate(sights(18))]
WET_DAYS = [day("05-12"), day("05-15")]
WET = [(BARCELONA.id, each) for each in WET_DAYS]


def outdoors_when_wet(plan):
    return [visit.title for each in WET_DAYS for visit in by_day(plan)[each] if not visit.offer.indoor]


def test_outdoor_sights_go_to_the_dry_days():
    dry, wet = schedule(barcelona_week(), MIXED), schedule(barcelona_week(), MIXED, wet=WET)
    assert outdoors_when_wet(dry)
    assert not outdoors_when_wet(wet)
    assert all(by_day(wet)[each] for each in WET_DAYS)
    assert times(wet).keys() == times(dry).keys()
    assert not faults(wet)


def test_rain_elsewhere_or_on_unknown_sights_changes_nothing():
    elsewhere = [(KYOTO.id, each) for each in WET_DAYS]
    assert schedule(barcelona_week(), MIXED, wet=elsewhere) == schedule(barcelona_week(), MIXED)
    unknown = [replace(sight, indoor=None) for sight in MIXED]
    assert schedule(barcelona_week(), unknown, wet=WET) == schedule(barcelona_week(), unknown)


def test_rain_moves_what_is_planned_only_when_planning_afresh():
    planned = schedule(barcelona_week(), MIXED)
    assert times(schedule(planned, MIXED, wet=WET)) == times(planned)
    assert not outdoors_when_wet(schedule(planned, MIXED, wet=WET, afresh=True))


def test_a_landmark_is_seen_even_if_it_rains_all_week():
    park = replace(MIXED[1], prominence=5)
    always = [(BARCELONA.id, each) for each in barcelona_week().days]
    assert park.id in {item.id for item in schedule(barcelona_week(), [park, *MIXED[2:]], wet=always).items}
