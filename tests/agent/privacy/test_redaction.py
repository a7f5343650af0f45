import logging
from dataclasses import replace
from datetime import date

import pytest

from agent.engines.offline import placeholders
from agent.engines.offline.understanding import understand
from agent.privacy.names import MOST_WEIGHED, Names
from agent.privacy.redactor import Redactor
from benchmarks import redaction
from providers.orders import Passport
from tests.agent.offline.kit import NEW, facts, planned
from trips.planning.plan import Item, Kind, Plan
from voyager.logs import Formatter

PASSENGERS = redaction.passengers()
REDACTOR = Redactor(PASSENGERS)
FIRST = PASSENGERS["[Passenger 1]"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to 'a.b+c@example.co.uk'.", "Write to '[email]'."),
        ("+44 20 7946 0958 2 adults", "[phone number] 2 adults"),
        ("07700 900123 2 adults", "[phone number] 2 adults"),
        ("电话+86 138 0013 8000谢谢", "电话[phone number]谢谢"),
        ("Florence hates museums", "[Passenger 4] hates museums"),
        ("(415) 555-0132, 10 May", "[phone number], 10 May"),
        ("Ref K7Q2ZP, phone 612 345 678", "Ref K7Q2ZP, phone [phone number]"),
        ("Reservations: +34 912 345 678", "Reservations: [phone number]"),
        ("4111\u00a01111\u00a01111\u00a01111 12/29 123 for $900", "[card details] for $900"),
        ("378282246310005 exp 1/29, CID 1234", "[card details] exp [card details], CID [card details]"),
        ("pay for the booking: 4242424242424242", "pay for the booking: [card details]"),
        ("BE68 5390 0754 7034 from May", "[IBAN] from May"),
        ("Passport no. C01X00T47, expires 2031-04-02", "Passport no. [passport number], expires 2031-04-02"),
        ("ZOE QUILLFEATHER, Quillfeather/Zoe\u0308", "[Passenger 1], [Passenger 1]"),
        ("quillfeather's seat", "[Passenger 1]'s seat"),
        ("Paris Exaemple to Paris", "[Passenger 2] to Paris"),
        ("May Austin flies to Austin in May", "[Passenger 3] flies to Austin in May"),
        ("Mrs Austin and Florence O’Testa", "Mrs [Passenger 3] and [Passenger 4]"),
        ("MUESTRANUNEZ/DIEGOLUIS to San Diego", "[Passenger 5] to San Diego"),
    ],
)
def test_details_go_and_the_rest_stays(text, expected):
    assert REDACTOR.text(text) == expected
    assert REDACTOR.text(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Paris and Florence from Austin in May, with my wife May 3-10",
        "Austin, May 3; Austin May 3; I don't want to miss Paris; San Luis Obispo; Hotel Quillfeather",
        "2027-05-10 2027-05-17, 05/10/2027 - 05/17/2027, 01.05.2027 10:30, 03.05-10.05 2027, 05 06 2027 1200",
        "BA 2490 0800-1130 2 adults, lands 2027-05-10T11:05:00+02:00 or 06:15 +1 2027-05-11",
        "$1,250.00, 2 500 000 000 IDR, Rp 3202500000, +1 200 000, at +41.385123, 2.181234",
        "booking number 4242424242424242, confirmation: 2025550178, e-ticket 016-2345678901",
        "Paid by card. Booking reference:\n4111111111111111. 2025550178 is my reservation number",
        "tickets 0162345678 and 0162345679; the confirmation number for the hotel is 415-555-0132",
        "UA 0934 0815 1130, prices 300 450 1200, Trip ID 4029381726, ticket 125 2345678901",
        "In May Austin is hot, so we go to Florence and I want two nights",
        "4111 1111 1111 1112 and GB82 WEST 1234 5698 7654 33 fail their checks",
        "my passport expires 15JAN2031; passport and flight BA2490; call on 10.05.2027; dinner@7.30pm",
        "https://example.com/hotel/2025550178?id=4242424242424242",
    ],
)
def test_what_a_trip_is_made_of_survives(text):
    assert REDACTOR.text(text) == text


def test_what_is_known_needs_no_label():
    passport = Passport(number="K0012345", country="GB", expires_on=date(2035, 1, 1))
    family = {
        "[Passenger 1]": replace(FIRST, passport=passport),
        "[Passenger 4]": replace(FIRST, given_name="Xo"),
    }
    plan = Plan(items=(Item(id="stay", kind=Kind.STAY, title="Inn", reference="2025550178"),))
    redacted = Redactor(family, plan).redact(
        "k0012345, 7946 0000, 2025550178, Quillfeather or Xo Quillfeather"
    )
    assert redacted.text == "[passport number], [phone number], 2025550178, [name] or [Passenger 4]"
    assert redacted.kinds == ["name", "phone", "passport"]


def test_at_most_one_request_in_a_hundred_is_altered(shared_data):
    requests = redaction.requests_in(shared_data / "requests")
    assert len(requests) > 1000
    assert sum(REDACTOR.text(text) != text for text in requests) <= redaction.TARGET * len(requests)


def test_log_lines_are_redacted_with_their_tracebacks():
    error = ValueError("card 4111111111111111")
    record = logging.makeLogRecord({"msg": "For a@example.com", "exc_info": (ValueError, error, None)})
    assert Formatter().format(record) == "For [email]\nValueError: card [card details]"


@pytest.mark.parametrize(
    ("text", "adults"),
    [
        ("[Passenger 1] and I want a week in Rome from Boston in June. My email is [email]", 2),
        ("A week in Rome from Boston in June for Ms [Passenger 1], [Passenger 2] and [Passenger 10]", 3),
        ("A week in Rome from Boston in June with my wife [Passenger 2], call me on [phone number]", 2),
        ("A week in Rome with [Passenger 2] from Boston in June, pay with card [card details]", 2),
        ("I'm [Passenger 1] and I want a week in Rome from Boston in June", None),
    ],
)
def test_the_offline_engine_reads_past_placeholders(text, adults):
    found = facts(text)
    assert (found.get("adults"), found["nights"], len(found["to"])) == (adults, 7, 1)
    assert understand(text, NEW).unread == []


def test_details_alone_are_answered_with_where_they_belong():
    reading = understand("My passport number is [passport number].", planned("Barcelona"))
    assert (reading.steps, reading.update) == ([placeholders.NOT_NEEDED], {})


def test_too_many_mentions_to_weigh_are_all_taken_out():
    names = Names({"[Passenger 1]": ("Florence", "Example")})
    assert len(list(names.find("to Florence; " * (MOST_WEIGHED + 3)))) == 3
