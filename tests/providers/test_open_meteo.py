from datetime import timedelta

import pytest

from providers.queries import ForecastQuery
from providers.sources.open_meteo import OpenMeteo
from tests.standins.base import Response
from tests.standins.open_meteo import FINE_AND_WET, OpenMeteoStandIn
from tests.trips.planning.builders import BARCELONA

QUERY = ForecastQuery(place=BARCELONA)


@pytest.fixture
def meteo(settings, db):
    with OpenMeteoStandIn() as standin:
        standin.configure(settings)
        yield standin


def one_day(*values):
    columns = {name: [value] for name, value in zip(FINE_AND_WET, values, strict=True)}
    return Response({"daily": {"time": ["2027-05-10"], **columns}})


def test_sixteen_days_from_today(meteo):
    meteo.wet = {meteo.today + timedelta(days=2)}
    days = OpenMeteo().search(QUERY)
    assert [day.day for day in days] == [meteo.today + timedelta(days=offset) for offset in range(16)]
    assert [(day.day, day.summary, day.high, day.rain_chance) for day in days if day.wet] == [
        (*meteo.wet, "Rain", 14.2, 90)
    ]
    assert "Mainly clear" in OpenMeteo().probe()


@pytest.mark.parametrize(
    ("code", "chance", "millimetres", "wet"),
    [
        (61, 90, 0.3, False),
        (63, 20, 8, False),
        (63, None, 8, True),
        (65, None, None, True),
        (3, None, None, False),
    ],
)
def test_a_day_is_wet_when_real_rain_is_likely(meteo, code, chance, millimetres, wet):
    meteo.fault = one_day(code, 15, 9, chance, millimetres)
    assert [day.wet for day in OpenMeteo().search(QUERY)] == [wet]


def test_nulls_are_unknown_and_a_day_of_them_is_no_forecast(meteo):
    meteo.fault = one_day(None, 0, None, None, None)
    (day,) = OpenMeteo().search(QUERY)
    assert (day.summary, day.high, day.low, day.rain_chance, day.wet) == ("", 0, None, None, False)
    meteo.fault, meteo.nothing = None, True
    assert not OpenMeteo().search(QUERY)
