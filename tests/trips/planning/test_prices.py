from dataclasses import replace

import pytest

from providers.money import Money
from providers.offers import Receipt
from providers.queries import Party
from tests.trips.planning.builders import NOW, barcelona_week, day, with_brief
from tests.trips.planning.schedule.reading import sights
from trips.planning.items import activity
from trips.planning.plan import Item, Kind, PlanError
from trips.planning.prices import reprice
from trips.planning.schedule import schedule
from trips.planning.settle import settle

WEB = Receipt(source="web", estimated=True, url="https://guide.example/", fetched_at=NOW)
SIGHT = replace(sights(1)[0], price=Money.of(10, "EUR"), receipt=Receipt(source="starter", estimated=True))
FLAT = Item(id="flat", kind=Kind.STAY, title="A flat", start=day("05-10"), end=day("05-17"))


def euros(amount):
    return Money.of(amount, "EUR")


def holding(item):
    return barcelona_week().with_items(item)


def test_a_price_each_follows_the_party_through_replanning():
    plan = reprice(schedule(barcelona_week(), [SIGHT]), SIGHT.id, euros(26), WEB, per_person=True).plan
    assert (settle(plan).item(SIGHT.id).price, plan.item(SIGHT.id).receipt) == (euros(52), WEB)
    item = settle(schedule(with_brief(plan, party=Party(3)), [SIGHT], afresh=True)).item(SIGHT.id)
    assert (item.price, item.receipt) == (euros(78), WEB)


def test_a_price_for_all_lapses_with_the_party():
    plan = reprice(holding(activity(SIGHT, Party(2))), SIGHT.id, euros(45), WEB).plan
    assert settle(plan).item(SIGHT.id).price == euros(45)
    item = settle(with_brief(plan, party=Party(3))).item(SIGHT.id)
    assert (item.price, item.receipt) == (euros(30), SIGHT.receipt)


def test_a_stays_price_lapses_with_its_dates_even_after_two_estimates():
    plan = reprice(reprice(holding(FLAT), "flat", euros(600), WEB).plan, "flat", euros(700), WEB).plan
    assert settle(plan).item("flat").price == euros(700)
    shorter = settle(plan.with_items(replace(plan.item("flat"), end=day("05-15")))).item("flat")
    assert (shorter.price, shorter.receipt) == (None, FLAT.receipt)


def test_a_live_quote_displaces_an_estimate():
    quoted = replace(FLAT, price=euros(810), receipt=Receipt(source="serpapi"))
    plan = reprice(holding(FLAT), "flat", euros(700), WEB).plan
    assert settle(plan.with_items(quoted)).item("flat") == quoted


@pytest.mark.parametrize(
    ("fields", "reason"), [({"booked": True}, "booked"), ({"price": euros(1)}, "real price")]
)
def test_only_a_real_price_replaces_a_real_or_booked_one(fields, reason):
    plan = holding(replace(FLAT, **fields))
    with pytest.raises(PlanError, match=reason):
        reprice(plan, "flat", euros(700), WEB)
    paid = reprice(plan, "flat", euros(700), Receipt(source="traveller")).plan
    assert settle(paid).item("flat").price == euros(700)


def test_a_booked_sight_keeps_its_stated_price():
    plan = holding(replace(activity(SIGHT, Party(2)), booked=True))
    paid = reprice(plan, SIGHT.id, euros(33), Receipt(source="traveller")).plan
    assert settle(with_brief(paid, party=Party(4))).item(SIGHT.id).price == euros(33)


def test_allowances_are_not_repriced():
    with pytest.raises(PlanError, match="allowance"):
        reprice(settle(holding(FLAT)), "allowance-food", euros(700), WEB)
