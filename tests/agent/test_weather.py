"""The weather, asked of the offline engine, which relays the tool's own words."""

from datetime import timedelta

import pytest

from tests.standins.open_meteo import OpenMeteoStandIn
from tests.trips.planning.builders import NOW
from trips.planning import words


@pytest.fixture
def meteo(settings):
    with OpenMeteoStandIn() as standin:
        standin.configure(settings)
        standin.today = NOW.date()
        yield standin


async def weather(chat, days_ahead):
    start = NOW.date() + timedelta(days=days_ahead)
    await chat.say(f"5 nights in Barcelona from Paris, leaving {start.day} {start:%B %Y}")
    before = await chat.plan()
    reply = (await chat.say("Will it rain while we're there?")).reply
    assert before.stops
    assert await chat.plan() == before
    return reply


async def test_the_days_that_the_forecast_reaches(chat, meteo):
    wet = meteo.today + timedelta(days=14)
    meteo.wet = {wet}
    reply = await weather(chat, 13)
    assert f"- {words.day(wet)}: rain, high 14 °C (58 °F), low 10 °C (50 °F), 90% chance" in reply
    forecast, typical = reply.split("Typical weather")
    assert forecast.count("\n- ") == 3
    assert "- Barcelona in " in typical
    assert "no forecast yet for the days after" in reply
    assert "Open-Meteo.com" in reply


async def test_too_far_ahead(chat, meteo):
    assert f"Ask again from {words.day(meteo.today + timedelta(days=1))}." in await weather(chat, 16)


async def test_offline(chat):
    assert "this server is offline" in await weather(chat, 3)


async def test_an_outage(chat, meteo):
    meteo.fault = "malformed"
    assert "I couldn't get the forecast for Barcelona." in await weather(chat, 3)


async def test_with_no_trip(chat):
    before = await chat.plan()
    turn = await chat.say("what's the weather in Paris on 3 May")
    assert "once the trip has a place and dates" in turn.reply
    assert await chat.plan() == before
