"""Hours and prices as guides write them. The sentences are model-written."""

from datetime import datetime

import pytest
from opening_hours import OpeningHours

from providers.money import Money
from providers.sources.wikivoyage._hours import read_hours
from providers.sources.written_prices import read_price


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("M-Sa 8:30AM-5PM, Su 9AM-6PM", "Mo-Sa 08:30-17:00; Su 09:00-18:00"),
        ("W–M 10:00–18:00", "Mo,We-Su 10:00-18:00"),
        ("9 a.m. to 5 p.m. daily", "09:00-17:00"),
        ("Tuesday to Sunday, 10.00 - 17.30 (last entry 17:00)", "Tu-Su 10:00-17:30"),
        ("Sa Su 1-5PM", "Sa-Su 13:00-17:00"),
        ("M-F 11-2PM", "Mo-Fr 11:00-14:00"),
        ("Daily noon-midnight", "12:00-24:00"),
        ("24 hours daily", "24/7"),
        ("Dawn to dusk", "sunrise-sunset"),
        ("10:00-17:00, closed M", "Tu-Su 10:00-17:00"),
        ("10:00-17:00; Mondays closed", "Tu-Su 10:00-17:00"),
        ("Closed Mondays. 10:00-17:00", "Tu-Su 10:00-17:00"),
        ("Daily 10:00-18:00, Th 10:00-21:00", "Mo-We,Fr-Su 10:00-18:00; Th 10:00-21:00"),
        ("M-F 12:00-14:00, M-Sa 18:00-22:00", "Mo-Fr 12:00-14:00,18:00-22:00; Sa 18:00-22:00"),
        ("9AM-5PM M-F, 10AM-4PM Sa", "Mo-Fr 09:00-17:00; Sa 10:00-16:00"),
        (
            "Apr-Oct: daily 09:00-19:00; Nov-Mar: Tu-Su 10:00-16:00",
            "Apr-Oct 09:00-19:00; Nov-Mar Tu-Su 10:00-16:00",
        ),
        ("1 May-15 Sep 09:00-18:00", "May 01-Sep 15 09:00-18:00"),
        ("Apr-Oct 10-18", "Apr-Oct 10:00-18:00"),
        ("Tu-Su 9h30-18h00, closed 1 Jan and Dec 25", "Tu-Su 09:30-18:00; Jan 01 off; Dec 25 off"),
        ("M-F 09:00-16:00, closed on public holidays", "Mo-Fr 09:00-16:00; PH off"),
        ("Daily 09:00-17:00 except M", "Tu-Su 09:00-17:00"),
        ("Daily 09:00-17:00 (last entry 16:30. Closed M)", "Tu-Su 09:00-17:00"),
    ],
)
def test_usual_hours_are_understood(written, meant):
    assert read_hours(written) == meant


@pytest.mark.parametrize(
    "written",
    [
        "9-5",
        "9:00-5:00",
        "8-9PM",
        "12AM-5PM",
        "10:00-25:00",
        "Summer 09:00-19:00, winter 10:00-16:00",
        "Tours at 10:00 and 14:00",
        "First Sunday of the month 10:00-16:00",
        "Daily 10:00-18:00, Th until 21:00",
        "Daily 09:00-13:00, Su 14:00-18:00",
        "10:00-18:00, Su 12:00-16:00",
        "Tu-Su 10:00-18:00, closed 13:00-14:00",
        "Tu-Su and holidays 10:00-18:00",
        "M-F 9AM-5PM, Sa by appointment",
        "Apr-Oct 09:00-18:00, Jul-Aug Sa 09:00-22:00",
        "Apr-Oct",
        "Daily",
        "Sa-Su closed",
    ],
)
def test_doubtful_hours_are_unknown(written):
    assert read_hours(written) is None


def test_a_night_runs_into_a_day_that_has_other_hours():
    hours = OpeningHours(read_hours("Su-Th 18:00-02:00, F Sa 18:00-04:00"))
    assert hours.is_open(datetime(2027, 5, 14, 1))  # Thursday night
    assert not hours.is_open(datetime(2027, 5, 14, 3))
    assert hours.is_open(datetime(2027, 5, 16, 3))


@pytest.mark.parametrize(
    ("written", "country", "meant"),
    [
        ("Free", "JP", "0 JPY"),
        ("Free admission, donations welcome", "GB", "0 GBP"),
        ("€12,50", "DE", "12.50 EUR"),
        ("c. ¥1,300", "JP", "1300 JPY"),
        ("¥60", "CN", "60 CNY"),
        ("Adults $25, children $10", "CA", "25 CAD"),
        ("Children free, adults £9.50", "GB", "9.50 GBP"),
        ("$10/adult, $5/child", "US", "10 USD"),
        ("€8 (students €4)", "PT", "8 EUR"),
        ("120 kr", "DK", "120 DKK"),
        ("Rp 50.000", "ID", "50000 IDR"),
        ("US$37", "KH", "37 USD"),
        ("250 Kč", "CZ", "250 CZK"),
        ("CHF 18", "CH", "18 CHF"),
        ("Indians ₹50, foreigners ₹1100", "IN", "1100 INR"),
        ("12", "FR", "12 EUR"),
    ],
)
def test_an_adults_price_is_understood(written, country, meant):
    assert read_price(written, country) == Money.of(*meant.split())


@pytest.mark.parametrize(
    "written",
    [
        "Free for children",
        "Free on Sundays",
        "Free (under 18), €10",
        "€5 (students)",
        "€5-15",
        "€10/€5",
        "From €20",
        "€3 per hour",
        "Tower: adults €5",
        "Free; tower €5, children €2",
        "€€",
        "$80",
        "120 kr",
        "99999999999999999",
    ],
)
def test_a_doubtful_price_is_unknown(written):
    assert read_price(written, "MX") is None


def test_a_meal_costs_the_middle_of_its_range_and_is_never_free():
    assert read_price("Mains $12-18", "US", meal=True) == Money.of(15, "USD")
    assert read_price("Free", "US", meal=True) is None
