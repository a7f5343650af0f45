"""A new field of a plan fails here until it is given a value below, and the trip file carries it."""

from dataclasses import MISSING, fields, replace

import pytest
from django.utils.text import slugify

from providers.offers import Condition, Receipt
from tests.trips.exports.files import encoded
from tests.trips.exports.test_tripfile import full_plan
from tests.trips.planning.builders import BARCELONA, MADRID, NOW, at, segment, stay, ticket, train, usd, visit
from trips.exports.tripfile import dump, read
from trips.exports.tripfile.importing import imported
from trips.planning.plan import Item, Memo, Plan, Specialist
from trips.planning.prices import reprice
from trips.planning.settle import settle

# What an import turns into the file's word.
CLAIMS = {"receipt", "booked", "booking_claimed", "pinned", "offer"}


def everything():
    plan = full_plan()
    found = Receipt(source="web", estimated=True, url="https://example.com/prices", fetched_at=NOW)
    own = replace(
        train(MADRID, BARCELONA, "05-13", minutes=160),
        reference="007123",
        service="AVE 3121",
        ticket="there-and-back",
        transfer=True,
        chosen=True,
        booking_claimed=True,
    )
    shop = replace(visit("Shop", BARCELONA, "05-14 10:00"), opening_hours="Mo-Sa 09:00-20:00", price=None)
    plan = replace(plan.with_items(own, shop), title="東京の旅", notes="Pack a hat.\n\n  And boots.")
    memo = Memo(id="a", by=Specialist.SCOUT, topic="Days", text="Go.", sources=(found.url,), found_at=NOW)
    plan = replace(
        plan,
        memos=(memo,),
        items=tuple(replace(item, id=slugify(item.id)) for item in plan.items),
        ideas=tuple(replace(idea, id=slugify(idea.id)) for idea in plan.ideas),
    )
    return reprice(plan, "shop", usd(12), found, per_person=True).plan


def default_of(field):
    return field.default if field.default_factory is MISSING else field.default_factory()


@pytest.mark.parametrize("kind", [Plan, Item, Receipt, Memo])
def test_every_field_is_set_somewhere(kind):
    plan = everything()
    values = {
        Plan: [plan],
        Item: plan.items,
        Receipt: [item.receipt for item in plan.items],
        Memo: plan.memos,
    }[kind]
    unset = [f.name for f in fields(kind) if all(getattr(each, f.name) == default_of(f) for each in values)]
    assert unset == []


def test_every_field_is_written_and_read():
    assert read(encoded(dump(everything(), now=NOW))) == everything()


def test_every_field_but_the_claims_is_imported_as_it_was():
    before = settle(everything())
    after = settle(imported(read(encoded(dump(before, now=NOW))), now=NOW).plan)
    assert replace(after, items=before.items, ideas=before.ideas, prices=before.prices) == before
    assert [(each.item_id, each.price) for each in after.prices] == [
        (each.item_id, each.price) for each in before.prices
    ]
    for was, now in zip((*before.items, *before.ideas), (*after.items, *after.ideas), strict=True):
        assert replace(now, **{name: getattr(was, name) for name in CLAIMS}) == was


def test_the_terms_of_offers_are_kept():
    flights = [segment("BCN", "MAD", "05-15 09:00", "05-15 10:30")]
    (flight,) = ticket(flights, id="hop", fare="Basic Economy", changes=Condition(False))
    deadline = at("05-12 18:00", MADRID.zone)
    room = stay(MADRID, "05-15", "05-16", id="room", refundable=True, free_cancellation_until=deadline)
    plan = imported(read(encoded(dump(Plan(items=(flight, room)), now=NOW))), now=NOW).plan
    fare, rate = (item.offer for item in plan.items)
    assert (fare.fare, fare.changes) == ("Basic Economy", Condition(False))
    assert (rate.refundable, rate.free_cancellation_until.isoformat()) == (True, deadline.isoformat())
