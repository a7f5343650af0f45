from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from html import unescape
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from providers.money import Money
from trips import changes
from trips.bookings import rules
from trips.bookings.models import Proposal, Seller
from trips.escalations import answering, asking
from trips.escalations.models import Escalation, Remark

pytestmark = pytest.mark.django_db
Reason, Kind = Escalation.Reason, Remark.Kind


@pytest.fixture
def trip(user):
    return changes.create(user).trip


@pytest.fixture
def over_cap(trip, user, settings):
    settings.VOYAGER_SPENDING_CAP = Money.of(500, "USD")
    proposal = Proposal.objects.create(
        trip=trip,
        traveller=user,
        action="book",
        seller=Seller.PRACTICE,
        title="Hotel Example",
        document=[],
        amount=800,
        currency="USD",
        expires_at=timezone.now() + timedelta(hours=1),
    )
    rules.ask_staff_if_over_cap(proposal)
    return Escalation.objects.get()


def visit(client, member, escalation, **answer):
    client.force_login(member)
    url = reverse("admin:escalations_escalation_change", args=[escalation.pk])
    response = client.post(url, answer, follow=True) if answer else client.get(url)
    escalation.refresh_from_db()
    return unescape(response.text) if response.status_code == 200 else response.status_code


def test_approval_lifts_the_cap_and_books_nothing(client, staff, over_cap, trip, user):
    page = visit(client, staff, over_cap)
    assert all(fact in page for fact in (user.email, "Hotel Example", "$500", "$800"))
    assert "can't be closed" in visit(client, staff, over_cap, kind="closed")

    visit(client, staff, over_cap, kind="approved", words="Fine this once.")
    proposal, notice = over_cap.proposal, trip.notices.get()
    assert (proposal.status, rules.obstacle(proposal)) == ("open", "")
    assert list(proposal.steps.values_list("step", "actor")) == [("cap lifted", staff.pk)]
    assert notice.recipient == user
    assert notice.text.startswith("Fine this once.")
    assert "until you give the final approval" in notice.text
    trip.refresh_from_db()
    assert trip.last_change  # which redraws the card


def test_approving_a_lapsed_proposal_says_to_ask_again(staff, over_cap, trip):
    Proposal.objects.update(expires_at=timezone.now())
    answering.answer(over_cap, staff, Kind.APPROVED)
    assert "ask for it again" in trip.notices.get().text


def test_a_decline_ends_the_proposal_and_a_late_answer_keeps_its_words(client, staff, hire, over_cap, trip):
    visit(client, staff, over_cap, kind="declined", words="Too dear.")
    late = visit(client, hire("second"), over_cap, kind="approved", words="Go ahead, enjoy.")
    assert "already been declined" in late
    assert "Go ahead, enjoy." in late
    assert (over_cap.status, over_cap.proposal.status) == ("declined", "declined")
    assert {step.actor for step in over_cap.proposal.steps.all()} == {staff}
    assert "Too dear." in trip.notices.get().text


@pytest.mark.django_db(transaction=True)
def test_of_two_who_answer_at_once_one_decides(hire, over_cap, trip):
    together = Barrier(2)

    def decide(member, kind):
        try:
            escalation = Escalation.objects.get()
            together.wait(10)
            answering.answer(escalation, member, kind)
        except answering.Refused:
            return None
        finally:
            connection.close()
        return kind

    with ThreadPoolExecutor(2) as pool:
        [decided] = filter(None, pool.map(decide, [hire("a"), hire("b")], [Kind.APPROVED, Kind.DECLINED]))
    assert Escalation.objects.get().status == Remark.objects.get().kind == decided
    assert trip.notices.count() == 1


def test_only_a_sole_admin_answers_their_own(client, hire, over_cap, user):
    user.is_staff = user.is_superuser = True
    user.save()
    hire("onlooker", "view_escalation")
    assert "no other staff" in visit(client, user, over_cap)

    other = hire("other")
    assert "another member of staff" in visit(client, user, over_cap, kind="approved")
    assert over_cap.is_open

    other.is_active = False
    other.save()
    visit(client, user, over_cap, kind="approved")
    assert over_cap.status == "approved"


def test_reading_and_answering_each_need_their_permission(client, hire, over_cap):
    outsider, onlooker = hire("outsider", ""), hire("onlooker", "view_escalation")
    assert visit(client, outsider, over_cap) == 403
    assert "open escalation" not in client.get("/admin/").text
    assert 'name="kind"' not in visit(client, onlooker, over_cap)
    assert visit(client, onlooker, over_cap, kind="approved") == 403
    assert over_cap.is_open


def test_a_conversation_with_staff_is_kept_until_it_is_closed(client, staff, trip, user):
    escalation = asking.ask(trip, user, Reason.HUMAN, context="Help")
    assert "Write your reply first" in visit(client, staff, escalation, kind="replied", words=" ")
    assert "at most 2000" in visit(client, staff, escalation, kind="replied", words="x" * 2001)
    assert "can't be approved" in visit(client, staff, escalation, kind="approved")
    visit(client, staff, escalation, kind="replied", words="With what?")
    for _ in range(2):
        assert asking.ask(trip, user, Reason.HUMAN, context="Help\n\nA visa") == escalation
    visit(client, staff, escalation, kind="closed")

    kept = list(escalation.remarks.values_list("kind", "text"))
    assert kept == [("replied", "With what?"), ("asked", "A visa"), ("closed", "")]
    assert trip.notices.count() == 2
    assert asking.ask(trip, user, Reason.HUMAN) != escalation


def test_the_queue_has_the_longest_wait_first(client, staff, user):
    asked = [asking.ask(changes.create(user).trip, user, Reason.HUMAN) for _ in range(4)]
    for escalation in asked[::3]:
        answering.answer(escalation, staff, Kind.CLOSED)
    client.force_login(staff)
    assert "2 open escalations" in client.get("/admin/").text
    queue = client.get(reverse("admin:escalations_escalation_changelist")).context["cl"].result_list
    assert [asked.index(escalation) for escalation in queue] == [1, 2, 3, 0]
