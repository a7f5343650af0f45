from datetime import timedelta

import pytest

from providers.money import Money
from tests.page_kit import START, Page, as_submitted, planned
from trips.forms.brief import BriefForm
from trips.planning.briefing import first_plan
from trips.planning.updates import RequirementsUpdate


def save(page, **changed):
    trip = page.trip
    return page.post("save_brief", **as_submitted(BriefForm(trip.plan)) | {"seen": trip.revision} | changed)


def test_every_requirement_has_a_field():
    assert set(RequirementsUpdate.model_fields) <= set(BriefForm.base_fields)


def test_only_what_changed_is_sent_and_fixed_days_survive(user):
    days = [START + timedelta(days=3), START + timedelta(days=4)]
    wanted = {"nonstop": True, "must_see": ["Colosseum"], "diets": ["vegan"], "day_start": "10:00"}
    rome = {"place": "Rome", "present_on": days, "arrive_by": "train"}
    plan = planned(user, "Florence", rome, nights=5, children=[7, None], requirements=wanted).trip.plan
    untouched = as_submitted(BriefForm(plan))

    form = BriefForm(plan, untouched)
    assert form.is_valid()
    assert form.update.model_fields_set == set()

    form = BriefForm(plan, untouched | {"nights_1": "3", "nonstop": ""})
    assert form.is_valid()
    assert form.update.model_fields_set == {"destinations", "requirements"}
    assert form.update.requirements.model_dump(exclude_unset=True) == {"nonstop": False}
    kept = form.update.destinations[1]
    assert (kept.nights, kept.present_on, kept.arrive_by) == (3, days, "train")


@pytest.mark.parametrize(
    ("typed", "amount"), [("1.150,32", "1150.32"), ("12,50", "12.50"), ("€1,150.32", "1150.32")]
)
def test_amounts_are_read_as_people_type_them(typed, amount):
    form = BriefForm(first_plan("", "USD"), {"budget": typed, "currency": "EUR"})
    assert form.is_valid()
    assert (str(form.update.budget.amount), form.update.budget.currency) == (amount, "EUR")


def test_a_problem_is_named_and_nothing_is_saved(page):
    for changed, problem in [
        ({"budget": "lots"}, "is not an amount"),
        ({"budget": "€900"}, "is not an amount"),
        ({"ages": "7, 40"}, "from 0 to 17"),
        ({"place_0": "Xqzzyville", "adults": 3}, "Xqzzyville"),
        ({"end": START - timedelta(days=2)}, "before the departure"),
        ({"cuisines": "\n".join("abcdefghijklm")}, "at most 10"),
    ]:
        assert problem in save(page, **changed)
        assert not page.saved
    assert page.trip.revision == 1


def test_an_old_form_does_not_change_back_a_newer_change(page):
    old = as_submitted(BriefForm(page.plan)) | {"seen": 1}
    save(page, adults=3)
    page.post("save_brief", **old | {"pace": 0})
    assert (page.plan.brief.party.adults, page.plan.brief.pace) == (3, "relaxed")


def test_an_allowance_is_set_alone(client, user):
    page = Page(client, planned(user))
    page.post("save_allowances", food_per_day="12,50", local_transport_per_day="")
    assert page.plan.item("allowance-food").price == Money.of(50, "USD")
    assert page.plan.brief.local_transport_per_day is None
