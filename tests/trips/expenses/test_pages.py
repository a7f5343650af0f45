import csv
import io
from dataclasses import replace
from datetime import date
from decimal import Decimal
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from providers import rates
from providers.money import Money
from tests.page_kit import MARKUP, Page, joined
from trips import changes
from trips.expenses import people
from trips.expenses.ledger import Ledger
from trips.models import public_id
from trips.planning.plan import Change


class Tab(Page):
    def send(self, route, **data):
        response = self.client.post(reverse(f"expenses:{route}", args=[self.access.trip.pk]), data)
        self.saved = response.get("HX-Trigger") == "saved"
        return unescape(response.text) if response.status_code == 200 else response.status_code

    def spend(self, **data):
        ids = [each.pk for each in self.ledger.roster.people]
        usual = {"kind": "expense", "key": public_id(), "into": self.ledger.currency, "title": "Dinner"}
        usual |= {"amount": "84", "currency": "USD", "payer": ids[0], "people": ids, "split": "equal"}
        return self.send("save", **usual | {"day": "2027-05-01", "category": "food"} | data)

    @property
    def ledger(self):
        return Ledger(self.trip)

    @property
    def owed(self):
        return {each.person.name: str(each.balance) for each in self.ledger.standings}


@pytest.fixture
def tab(client, user):
    tab = Tab(client, changes.create(user))
    tab.send("add_people", names="Sam")
    tab.me, tab.sam = (each.pk for each in tab.ledger.roster.people)
    return tab


def test_a_debt_can_be_marked_paid_again_once_its_payment_is_edited_to_another_payer(tab):
    tab.spend()
    tab.send("add_people", names="Ana")
    ana, [debt] = tab.ledger.roster.people[-1].pk, tab.ledger.debts
    paid = {"kind": "payment", "amount": "42", "payer": tab.sam, "taker": tab.me}
    tab.spend(**paid, key=debt.key)
    tab.spend(**paid | {"payer": ana}, id=tab.trip.expenses.get(key=debt.key).pk, version=1)
    tab.spend(amount="42", people=[ana])  # which is what Ana's payment was for
    [debt] = tab.ledger.debts
    tab.spend(**paid, key=debt.key)
    assert not tab.ledger.debts


def test_splits_refunds_and_settling(tab):
    tab.spend(key="twice")
    tab.spend(key="twice")
    tab.spend(amount="30", split="shares", **{f"shares_{tab.sam}": "2"})
    exact = {"amount": "12,50", "split": "exact", f"exact_{tab.sam}": "10"}
    assert "$2.50 less" in tab.spend(**exact)
    tab.spend(**exact, **{f"exact_{tab.me}": "2.50"})
    tab.spend(kind="refund", amount="20")
    assert tab.owed == {"traveller": "$62", "Sam": "-$62"}
    [debt] = tab.ledger.debts
    for _ in range(2):
        tab.spend(kind="payment", key=debt.key, payer=tab.sam, taker=tab.me, amount="62")
    assert "Everyone is settled up" in tab.tab("expenses")
    assert str(tab.ledger.spent) == "$106.50"


def test_bad_input_is_named(tab):
    for data, told in [
        ({"amount": "-5"}, "not an amount"),
        ({"amount": "0"}, "more than zero"),
        ({"amount": "999999999999"}, "too large"),
        ({"currency": "QQQ"}, "not a currency"),
        ({"currency": "DEM"}, "no exchange rate"),
        ({"currency": "EUR", "rate": "0"}, "A rate lies"),
        ({"people": []}, "at least one"),
        ({"payer": 99999}, "valid choice"),
        ({"kind": "payment", "taker": tab.me}, "one person to another"),
    ]:
        assert told in tab.spend(**data)
    assert not tab.ledger.entries


def test_only_a_correction_moves_a_balance(tab, monkeypatch):
    tab.spend(currency="eur")
    [expense], before = tab.ledger.entries, tab.owed
    monkeypatch.setitem(rates._BUNDLED, "USD", rates.Rate("USD", Decimal(3), date.today(), "Test"))
    in_yen = lambda plan: replace(plan, brief=replace(plan.brief, budget=Money.of(9000, "JPY")))  # noqa: E731
    changes.apply(tab.access, lambda plan: Change(in_yen(plan), "Yen"))
    tab.spend(id=expense.pk, version=1, currency="EUR", rate=expense.plain_rate, title="Supper")
    assert tab.saved
    assert tab.owed == before
    assert "kept in USD, though the plan is in JPY" in tab.tab("expenses")

    assert "it is now “Supper”" in tab.spend(id=expense.pk, version=1)
    assert "changed this" in tab.send("delete", id=expense.pk, version=1)
    tab.spend(id=expense.pk, version=2, currency="EUR", charged="100")
    assert tab.owed["Sam"] == "-$50"
    tab.send("set_currency", currency="EUR")
    assert tab.owed["Sam"] == "-€42"


def test_a_member_is_matched_and_outlasts_their_account(tab, stranger):
    tab.spend()
    joined(tab.access, stranger)
    member = tab.ledger.roster.of(stranger.pk).pk
    tab.spend(amount="10", payer=member, people=[tab.me])
    tab.send("save_person", id=tab.sam, name="Sam", member=member)
    assert tab.owed == {"traveller": "$32", "Sam": "-$32"}
    tab.trip.memberships.all().delete()
    assert "has left" in tab.tab("expenses")
    stranger.delete()
    assert tab.owed == {"traveller": "$32", "Sam": "-$32"}
    assert "part of an expense" in tab.send("remove_person", id=tab.sam)
    tab.trip.delete()


def test_a_viewer_only_reads(tab, client, stranger):
    tab.spend(title=MARKUP)
    viewer = Tab(client, joined(tab.access, stranger, "viewer"))
    html = client.get(viewer.url("panel", "expenses")).text
    assert "$42" in html
    assert "<img" not in html
    assert "hx-post" not in html
    assert viewer.spend() == viewer.send("add_people", names="Ana") == 403


def test_the_csv_is_safe_and_adds_up(tab, client):
    [odd] = people.add(tab.access, ["@Ana"])
    tab.spend(title="=1+1", payer=odd.pk, amount="1.234", currency="JOD", rate="1,5")
    body = client.get(reverse("expenses:download", args=[tab.trip.pk])).content.decode("utf-8-sig")
    head, row, total = csv.reader(io.StringIO(body))
    assert (head[-1], row[3], row[4], row[6], row[9]) == ("'@Ana", "'=1+1", "'@Ana", "1.234", "1.85")
    assert sum(map(Decimal, total[-3:])) == 0


def test_the_tab_takes_no_more_queries_for_more_expenses(tab):
    counts = []
    for _ in range(3):
        tab.spend()
        tab.spend(kind="payment", payer=tab.sam, taker=tab.me, amount="1")
        with CaptureQueriesContext(connection) as queries:
            tab.tab("expenses")
        counts.append(len(queries))
    assert counts[1] == counts[2]
