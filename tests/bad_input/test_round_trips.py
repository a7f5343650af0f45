"""Write a known value as a person might, read it with Voyager's parser, and get the same value."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel.numbers import format_decimal, get_currency_precision
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.storable import storable_text
from providers import atlas
from providers.money import Money, parse_amount
from providers.sources.wikivoyage._hours import read_hours
from tests.agent.offline.kit import TODAY, facts
from tests.bad_input.parsers import NOW
from tests.trips.exports.files import encoded, with_item
from trips.exports import tripfile
from trips.planning.schedule.hours import open_spans

MONDAY = date(2027, 5, 10)
DAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]
CURRENCIES = st.sampled_from(["USD", "EUR", "JPY", "KWD"])


def seeded(examples):
    return settings(derandomize=True, deadline=None, database=None, max_examples=examples)


def ordered_pairs(numbers):
    return st.sets(numbers, min_size=2, max_size=2).map(sorted)


def money(units, currency):
    return Money(Decimal(units).scaleb(-get_currency_precision(currency)), currency)


@seeded(100)
@given(st.integers(0, 10**12 - 1), CURRENCIES, st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "en_IN"]))
def test_an_amount_is_read_as_any_country_writes_it(units, currency, locale):
    if currency == "KWD":
        locale = "en_US"  # a German's 1,250 dinars can't be told from an American's
    meant = money(units, currency)
    pattern = "#,##,##0" if locale == "en_IN" else "#,##0"
    if places := get_currency_precision(currency):
        pattern += "." + "0" * places
    assert parse_amount(format_decimal(meant.amount, pattern, locale), currency) == meant


@seeded(60)
@given(ordered_pairs(st.integers(0, 6)), ordered_pairs(st.integers(2, 47)), st.booleans())
def test_a_guides_hours_open_on_just_those_days_and_times(days, half_hours, twelve_hour):
    """From one o'clock, since Voyager declines to guess what opening at "12AM" means."""

    def written(minutes):
        hour, minute = divmod(minutes, 60)
        if twelve_hour:
            return f"{hour % 12 or 12}:{minute:02}{'PM' if hour >= 12 else 'AM'}"
        return f"{hour:02}:{minute:02}"

    (first, last), (opens, closes) = days, (30 * each for each in half_hours)
    hours = read_hours(f"{DAYS[first]}-{DAYS[last]} {written(opens)}-{written(closes)}")
    place = atlas.find("Barcelona").place
    week = [open_spans(hours, place, MONDAY + timedelta(day)) for day in range(7)]
    assert week == [((opens, closes),) if first <= day <= last else () for day in range(7)]


@seeded(40)
@given(
    towns=st.permutations(["Lisbon", "Tokyo", "Oslo", "Nairobi"]),
    start=st.dates(TODAY + timedelta(1), TODAY + timedelta(700)),
    style=st.sampled_from(["{0:%Y-%m-%d}", "{0.day} {0:%B %Y}", "{0:%b} {0.day}, {0:%Y}"]),
    nights=st.integers(2, 60),
    adults=st.integers(2, 20),
    euros=st.integers(500, 900_000),
    order=st.permutations(range(4)),
)
def test_a_request_gives_back_its_facts_in_any_order(towns, start, style, nights, adults, euros, order):
    details = [f"leaving {style.format(start)}", f"{nights} nights", f"{adults} adults", f"budget €{euros:,}"]
    found = facts(", ".join([f"From {towns[0]} to {towns[1]}", *(details[at] for at in order)]))
    assert found["origin"].startswith(towns[0])
    assert [name.split(",")[0] for name in found["to"]] == [towns[1]]
    assert (str(found["start"]), found["nights"], found["adults"]) == (str(start), nights, adults)
    assert found["budget"] == f"{euros} EUR"


@seeded(30)
@given(
    st.text(min_size=1, max_size=60).map(lambda text: f"<{storable_text(text)}>"),
    st.integers(0, 10**12 - 1),
    CURRENCIES,
)
def test_a_trip_file_keeps_any_text_and_price(text, units, currency):
    price = money(units, currency)
    document = with_item(title=text, note=text, price={"amount": str(price.amount), "currency": currency})
    written = tripfile.dump(tripfile.read(encoded(document)), now=NOW)
    (item,) = tripfile.read(encoded(written)).items
    assert (item.title, item.note, item.price) == (text, text, price)


@seeded(50)
@given(st.text(st.characters() | st.characters(categories=["Cs"]) | st.just("\0")))
def test_storable_text_loses_only_what_a_database_would_refuse(text):
    stored = storable_text(text)
    assert b"\0" not in stored.encode()
    assert storable_text(stored) == stored
    letters = iter(stored)
    assert all(letter in letters for letter in text if letter != "\0" and not "\ud800" <= letter <= "\udfff")


def test_rounding_cannot_carry_an_amount_over_the_limit():
    with pytest.raises(ValueError, match="under a trillion"):
        parse_amount("999999999999,50", "JPY")
    with pytest.raises(tripfile.TripFileError, match="a trillion or more"):
        tripfile.read(encoded(with_item(price={"amount": "999999999999.5", "currency": "JPY"})))
