from datetime import date
from decimal import Decimal

import pytest

from providers.queries import RatesQuery
from providers.sources.base import SourceError
from providers.sources.frankfurter import Frankfurter
from tests.standins.base import Response
from tests.standins.frankfurter import FrankfurterStandIn

ROW = {"date": "2026-12-24", "base": "EUR", "quote": "USD", "rate": 1.1}


@pytest.fixture
def frankfurter(settings, db):
    with FrankfurterStandIn() as standin:
        standin.configure(settings)
        yield standin


def test_rates_are_exact_dated_and_reach_beyond_the_ecb(frankfurter):
    frankfurter.rates["USD"] = 1.1037
    (table,) = Frankfurter().search(RatesQuery())
    rates = {rate.currency: rate for rate in table.rates}
    assert (rates["USD"].per_euro, rates["USD"].as_of) == (Decimal("1.1037"), frankfurter.day)
    assert rates["EUR"].per_euro == 1
    assert "VND" in rates
    assert str(frankfurter.day) in Frankfurter().probe()


def test_each_rate_keeps_its_own_date_and_bad_ones_are_counted(frankfurter):
    changes = [{"rate": 0}, {"rate": None}, {"rate": "NaN"}, {"quote": "??"}, {"quote": []}, {"base": "GBP"}]
    older = ROW | {"quote": "MAD", "date": "2026-12-18"}
    frankfurter.fault = Response([ROW, older, *(ROW | change for change in changes)])
    table, remark = Frankfurter().search(RatesQuery())
    assert [rate.currency for rate in table.rates] == ["EUR", "MAD", "USD"]
    assert table.rates[1].as_of == date(2026, 12, 18)
    assert "6" in remark.text


@pytest.mark.parametrize("reply", [Response({"rates": {}}), Response([{}]), Response({"message": "no"}, 404)])
def test_an_unreadable_answer_is_a_failure(frankfurter, reply):
    frankfurter.fault = reply
    with pytest.raises(SourceError):
        Frankfurter().search(RatesQuery())
