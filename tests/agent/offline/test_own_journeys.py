"""The times of the traveller's own flights and trains. The sentences are model-written."""

import pytest

from agent.engines.offline.reading import Call, Setting
from agent.engines.offline.understanding import understand
from tests.agent.offline.kit import TODAY
from tests.trips.planning.drafts import drafted

FLOWN = {
    "flying into Lisbon arriving 9 May 7am, flying out of Faro 13 May 10:15": ("07:00", "10:15", "Faro"),
    "we arrive on 9 May at 07:00 and leave on 13 May at 10:15": ("07:00", "10:15", "Lisbon"),
    "we fly into Lisbon at 8:10 and home from Faro at 9:20": ("08:10", "09:20", "Faro"),
    "we land at LIS at 6.45am and depart from OPO at 9pm": ("06:45", "21:00", "OPO"),
    "Out: BOS-LIS 8 May 19:30, arrives 07:10 next day. Return: LIS-BOS 13 May 11:20": (
        "07:10",
        "11:20",
        "LIS",
    ),
}
BY_TRAIN = (
    "we're on the 08:16 out and the 18:47 home",
    "we've booked the 8:16 Eurostar, coming back on the 18:47",
    "train out 08:16, train back 6.47pm",
)


@pytest.fixture(scope="module")
def portugal():
    brief = {"origin": "Boston", "to": ["Lisbon", "Porto"], "keep_order": True, "transport": "arranged"}
    return Setting(TODAY, drafted(**brief, start="2027-05-08", nights=4).plan)


@pytest.fixture(scope="module")
def paris():
    brief = {"origin": "London", "to": ["Paris"], "requirements": {"mode": "train"}}
    return Setting(TODAY, drafted(**brief, start="2027-05-07", nights=2).plan)


def journeys(text, setting):
    steps = understand(text, setting).steps
    return [step.arguments for step in steps if isinstance(step, Call) and step.tool == "add_transport"]


@pytest.mark.parametrize(("text", "expected"), FLOWN.items())
def test_two_flights_are_one_ticket(portugal, text, expected):
    (out,) = journeys(text, portugal)
    home = out["back"]

    assert (out["arrives"], home["departs"]) == expected[:2]
    assert home["origin"].startswith(expected[2])
    assert (out["arrival_day"], home["day"]) == ("2027-05-09", "2027-05-13")


@pytest.mark.parametrize("text", BY_TRAIN)
def test_trains_take_their_days_from_the_trip(paris, text):
    told = [(each["mode"], each["day"], each["departs"]) for each in journeys(text, paris)]

    assert told == [("train", "2027-05-07", "08:16"), ("train", "2027-05-09", "18:47")]


@pytest.mark.parametrize(
    "text", ["we're taking the 7pm river cruise", "we leave the hotel at 9am", "no trains before 10:00"]
)
def test_other_times_are_no_journey(paris, text):
    assert not journeys(text, paris)
