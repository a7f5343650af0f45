from dataclasses import replace
from decimal import Decimal

import pytest
from django.utils import timezone

from providers.rates import Rates
from tests.page_kit import planned
from tests.standins.duffel import LIVE_TOKEN
from tests.trips.bookings.kit import first, staged, with_offer_changed
from trips import changes
from trips.bookings import commit, rules
from trips.bookings.models import Proposal, Seller
from trips.escalations import answering
from trips.escalations.models import Escalation, Remark
from trips.planning.plan import Change, Kind

pytestmark = pytest.mark.django_db


@pytest.fixture
def allow(django_user_model):
    staff = django_user_model.objects.create_superuser("staff@example.com")
    return lambda proposal: answering.answer(
        proposal.escalations.get(status=Escalation.Status.OPEN), staff, Remark.Kind.APPROVED
    )


def test_a_trips_own_rates_do_not_move_the_cap(user, settings):
    access = planned(user)
    settings.VOYAGER_SPENDING_CAP = Rates().convert(first(access, Kind.STAY).price / 2, "EUR")
    claimed = Rates((replace(Rates().rate("USD"), per_euro=Decimal(100), source="the imported file"),))
    changes.apply(access, lambda plan: Change(replace(plan, rates=claimed), "Imported"))
    assert rules.is_over_cap(staged(access, Kind.STAY))


def test_staff_are_asked_when_another_booking_takes_a_card_over(user, settings, allow):
    access = planned(user)
    flight, stay = staged(access, Kind.FLIGHT), staged(access, Kind.STAY)
    settings.VOYAGER_SPENDING_CAP = max(flight.money, stay.money)
    commit.approve(access, flight.pk)
    allow(stay)
    assert rules.obstacle(stay) == ""


def test_staff_are_asked_again_if_the_total_grew_while_they_read(user, settings, allow):
    access = planned(user)
    cheap, dear = sorted((Kind.FLIGHT, Kind.STAY), key=lambda kind: first(access, kind).price)
    settings.VOYAGER_SPENDING_CAP = first(access, cheap).price
    held = staged(access, dear)
    commit.approve(access, staged(access, cheap).pk)
    allow(held)
    assert "asked about the new total" in access.trip.notices.get().text
    allow(held)
    assert rules.obstacle(held) == ""


def test_allowing_a_rehearsal_allows_no_real_order(user, settings, allow):
    access = planned(user)
    settings.VOYAGER_SPENDING_CAP = first(access, Kind.FLIGHT).price / 2
    practice = staged(access, Kind.FLIGHT)
    allow(practice)
    assert not rules.is_over_cap(practice)
    assert rules.is_over_cap(
        Proposal(
            trip=access.trip, seller=Seller.DUFFEL_LIVE, amount=practice.amount, currency=practice.currency
        )
    )


def test_a_lapsed_test_offer_found_again_live_is_no_test_order(flying, settings):
    lapsed = replace(first(flying, Kind.FLIGHT).receipt, expires_at=timezone.now())
    access = with_offer_changed(flying, Kind.FLIGHT, receipt=lapsed)
    settings.DUFFEL_API_TOKEN = LIVE_TOKEN
    proposal = staged(access, Kind.FLIGHT)
    assert (proposal.items[0].is_sample, proposal.seller) == (False, Seller.ELSEWHERE)
