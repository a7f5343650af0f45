import csv
import io
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from dateutil.tz import tzical
from icalendar import Calendar
from markdown_it import MarkdownIt

from providers.money import Money
from providers.offers import GOOGLE_PLACES, Receipt
from tests.trips.exports.files import bare, encoded, with_item
from tests.trips.planning.builders import (
    BARCELONA,
    COUPLE,
    NOW,
    barcelona_week,
    flight,
    meal,
    segment,
    sight,
    stay,
    ticket,
    trip,
    visit,
)
from trips.exports import tripfile
from trips.exports.document import document_of
from trips.exports.formats import FORMATS, file_name
from trips.exports.ics import ics_of
from trips.exports.text import text_of
from trips.planning.budget import budget_of
from trips.planning.items import activity


def document(source, locale="en_US"):
    plan = tripfile.read(encoded(source)) if isinstance(source, dict) else source
    return document_of(plan, now=NOW, locale=locale)


def exported(source, extension, **options):
    return FORMATS[extension].render(document(source, **options)).decode()


def events(source, **options):
    return Calendar.from_ical(ics_of(document(source), **options)).walk("VEVENT")


def rows(source, delimiter=",", **options):
    text = exported(source, "csv", **options)
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:]), delimiter=delimiter))


def texts(source):
    calendar = exported(source, "ics").replace("\r\n ", "")
    return [text_of(document(source)), calendar, exported(source, "csv"), exported(source, "md")]


def test_every_format_has_the_plans_order_whatever_the_files():
    items = [
        {"kind": "meal", "title": "Supper", "start": "2027-05-10T20:00"},
        {"kind": "stay", "title": "Hotel Neri", "start": "2027-05-10T16:00", "end": "2027-05-17T11:00"},
        {"kind": "flight", "title": "LHR to BCN", "start": "2027-05-10T10:00", "end": "2027-05-10T13:10"},
    ]
    for text in texts(bare(items=items)):
        assert text.index("LHR to BCN") < text.index("Hotel Neri") < text.index("Supper")


def test_every_format_has_samples_references_notes_and_credits():
    credited = sight("Park", credits=("Wikivoyage (CC BY-SA 4.0)",))
    plan = barcelona_week(
        replace(activity(credited, COUPLE), start=date(2027, 5, 12), note="Bring a hat", reference="XK42"),
        visit("Made-up tour", BARCELONA, "05-11 10:00", receipt=Receipt(source="sample", synthetic=True)),
    )
    for text in texts(plan):
        for expected in ("XK42", "Bring a hat", "CC BY-SA 4.0", "is made up", "on sample prices"):
            assert expected in text


def test_the_trips_notes_are_in_all_but_the_costs():
    text, calendar, _, markdown = texts(bare(notes="Passports\n\nAdapters"))
    assert all("Passports" in each and "Adapters" in each for each in (text, calendar, markdown))


def test_no_format_has_the_details_of_googles_places():
    found = sight(
        "Casa", receipt=Receipt(source=GOOGLE_PLACES), description="Secret", price=Money.of(77, "USD")
    )
    plan = barcelona_week(replace(activity(found, COUPLE), start=date(2027, 5, 12)))
    assert "154" in text_of(document_of(plan, now=NOW, kept=False))
    for text in texts(plan):
        assert "Casa" in text
        assert "Google Maps" in text
        assert not any(detail in text for detail in ("Secret", "$154", "154.00"))
    assert "GEO" not in next(event for event in events(plan) if event["SUMMARY"] == "Casa")


@pytest.mark.parametrize(
    ("leg", "length"),
    [
        (flight("HND", "LAX", "04-12 00:05", "04-11 18:10"), timedelta(hours=10, minutes=5)),
        (flight("FRA", "LAX", "04-16 10:40", "04-16 13:10"), timedelta(hours=11, minutes=30)),
    ],
)
def test_each_end_of_a_flight_is_at_its_true_instant(leg, length):
    calendar = Calendar.from_ical(exported(trip([], leg), "ics"))
    (event,) = calendar.walk("VEVENT")
    # By the file's own zone rules, as a program with no zone database would read it.
    rules = "".join(zone.to_ical().decode() for zone in calendar.walk("VTIMEZONE"))
    zones = tzical(io.StringIO(rules))
    start, end = (
        event[name].dt.replace(tzinfo=zones.get(event[name].params["TZID"])).astimezone(UTC)
        for name in ("DTSTART", "DTEND")
    )
    assert (start, end - start) == (leg.start, length)
    assert event["DTEND"].params["TZID"] == "America/Los_Angeles"
    assert f"Airport ({leg.origin.name})" in event["LOCATION"]


def test_an_hour_that_happens_twice_keeps_its_instant():
    stops = [{"name": "Barcelona", "country": "ES", "arrive": "2027-10-30", "depart": "2027-11-01"}]
    (event,) = events(with_item(start="2027-10-31T02:30:00+01:00") | {"stops": stops})
    assert event["DTSTART"].to_ical() == b"20271031T013000Z"


def test_a_stay_and_an_untimed_visit_are_whole_days():
    hotel, park = events(trip([], stay(BARCELONA, "12-03", "12-05"), visit("Park", BARCELONA, "12-04")))
    assert (hotel["DTSTART"].dt, hotel["DTEND"].dt) == (date(2027, 12, 3), date(2027, 12, 5))
    assert (park["DTSTART"].dt, park["DTEND"].dt) == (date(2027, 12, 4), date(2027, 12, 5))


def test_ids_survive_a_new_quote_and_a_move():
    def ids(quote, day, trip_id="one"):
        plan = trip(
            [],
            *ticket([segment("SFO", "BCN", f"05-0{day} 15:10", f"05-0{day + 1} 11:05")], id=quote),
            stay(BARCELONA, f"05-0{day + 1}", "05-17", id=f"stay-{quote}"),
            visit("Park", BARCELONA, f"05-1{day} 10:00"),
            visit("Park", BARCELONA, "05-16 10:00", id="again"),
            *(meal("Lunch", BARCELONA, f"05-1{each} 13:00") for each in (1, 2)),
        )
        return {str(event["UID"]) for event in events(plan, trip_id=trip_id)}

    assert len(ids("a", 1)) == 6
    assert ids("a", 1) == ids("b", 3)
    assert ids("a", 1).isdisjoint(ids("a", 1, trip_id="two"))


def test_a_later_export_of_a_file_supersedes_an_earlier_one():
    first, later = (events(bare(), changed_at=datetime(2027, 1, day, tzinfo=UTC))[0] for day in (1, 2))
    assert first["UID"] == later["UID"]
    assert first["SEQUENCE"] < later["SEQUENCE"]
    assert first["DTSTAMP"].dt < later["DTSTAMP"].dt


def test_text_cannot_add_to_a_calendar():
    words = "a\r\nEND:VEVENT\r\nBEGIN:VEVENT\r\nSUMMARY:x;y,z"
    plan = replace(trip([], visit(words, BARCELONA, "05-11 10:00", note=words, reference=words)), title=words)
    (event,) = events(plan)
    assert event["SUMMARY"].endswith("SUMMARY:x;y,z")


def test_costs_add_up_and_keep_their_own_currency():
    prices = [
        Money.of("15.55", "EUR"),
        Money.of(1500, "JPY"),
        Money.of("1.234", "JOD"),
        Money.of(9, "KZT"),
        None,
    ]
    plan = trip([], *(visit(f"V{n}", BARCELONA, "05-11 10:00", price=p) for n, p in enumerate(prices)))
    *items, total = rows(plan)
    assert [row["Amount"] for row in items] == ["15.55", "1500", "1.234", "9.00", ""]
    converted = sum(Decimal(row["Amount in USD"]) for row in items[:3])
    assert converted == Decimal(total["Amount in USD"]) == budget_of(plan).total.amount
    assert [row["Amount in USD"] for row in items[3:]] == ["", ""]
    assert "not in the total" in items[3]["Note"]
    assert items[4]["Basis"] == "unknown"
    assert rows(plan, ";", locale="de_DE")[0]["Amount"] == "15,55"


def test_an_unknown_total_is_not_zero():
    assert rows(with_item())[-1]["Amount in USD"] == ""


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " \r=1", "＝1", "a;=1"])
def test_no_cell_is_a_formula(formula):
    item = visit(formula, BARCELONA, "05-11 10:00", note=formula, reference=formula)
    row = rows(trip([], item))[0]
    assert all(row[name].split(";")[-1].startswith("'") for name in ("Item", "Note", "Reference"))


@pytest.mark.parametrize(
    "words", ["<b>x</b> [a](b) ![c](d) *e* _f_ `g` ~~h~~ a|b &amp;", "# x", "12. x", "- x"]
)
def test_markdown_shows_text_as_it_was_written(words):
    def parsed(text):
        plan = replace(trip([], visit(text, BARCELONA, "05-11 10:00", note=text)), title=text)
        tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(exported(plan, "md"))
        return [each for token in tokens for each in token.children or [token]]

    assert [token.type for token in parsed(words)] == [token.type for token in parsed("plain")]
    assert [token.content for token in parsed(words)].count(words) == 3


@pytest.mark.parametrize(
    ("title", "name"), [("東京の旅", "東京の旅.pdf"), ('../a/b: "c"\r\n', "a b c.pdf"), ("..", "Trip.pdf")]
)
def test_file_names(title, name):
    assert file_name(title, "pdf") == name
