"""One real thing for each route to act on. They are the owner's, unless their name says otherwise."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from urllib.parse import parse_qs, urlsplit

from django.utils import timezone

from providers import atlas
from providers.knowledge.models import Policy
from providers.money import Money
from tests.conftest import PASSWORD
from tests.page_kit import START, as_submitted, joined, planned
from tests.trips.bookings import kit
from trips import changes, previews
from trips.access import access_trip
from trips.accounts.models import SignUpInvitation
from trips.alerts import watching
from trips.alerts.mail import unsubscribe_url
from trips.bookings import proposals
from trips.destinations.estimates import Idea
from trips.destinations.ranking import Wish
from trips.destinations.stored import Suggested
from trips.expenses import people, recording
from trips.expenses.forms import ExpenseForm
from trips.forms.brief import BriefForm
from trips.memory import cards, facts, profile
from trips.models import public_id
from trips.opinions import comments
from trips.opinions.subjects import day_key
from trips.passengers.forms import PassengerForm
from trips.planning import edits, memos, prices, swaps
from trips.planning.plan import Kind, Memo, Specialist
from trips.searches import Searches
from trips.sharing import links
from trips.tastes import store as tastes
from trips.views import own
from trips.views.panels import TABS
from trips.views.sheets import SHEETS
from voyager.pages.admins import first_admin_path

TITLE = "Our hidden holiday"


def build(owner, editor, viewer):
    trip, booked = planned(owner, "Prague", origin="Berlin"), kit.trip_with(owner, Kind.STAY, _is_refundable)
    things = {"password": PASSWORD, **{f"day{n}": START + timedelta(days=n) for n in range(3)}}
    things |= _bookings(booked) | _plan(trip) | _ideas(trip) | _account(owner)
    for access in (trip, booked):
        joined(access, editor, "editor")
        joined(access, viewer, "viewer")
    trip = trip.refreshed()
    return things | _together(trip, viewer) | _expenses(trip) | _alerts(trip) | _forms(trip)


def secrets_from(who, things, address, *, is_let_in):
    """What this person must not be shown at this address, unless it is in the address."""
    secrets = []
    if who != "owner":
        secrets += [kit.DETAILS.email, "Specimen Passenger", "bellringing", "Unshared words"]
        secrets += [
            "invited@example.com",
            *(things[f"{name}_token"] for name in ("feed", "invitation", "public")),
        ]
    if who not in ("viewer", "editor", "owner"):
        secrets += [things["reference"], "A slow start", "traveller@example.com"]
        secrets += [] if is_let_in else [TITLE]
    return [secret for secret in secrets if secret not in address]


def _is_refundable(offer):
    return bool(offer.refundable)


def _bookings(access):
    booking, flight = kit.booked(access, Kind.STAY), kit.first(access, Kind.FLIGHT)
    changes.apply(access, lambda plan: prices.enter_real_price(plan, flight.id, Money.of(80, "USD")))
    return {
        "booked_trip": access.trip.pk,
        "repriced": flight.id,
        "booking_id": booking.pk,
        "reference": booking.reference,
        "proposal_id": proposals.cancel(access.refreshed(), booking.pk).pk,
    }


def _plan(access):
    plan, now = access.trip.plan, timezone.now()
    train, stay, visits = plan.of_kind(Kind.GROUND)[0], plan.of_kind(Kind.STAY)[0], plan.of_kind(Kind.VISIT)
    visit = next(each for each in visits if each.first_day == START + timedelta(days=1))
    memo = Memo(id="memo", by=next(iter(Specialist)), topic="Trams", text="Buy a day pass.", found_at=now)
    changes.apply(access, lambda plan: memos.keep(plan, memo))
    changes.apply(access, lambda plan: edits.rename(plan, TITLE))
    trip = access.refreshed().trip
    stays = trip.listings.get(search__kind="stays")
    return {
        "trip_id": trip.pk,
        "revision": trip.revision,
        "train": train.id,
        "stay": stay.id,
        "visit": visit.id,
        "nearby": swaps.nearby(trip.plan, visit.id, Searches(trip))[0].item.id,
        "memo": memo.id,
        "stays": stays.pk,
        "other_stay": next(each for each in stays.offer_ids if each != stay.offer.id),
        "preview": previews.propose(trip, trip.plan, edits.rename(trip.plan, "What if"), now).pk,
        "feed_token": trip.feeds.create(user=access.user).token,
    }


def _ideas(access):
    vienna, cost = atlas.find("Vienna, Austria").place, Money.of(900, "USD")
    idea = Idea(place=vienna, start=START, low=cost, high=cost, fits=True, minutes=80, mode="flight")
    document = Suggested(wish=Wish(), ideas=[idea], basis="", pending={}).model_dump(mode="json")
    return {"ideas": access.trip.suggestions.create(revision=0, document=document).pk, "idea": vienna.id}


def _account(owner):
    fact = profile.remember(owner, facts.trait(facts.Kind.LIKE, "bellringing"))
    tastes.switch(owner.pk, enabled=True)
    return {
        "fact_id": fact.pk,
        "fact_card": cards.id_for(owner, fact),
        "passenger_id": kit.passenger_of(owner).pk,
        "policy": Policy.objects.create(
            title="Dogs", slug="placeholder", body="# Dogs\n\nThey stay home."
        ).slug,
        "admin_token": first_admin_path().split("/")[-2],
    }


def _together(access, viewer):
    trip, day = access.trip, day_key(START)
    turn = {"engine": "offline", "status": "done", "finished_at": timezone.now()}
    return {
        "viewer": viewer.pk,
        "last": trip.turns.create(author=access.user, message="Unshared words", private=True, **turn).pk + 1,
        "invitation": (invitation := trip.invitations.create(role="viewer", email="invited@example.com")).pk,
        "sign_up_token": SignUpInvitation.objects.create().token,
        "invitation_token": invitation.token,
        "public_token": links.turn_on(access).token,
        "key": day,
        "owners_comment": comments.add(access, day, "A slow start, please").pk,
        "viewers_comment": comments.add(access_trip(viewer, trip.pk), day, "And a boat").pk,
    }


def _expenses(access):
    unused = people.add(access, ["Placeholder"])[0]
    everyone = list(access.trip.people.exclude(user=None))
    return {"person": unused.pk, "payer": everyone[0].pk, "expense": paid(access, everyone[0], everyone).pk}


def paid(access, payer, among, amount=100):
    entry = recording.Entry(
        kind="expense",
        title="Dinner",
        day=START,
        payer=payer.pk,
        money=Money.of(amount, "USD"),
        exchange=recording.Exchange("USD", Decimal(1)),
        weights={person.pk: Decimal(1) for person in among},
    )
    return recording.add(access, entry, public_id())


def _alerts(access):
    watch = watching.start(access, access.trip.plan.of_kind(Kind.STAY)[0].id)
    query = parse_qs(urlsplit(unsubscribe_url(access.user)).query)
    return {"watch_id": watch.pk, "unsubscribe_token": query["token"][0]}


def _forms(access):
    trip = access.trip
    passenger = replace(kit.DETAILS, given_name="Sample", email="sample@example.com")
    expense = {"kind": "expense", "title": "Lunch", "amount": 30}
    return {
        "tabs": list(TABS),
        "sheets": [*SHEETS, *own.SHEETS],
        "passenger_form": {
            name: value for name, value in PassengerForm.initial_from(passenger).items() if value
        },
        "brief_form": as_submitted(BriefForm(trip.plan)) | {"seen": trip.revision, "pace": 0},
        "expense_form": as_submitted(ExpenseForm(access, "expense")) | expense,
    }
