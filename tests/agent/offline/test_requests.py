"""First messages. The sentences are model-written."""

from dataclasses import replace

import pytest

from agent.engines.offline.reading import Call
from agent.engines.offline.understanding import understand
from tests.agent.offline.kit import NEW, facts, only, planned

DATES = {
    "day trip to Paris on 5 March": {"start": "2027-03-05", "nights": 0},
    "Rome in May, leaving on a Friday": {"start": "2027-05-14", "assumed": {"dates"}},
    "Rome Friday to Sunday next week": {"start": "2027-01-01", "end": "2027-01-03"},
    "Rome for her 70th, April 12-16": {"start": "2027-04-12", "end": "2027-04-16"},
    "Conference in Vienna 10-12 March": {"start": "2027-03-10", "end": "2027-03-12"},
    "Rome, not in July or August": {"month": "absent"},
    "Rome any time except summer": {"month": "absent"},
    "Rome for 4 nights after Easter": {"start": "2027-03-29"},
    "Rome for 4 nights before Easter": {"start": "2027-03-22"},
    "Rome, 3–8 December": {"start": "2027-12-03", "end": "2027-12-08", "budget": "absent"},
    "Rome May 3-10": {"start": "2027-05-03", "end": "2027-05-10"},
    "Rome from the 9th to the 11th of March, 2028": {"start": "2028-03-09", "end": "2028-03-11"},
    "Rome between March 9th and 13th": {"start": "2027-03-09", "end": "2027-03-13"},
    "Rome, Dec 28 to Jan 3": {"start": "2026-12-28", "end": "2027-01-03"},
    "Rome, Dec 28 to Jan 3, 2028": {"start": "2027-12-28", "end": "2028-01-03"},
    "Rome 28 to 3 May": {"start": "2027-04-28", "end": "2027-05-03"},
    "Rome 10 May to 3 May": {"start": "2027-05-10", "end": "2027-05-03"},
    "Rome, 4 nights, 3 to 10 May": {"start": "2027-05-03", "end": "2027-05-10", "nights": 4},
    "Rome, back on the 17th, leaving 3 April": {"start": "2027-04-03", "end": "2027-04-17"},
    "Rome for 3 days from March 25th": {"start": "2027-03-25", "nights": 2},
    "Rome 6 nights from 2027-05-10": {"start": "2027-05-10", "nights": 6},
    "Rome 04/05/2027": {"start": "2027-04-05", "assumed": {"dates"}},
    "Rome 14/05/2027": {"start": "2027-05-14", "assumed": "absent"},
    "Rome, arriving 5 May": {"arrive": "2027-05-05", "start": "absent"},
    "Rome tomorrow": {"start": "2026-12-26"},
    "Rome next Friday": {"start": "2027-01-01"},
    "Rome Monday to Thursday": {"start": "2026-12-28", "end": "2026-12-31"},
    "Rome in 3 weeks for 7 days": {"start": "2027-01-15", "nights": 6},
    "we may go in June": {"month": "2027-06"},
    "May I have a trip to Dublin in March": {"month": "2027-03"},
    "Rome, not in August, maybe September": {"month": "2027-09"},
    "Rome in Febuary": {"month": "2027-02"},
    "Rome in mid-July": {"start": "2027-07-14", "assumed": {"dates"}},
    "Rome at Easter": {"start": "2027-03-26", "assumed": {"dates"}},
    "Rome in spring": {"month": "2027-04", "assumed": {"dates"}},
    "Rome, I'm flexible": {"month": "2027-02", "assumed": {"dates"}},
    "a long weekend in Rome": {"nights": 3, "assumed": {"length"}},
    "a weekend in Rome in March": {"start": "2027-03-12", "nights": 2},
    "A week in Lisbon": {"nights": 7, "budget": "absent", "assumed": "absent"},
    "a fortnight in Crete": {"nights": 14},
    "Rome for twenty-one days": {"nights": 20},
    "Rome, the first two weeks of April": {"start": "2027-04-01", "nights": 14},
    "5 days 4 nights in Dubai": {"nights": 4},
}
MONEY = {
    "Rome, 2000 euros per couple": {"budget": "1000 EUR each"},
    "Rome in May, no more than 3 things a day": {"budget": "absent"},
    "Rome in May, last time we spent $5,000": {"budget": "absent"},
    "Rome $4k": {"budget": "4000 USD"},
    "Rome, 4,000 USD": {"budget": "4000 USD"},
    "Rome 4.000 €": {"budget": "4000 EUR"},
    "Tokyo ¥300,000": {"budget": "300000 JPY"},
    "Rome for two, £900 each": {"budget": "900 GBP each", "adults": 2},
    "Rome $600pp": {"budget": "600 USD each"},
    "Rome, budget of 2.5k eur": {"budget": "2500 EUR"},
    "Rome, 1500 quid": {"budget": "1500 GBP"},
    "Rome, two thousand five hundred dollars": {"budget": "2500 USD"},
    "Rome, budget 3000 2 people": {"budget": "3000 USD", "adults": 2},
    "Rome, between $3000 and $4000": {"budget": "4000 USD"},
    "rome may 3-10 2 adults 3000": {"budget": "3000 USD", "assumed": {"budget"}},
    "Rome, $3,000, hotel under $150 a night": {"budget": "3000 USD", "nightly_ceiling": "150 USD"},
    "Rome, $50 a day for food": {"food_per_day": "50 USD", "budget": "absent"},
    "flights to Rome under $500": {"budget": "absent"},
}
PARTY = {
    "Rome with my partner. I'm 34 years old": {"adults": 2},
    "Rome with my son, he's 8": {"children": [8]},
    "Rome with my wife": {"adults": 2, "assumed": "absent"},
    "my wife and I want to see Rome": {"adults": 2},
    "mum and I fancy Rome": {"adults": 2},
    "solo trip to Rome": {"adults": 1},
    "a trip for 2 to Rome": {"adults": 2},
    "3 of us to Rome": {"adults": 3},
    "Rome with 5 friends": {"adults": 6},
    "Rome, four friends": {"adults": 4},
    "Rome for a group of seven": {"adults": 7},
    "we want to go to Rome": {"adults": 2, "assumed": {"party"}},
    "visiting my sister in Rome": {"adults": "absent"},
    "family of five to Crete, one child vegan": {"adults": 2, "children": [None] * 3, "diets": ["vegan"]},
    "Crete with two kids, one is coeliac": {"children": [None, None]},
    "a couple's break in Ghent": {"adults": 2},
    "A family of four to Rome": {"adults": 2, "children": [None, None], "assumed": {"party"}},
    "Rome, 2 adults + 3 kids (4, 9, 13)": {"adults": 2, "children": [4, 9, 13]},
    "Rome, 2 adults and 2 kids aged 15 and 19": {"adults": 3, "children": [15]},
    "Rome with my husband and our 6 year old daughter": {"adults": 2, "children": [6]},
    "Rome for me and my 12yo son. We're in Oslo": {"adults": 1, "children": [12], "origin": "Oslo"},
    "Rome for 4 people, with children under 10": {"adults": 4, "children": True},
    "Rome for 6 people, 3 rooms": {"adults": 6, "rooms": 3},
    "three economy tickets to Rome": {"adults": 3, "cabin": "economy"},
}
PLACES = {
    "I went to Rome last year, now I want to try Lisbon": {"to": ["Lisbon"]},
    "anywhere but Paris, maybe Amsterdam?": {"to": ["Amsterdam"]},
    "A week in Vienna. We reside in Edinburgh": {"origin": "Edinburgh", "to": ["Vienna"]},
    "Tokyo from London via Dubai": {"to": ["Tokyo"]},
    "Lisbon from London or Manchester": {"origin": "London", "to": ["Lisbon"]},
    "my wife is from Spain, we want Rome from London": {"origin": "London", "to": ["Rome"]},
    "barcelona": {"to": ["barcelona"]},
    "Barcelna": {"to": ["Barcelna"]},
    "München in March": {"to": ["München"]},
    "a week in Xqzville": {"to": ["Xqzville"]},
    "SFO-JFK in May": {"origin": "SFO", "to": ["JFK"]},
    "London to Paris": {"origin": "London", "to": ["Paris"]},
    "to Portland, Maine from Portland Oregon": {"origin": "Portland Oregon", "to": ["Portland, Maine"]},
    "porto in may, i live in Leeds": {"origin": "Leeds", "to": ["porto"]},
    "a trip leaving Grand Junction for Bemidji": {"origin": "Grand Junction", "to": ["Bemidji"]},
    "a trip beginning in Moline and ending in St. Louis": {"origin": "Moline", "to": ["St. Louis"]},
    "Nice in May from Reading": {"origin": "Reading", "to": ["Nice"]},
    "we want a nice trip to split in june": {"to": ["split"]},
    "Rome, and we'll split the cost of a nice bath": {"to": ["Rome"]},
    "Cape May in June from Winter Park": {"origin": "Winter Park", "to": ["Cape May"], "month": "2027-06"},
    "Myrtle Beach in June": {"to": ["Myrtle Beach"], "interests": "absent"},
    "Boston, New York and Washington": {"to": ["Boston", "New York", "Washington"], "keep_order": "absent"},
    "two weeks in italy: rome, florence and venice": {"to": ["rome", "florence", "venice"], "nights": 14},
    "2 cities in Colorado": {"to": [("Colorado", {"stop_count": 2})]},
    "a trip to Texas, covering three cities": {"to": [("Texas", {"stop_count": 3})]},
    "3 nights in Paris then 4 in Rome": {
        "to": [("Paris", {"nights": 3}), ("Rome", {"nights": 4})],
        "keep_order": True,
    },
    "Paris and Rome in 10 days in May, we must be in Rome on the 14th": {
        "to": ["Paris", ("Rome", {"present_on": ["2027-05-14"]})],
        "nights": 9,
    },
    "Berlin to Prague by train": {"mode": "train"},
    "Rome for 3 nights between 1 May and 30 June": {"start": "2027-05-01", "end": "absent", "nights": 3},
    "Tokyo and Kyoto by train, from Boston": {"to": ["Tokyo", "Kyoto"], "mode": "train"},
}
WISHES = {
    "we love food and architecture": {"interests": ["food", "architecture"]},
    "no museums, beaches please": {"interests": ["beaches"], "avoid": ["museums"]},
    "no museums, shopping or nightlife": {"interests": [], "avoid": ["museums", "shopping", "nightlife"]},
    "we hate museums and churches but love art": {"interests": ["art"], "avoid": ["museums", "churches"]},
    "museums aren't our thing": {"avoid": ["museums"]},
    "nonstop, business class": {"nonstop": True, "cabin": "business"},
    "no layovers": {"nonstop": True},
    "we don't mind stops": {"nonstop": None},
    "doesn't have to be direct": {"nonstop": None},
    "Premium Economy, no red-eyes": {"cabin": "premium_economy", "no_overnight_flights": True},
    "no flights before 9am": {"earliest_departure": "09:00", "no_flying": "absent"},
    "we must land by 10pm": {"latest_arrival": "22:00"},
    "nothing before 10am, and back by 9pm": {"day_start": "10:00", "day_end": "21:00"},
    "I don't want to fly": {"no_flying": True},
    "we won't be self-driving": {"no_driving": True, "mode": "absent"},
    "4+ stars with a pool": {"min_stars": 4, "amenities": ["pool"]},
    "rooms that are not shared": {"room_types": ["private_room", "entire_place"]},
    "wheelchair accessible, and we have a dog": {"step_free": True, "pets": True},
    "I don't eat meat": {"diets": ["vegetarian"]},
    "we like Mexican and Indian food": {"cuisines": ["mexican", "indian"]},
    "must see the Colosseum and the Trevi Fountain": {"must_see": ["Colosseum", "Trevi Fountain"]},
    "not too expensive, and we don't want to rush": {"comfort": "budget", "pace": "relaxed"},
    "our flights are already booked": {"transport": "arranged"},
    "we haven't booked flights": {"transport": "absent", "no_flying": "absent"},
    "staying with friends": {"lodging": "not_needed"},
    "one way": {"one_way": True},
}


@pytest.mark.parametrize(("text", "expected"), (DATES | MONEY | PARTY | PLACES).items())
def test_request(text, expected):
    assert only(facts(text), expected) == expected


@pytest.mark.parametrize(("text", "expected"), WISHES.items())
def test_wish(text, expected):
    assert only(facts(f"A week in Rome in May. {text}"), expected) == expected


def test_the_account_decides_dates_and_dollars():
    found = facts("Rome 04/05/2027, $3000", replace(NEW, locale="en_AU", currency="AUD"))
    assert (found["start"], found["budget"]) == ("2027-05-04", "3000 AUD")


@pytest.mark.parametrize(
    ("text", "question"),
    [("on 30 February", "There is no 30 February."), ("for 0 adults", "adults"), ("9999-12-31", "too far")],
)
def test_what_is_impossible_is_asked_about_and_the_rest_kept(text, question):
    reading = understand(f"Rome from Boston {text}, $3000", NEW)
    assert question in reading.question
    assert reading.brief.keys() == {"origin", "destinations", "budget"}


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("I need a one-way flight to Denver", "search_flights"),
        ("hotel in Paris for 2 nights from March 3", "search_stays"),
        ("what should I see in Rome?", "search_experiences"),
        ("find me a bus from Leeds to York", "search_ground"),
        ("Looking for a week in Rome from Boston with direct flights", None),
        ("Tokyo in April from Seattle, $4k not including flights", None),
        ("Rome in May from Boston, 4 star hotel", None),
    ],
)
def test_one_search_or_a_whole_trip(text, tool):
    reading = understand(text, NEW)
    assert reading.steps == ([Call(tool)] if tool else [])
    assert reading.search_only == bool(tool)


def test_what_was_missed_is_named_and_politeness_is_not():
    text = "Could you please help me plan a trip to Rome? We love food and falconry. Thanks so much!"
    assert understand(text, NEW).unread == ["falconry"]


@pytest.mark.parametrize(
    "text",
    ["who won the world cup in France", "who is the emperor of Japan"],
)
def test_other_subjects_change_nothing(text):
    reading = understand(text, NEW)
    assert (reading.update, reading.steps) == ({}, [])
    assert reading.notes or reading.unread


@pytest.mark.parametrize(
    "text",
    [
        "what was the budget of the film made in Morocco",
        "how much is my old car worth",
        "show me sofas for sale under $900",
        "find instructions for my dishwasher",
    ],
)
def test_errands_and_questions_of_fact_leave_a_planned_trip_alone(text):
    reading = understand(text, planned("Barcelona"))
    assert (reading.update, reading.steps) == ({}, [])


@pytest.mark.parametrize(
    "text", ["I booked the hotel myself for €400", "the museum costs $30", "our taxi came to £120"]
)
def test_the_price_of_one_thing_is_not_the_budget(text):
    assert "budget" not in understand(text, planned("Barcelona")).update
