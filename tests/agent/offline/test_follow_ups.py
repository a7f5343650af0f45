"""Messages about a planned trip. The sentences are model-written."""

from dataclasses import replace

import pytest

from agent.engines.offline.reading import Call, Switch
from agent.engines.offline.understanding import understand
from tests.agent.offline.kit import facts, planned

BARCELONA, TOUR = planned("Barcelona"), planned("Paris", "Lyon", "Rome")
STEPS = {
    "Find cheaper flights": Call("search_flights", {"sort": "price"}),
    "the flights are too expensive": Call("search_flights", {"sort": "price"}),
    "show me business class flights": Call("search_flights", {"cabin": "business", "sort": "best"}),
    "switch the hotel to something beachfront": Switch({"amenities": ["beachfront"]}),
    "can we stay somewhere nicer": Switch({"sort": "rating"}),
    "find a cheaper hotel": Call("search_stays", {"sort": "price"}),
    "we want to stay at the Hotel Arts": Switch({"name": "Hotel Arts"}),
    "add a cooking class": Call("add_activity", {"title": "cooking class"}),
    "add Montserrat": Call("add_activity", {"title": "Montserrat"}),
    "can we do a wine tasting on day 3?": Call(
        "add_activity", {"title": "wine tasting", "day": "2027-05-10"}
    ),
    "day trip to Girona": Call("add_activity", {"title": "day trip to Girona"}),
    "go to Girona for the day on Tuesday": Call(
        "add_activity", {"title": "day trip to Girona", "day": "2027-05-11"}
    ),
    "remove the Picasso museum": Call("remove_item", {"item_id": "picasso"}),
    "remove the hotel": Call("remove_item", {"item_id": "stay"}),
    "skip lunch on wednesday": Call("remove_item", {"item_id": "lunch-wednesday"}),
    "move park guell to Friday at 3pm": Call(
        "move_item", {"item_id": "guell", "day": "2027-05-14", "time": "15:00:00"}
    ),
    "unpin Park Güell": Call("pin_item", {"item_id": "guell", "pinned": False}),
    "something near the hotel on day 7": Call("search_experiences", {"day": "2027-05-14", "near_stay": True}),
    "find me some tapas bars": Call("search_experiences", {"text": "tapas bars"}),
    "replan tuesday": Call("schedule_days", {"days": ["2027-05-11"], "afresh": True}),
    "swap Tuesday and Wednesday": Call("swap_days", {"one": "2027-05-11", "other": "2027-05-12"}),
    "how much is left?": Call("get_budget"),
    "show me the plan": Call("get_trip"),
    "undo that please": Call("undo"),
}
CHANGES = {
    "the hotel should be no more than 600 in total": {},
    "add 300 to the budget": {"budget": "4300 USD"},
    "we can spend another 1000": {"budget": "5000 USD"},
    "knock 500 off the budget": {"budget": "3500 USD"},
    "upgrade us to business": {"cabin": "business"},
    "I don't want a hostel": {"room_types": ["private_room", "entire_place"]},
    "move the trip forward a week": {"start": "2027-05-01"},
    "move it back by 2 days": {"start": "2027-05-10"},
    "make it 5 nights": {"nights": 5},
    "one more night": {"nights": 9},
    "shorten it by 2 days": {"nights": 6},
    "fly out a day later": {"start": "2027-05-09"},
    "come back a day earlier": {"end": "2027-05-15"},
    "we've got our flights": {"transport": "arranged"},
    "leave on the 10th": {"start": "2027-05-10"},
    "move the trip to June": {"month": "2027-06"},
    "we're three now": {"adults": 3},
    "my mum is coming too": {"adults": 3},
    "add a child aged 4": {"children": [4]},
    "raise the budget to 5k": {"budget": "5000 USD"},
    "increase the budget by 500": {"budget": "4500 USD"},
    "no budget limit": {"budget": None},
    "make it cheaper": {"comfort": "budget"},
    "we'd rather fly direct": {"nonstop": True},
    "actually let's go to Tokyo instead": {"to": ["Tokyo"]},
    "add Seville": {"to": ["Barcelona", "Seville"]},
    "no, I meant Barcelona, Venezuela": {"to": ["Barcelona, Venezuela"]},
}
ROUTES = {
    "skip Lyon": ["Paris", "Rome"],
    "swap Lyon for Milan": ["Paris", "Milan", "Rome"],
    "Milan instead of Lyon": ["Paris", "Milan", "Rome"],
    "Rome first": ["Rome", "Paris", "Lyon"],
    "just Paris": ["Paris"],
}


@pytest.mark.parametrize(("text", "step"), STEPS.items())
def test_step(text, step):
    reading = understand(text, BARCELONA)
    assert (reading.steps, reading.update, reading.unread) == ([step], {}, [])


@pytest.mark.parametrize(("text", "expected"), CHANGES.items())
def test_change(text, expected):
    assert facts(text, BARCELONA) == expected


@pytest.mark.parametrize(("text", "towns"), ROUTES.items())
def test_route(text, towns):
    assert [name.split(",")[0] for name in facts(text, TOUR)["to"]] == towns


def test_coming_back_for_the_last_nights_keeps_the_length():
    route = facts("spend the last two nights in Paris", TOUR)["to"]

    assert [name.split(",")[0] for name, _ in route] == ["Paris", "Lyon", "Rome", "Paris"]
    assert (route[-1][1], sum(details["nights"] for _, details in route)) == ({"nights": 2}, 8)


@pytest.mark.parametrize(
    ("text", "update", "part"),
    [
        ("leaving Thursday evening", {"start": "2027-05-06"}, "evening"),
        ("coming back on the morning of 15 May", {"end": "2027-05-15"}, "morning"),
    ],
)
def test_a_part_of_the_day_is_not_ignored_in_silence(text, update, part):
    reading = understand(text, BARCELONA)
    assert (reading.update, reading.unread) == (update, [])
    assert f"not by “{part}”" in reading.notes[0]


def test_a_day_trip_leaves_the_rest_of_its_sentence_to_be_read():
    reading = understand("make it 5 nights and do a side trip to Girona", BARCELONA)
    assert reading.update == {"nights": 5}
    assert [step.tool for step in reading.steps] == ["add_activity"]


def test_two_orders_in_one_message():
    steps = understand("drop park guell and find cheaper flights", BARCELONA).steps
    assert [step.tool for step in steps] == ["remove_item", "search_flights"]


@pytest.mark.parametrize(
    "text",
    [
        "remove lunch",
        "remove the zoo",
        "move the aquarium to Tuesday",
        "add a class on day 40",
        "don't add a cooking class",
        "no day trip to Girona",
        "don't change the hotel",
        "does the hotel have a pool?",
        "are the flights direct?",
        "things to do in Rome",
        "tell me a joke about Paris",
        "set an alarm for tomorrow",
        "how far is Valencia?",
        "we loved Paris last time",
        "don't change the flights",
        "not the 10th, the 12th",
        "we can spend another £200",
    ],
)
def test_doubt_changes_nothing(text):
    reading = understand(text, BARCELONA)
    assert not reading.update
    assert all(isinstance(step, str) or step == Call("get_trip") for step in reading.steps)


@pytest.mark.parametrize(
    ("text", "chosen"), [("allow one stop", "b"), ("the first one", "a"), ("ok, one night fewer", "c")]
)
def test_a_concession_is_chosen_by_its_label_or_place(text, chosen):
    previews = (("a", "Spend $310 more"), ("b", "Allow one stop"), ("c", "One night fewer"))
    steps = understand(text, replace(BARCELONA, previews=previews)).steps
    assert steps == [Call("decide_preview", {"decision": "apply", "preview_id": chosen})]
