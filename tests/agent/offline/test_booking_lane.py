"""What the booking lane makes of a message. The sentences are model-written."""

from dataclasses import replace
from datetime import date, datetime

import pytest

from agent.engines.offline.lanes import booking
from agent.engines.offline.reading import Ask, Call, Ticket
from agent.engines.offline.text import Message
from agent.engines.offline.understanding import understand
from tests.agent.offline.kit import NEW, planned
from trips.planning.plan import Item, Kind

pytestmark = pytest.mark.django_db  # the policy lane looks at the policies

OUT = Item(id="out", kind=Kind.FLIGHT, title="MAD to BCN", start=datetime(2027, 5, 8, 9), ticket="t")
HOME = replace(OUT, id="home", title="BCN to MAD", start=datetime(2027, 5, 16, 18), journey=1)
_BASE = planned("Barcelona")
PLANNED = replace(_BASE, plan=_BASE.plan.with_items(OUT, HOME))
STAY = Ticket("H", (PLANNED.plan.item("stay"),), "PRACTICE-7K2M9Q")
BOOKED = replace(PLANNED, bookings=(Ticket("F", (OUT, HOME)), STAY))
WAITING = replace(PLANNED, waiting=(("book", "practice"),))
CARDS = Call("get_bookings", {"about": "waiting"})


def acts(text, setting):
    return [step for step in understand(text, setting).steps if not isinstance(step, str)]


def book(what):
    return Call("propose_booking", {"what": what})


def change(booking_id, **days):
    moved = {name: str(date(2027, 5, day)) for name, day in days.items()}
    return Call("propose_change", {"booking_id": booking_id, **moved})


def cancel(*ids):
    return Call("propose_cancellation", {"booking_ids": list(ids)})


def look_up(about, **more):
    return Call("get_bookings", {"about": about, **more})


@pytest.mark.parametrize(
    ("setting", "call", "sentences"),
    [
        (PLANNED, book("everything"), "book it|Book everything|looks great, let's book it all!|ok book"),
        (PLANNED, book("everything"), "book the flights and the hotel|I'm ready to book|make the booking"),
        (
            PLANNED,
            book("flights"),
            "book the flights, my email is [email]|book the flights"
            "|can you buy our plane tickets pls|book my flihgt",
        ),
        (
            PLANNED,
            book("stays"),
            "book only the hotel, not the flights|please reserve the hotel|go ahead and book the room for us",
        ),
        (
            PLANNED,
            Call("propose_booking", {"item_ids": ["stay"]}),
            "book Hotel Example|book the Barcelona hotel",
        ),
        (
            PLANNED,
            Call("propose_booking", {"what": "flights", "passengers": ["[Passenger 1]", "[Passenger 2]"]}),
            "book the flights for [Passenger 1] and [Passenger 2]",
        ),
        (WAITING, CARDS, "yes, book it|approve|go ahead|confirm|Yes please|I approve|ok do it|book it|no"),
        (WAITING, CARDS, "confirm the booking|don't book it yet|yep go ahead and book it|decline"),
        (replace(WAITING, previews=(("p", "Later"),)), CARDS, "yes, book it|approve"),
        (
            replace(BOOKED, waiting=(("cancel", "practice"),)),
            CARDS,
            "yes, cancel it|confirm the cancellation",
        ),
        (
            BOOKED,
            look_up("everything"),
            "what's my confirmation number?|show my bookings|what have I booked?",
        ),
        (
            BOOKED,
            look_up("everything"),
            "am I booked?|did the booking go through?|is everything confirmed|booking ref?",
        ),
        (
            BOOKED,
            look_up("flights"),
            "which flight am I on|when is my flight?|what time do we land|whats my flight number",
        ),
        (
            BOOKED,
            look_up("flights"),
            "when do we fly home?|are the flights booked yet|did you book my flight",
        ),
        (
            BOOKED,
            look_up("stays"),
            "what time is checkout|is the hotel booked?|hotel confirmation number please|when do we check in",
        ),
        (BOOKED, look_up("flights", all_trips=True), "when is my flight to Rome?"),
        (NEW, look_up("everything", all_trips=True), "my bookings|list my bookings across all my trips"),
        (PLANNED, look_up("everything"), "I want a refund|cancel my booking"),
        (
            BOOKED,
            change("F", start=9),
            "move my flight to the 9th|fly out a day later|leave on Sunday instead",
        ),
        (BOOKED, change("F", start=9), "reschedule the outbound flight for May 9|can we leave one day later"),
        (
            BOOKED,
            change("F", end=14),
            "change my return to Friday|come back 2 days earlier|fly back on 14 May",
        ),
        (
            BOOKED,
            change("F", end=17),
            "leave Barcelona a day later|move my return to the next day|fly home a day later"
            "|move my flight from the 16th to the 17th",
        ),
        (
            BOOKED,
            change("F", end=17),
            "push my return flight back a day|I need to change my flight to 17 May",
        ),
        (
            BOOKED,
            change("F", start=10, end=18),
            "postpone the flights by two days|move the flights to 10-18 May",
        ),
        (BOOKED, change("H", end=17), "stay one more night|extend the hotel by a night|add an extra night"),
        (BOOKED, change("H", end=17), "check out on Monday|can we stay until the 17th?|stay another night"),
        (BOOKED, change("H", start=7), "check in a day earlier|change check-in to 7 May"),
        (BOOKED, change("H", end=15), "shorten our stay by one night|one less night"),
        (
            BOOKED,
            cancel("H"),
            "cancel the hotel because I found a better one|cancel my hotel|please cancel the room"
            "|we don't need the hotel anymore",
        ),
        (
            BOOKED,
            cancel("F"),
            "cancel the flights but keep the hotel|cancel the flights"
            "|I'd like a refund for my flight|cancel my flight to Barcelona",
        ),
        (
            BOOKED,
            cancel("F", "H"),
            "cancel everything|we can't go, cancel the whole trip|cancel all my bookings",
        ),
        (replace(BOOKED, bookings=BOOKED.bookings[1:]), cancel("H"), "I want a refund|cancel it"),
        (replace(BOOKED, bookings=BOOKED.bookings[:1]), change("F", end=17), "stay one more night"),
        (replace(PLANNED, last_call=look_up("stays")), book("stays"), "book it"),
        (PLANNED, book("everything"), "lock it in|book everything for me and my wife"),
        (PLANNED, look_up("flights"), "can you cancel my flight?"),
        (WAITING, CARDS, "where do I approve?|I don't see the card"),
        (WAITING, look_up("everything"), "I already approved it|why hasn't it booked?"),
        (BOOKED, cancel("F"), "can you cancel my flight?"),
        (BOOKED, look_up("stays"), "has my hotel cancellation gone through?"),
        (BOOKED, look_up("everything"), "was the cancellation confirmed?|did our change go through"),
        (BOOKED, cancel("H"), "cancel PRACTICE-7K2M9Q|please cancel booking ref practice-7k2m9q"),
        (BOOKED, cancel("F", "H"), "cancel the trip, my mum is in hospital"),
        (
            BOOKED,
            cancel("F", "H"),
            "the wedding is postponed, cancel it all|I broke my leg so cancel everything",
        ),
        (BOOKED, cancel("H"), "cancel our room. My cousin has a spare bed|we found a flat - drop the hotel"),
        (
            PLANNED,
            book("flights"),
            "buy the flights but wait on the hotel|book the flights, the room can wait",
        ),
        (BOOKED, change("H", end=18), "please extend our hotel reservation by 2 nights, can you?"),
        (
            WAITING,
            CARDS,
            "YES!!! I already told you, do it|of course, we're certain|come on, I really approve",
        ),
        (WAITING, CARDS, "for the last time, yes|go on, you have my permission"),
        (BOOKED, look_up("everything"), "whats my conf number|is this a real booking?|how much did I pay?"),
    ],
)
def test_requests(setting, call, sentences):
    found = {text: acts(text, setting) for text in sentences.split("|")}
    assert {text: steps for text, steps in found.items() if steps != [call]} == {}


@pytest.mark.parametrize(
    ("said", "call"),
    [
        (["I want a refund", "the hotel"], cancel("H")),
        (["cancel my booking", "all of them"], cancel("F", "H")),
        (["change my flight", "Friday", "the flight home"], change("F", end=14)),
        (["move my flight a day later", "both"], change("F", start=9, end=17)),
        (["move my flight to the 12th", "out"], change("F", start=12)),
        (["change my booking", "the hotel", "the 9th", "check-in"], change("H", start=9)),
        (["change my flight", "cancel it"], None),
        (["cancel my booking", "no, never mind"], None),
    ],
)
def test_one_question_at_a_time(said, call):
    setting = BOOKED
    for text in said[:-1]:
        (step,) = acts(text, setting)
        assert isinstance(step, Ask)
        setting = replace(setting, question=step.question, earlier=(text, *setting.earlier))
    assert acts(said[-1], setting) == [call] * bool(call)


@pytest.mark.parametrize(
    ("setting", "sentences"),
    [
        (NEW, "book me a week in Rome|book a flight to Paris on 3 May|book flights|our flights are booked"),
        (NEW, "I want to book a trip|help me book my holiday|we've booked the flights|reserve a room"),
        (PLANNED, "change my flight|cancel the hotel|stay one more night|fly home a day later|yes|cancel it"),
        (BOOKED, "book me a week in Rome|book a flight to Paris on 3 May|cancel the museum|book a boat tour"),
        (BOOKED, "what if we fly home a day later?|move Park Güell to Friday|find cheaper flights|add Rome"),
        (BOOKED, "when is the Picasso museum?|change the budget to 5k|make it cheaper|remove lunch|Friday"),
        (BOOKED, "move the whole trip a week later|show hotels|don't cancel the hotel|change it back"),
        (replace(WAITING, previews=(("p", "Later"),)), "yes|go ahead|confirm|no"),
        (replace(WAITING, question="Did you mean Rome?"), "yes|no"),
        (BOOKED, "the museum is shut, cancel it|we might be ill, cancel the hotel|I'm asking if, cancel all"),
        (BOOKED, "cancel everything, we only keep the hotel|cancel the hotel, we want to see Rome"),
        (WAITING, "I'm not sure|I said Friday|we are three"),
        (WAITING, "ok thanks|thanks|great|go back"),
    ],
)
def test_planning_is_left_alone(setting, sentences):
    assert [text for text in sentences.split("|") if booking.read(Message(text), setting)] == []


def test_a_booking_made_elsewhere_goes_to_a_form():
    card = replace(PLANNED, waiting=(("book", "elsewhere"),))
    for text in ("I booked this, ref ABC123", "booked it", "my confirmation number is QWERTY"):
        assert understand(text, card).steps == [booking.ON_THE_CARD, CARDS]
        assert understand(text, PLANNED).steps == [booking.NO_CARD]
