"""Three placeholder people use every part of Voyager, so that each table has rows that it really wrote."""

from datetime import timedelta
from io import StringIO
from unittest.mock import patch

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.test import override_settings
from django.urls import reverse
from django.utils import timezone

from providers.models import Tally, Usage
from tests.conftest import PASSWORD
from tests.page_kit import START
from tests.permissions import world
from tests.releases import seeing
from tests.standins.claude import ClaudeStandIn, Reply, call
from tests.trips.bookings import kit
from trips.access import access_trip
from trips.accounts.models import User
from trips.alerts import watching
from trips.alerts.mail import unsubscribe_url
from trips.escalations import answering, asking
from trips.escalations.models import Remark
from trips.exports import outbox
from trips.models import Trip
from trips.opinions import votes
from trips.planning.plan import Kind
from trips.tastes.models import Promotion
from trips.views.panels import TABS


def use_everything():
    """What a later version must find, and a trip file."""
    owner, editor, viewer = (_account(name) for name in ("owner", "editor", "viewer"))
    with patch.object(watching, "obstacle", return_value=""):  # sample prices can't be watched
        things = world.build(owner, editor, viewer)
    access = access_trip(owner, things["trip_id"])
    kit.booked(kit.trip_with(owner, Kind.FLIGHT), Kind.FLIGHT)
    client = seeing.browser()
    client.force_login(owner)
    client.post(reverse("trips:select", args=[access.trip.pk]), {"id": things["other_stay"]})
    votes.cast(access_trip(viewer, access.trip.pk), things["other_stay"])
    outbox.add(access, "friend@example.com")
    _ask_staff(access, editor)
    _seldom_written(access)
    _talk_to_claude(owner)
    family = _say(
        owner,
        f"4 nights in Kraków and Vienna from Manchester on {START:%d %B %Y}, 2 adults, child of 7, £3,000",
        "Make it more relaxed",
    )
    facts = {
        "made_at": timezone.now().isoformat(),
        "email": owner.email,
        "password": PASSWORD,
        "cookies": {settings.SESSION_COOKIE_NAME: client.session.session_key},
        "trip": family.pk,
        "meaning": seeing.meaning(),
        "pages": _pages(things, access.trip, family),
        "links": {
            reverse("calendar_feed", args=[things["feed_token"]]): "Prague",
            reverse("sharing:public", args=[things["public_token"]]): "Prague",
            reverse("sharing:invitation", args=[things["invitation_token"]]): world.TITLE,
            reverse("alerts:unsubscribe") + "?" + unsubscribe_url(owner).partition("?")[2]: "</html>",
        },
    }
    return facts, client.get(reverse("trips:trip_file", args=[family.pk])).content


def _account(name):
    user = User.objects.create_user(f"{name}@example.com", PASSWORD, name=f"The {name} ✈")
    EmailAddress.objects.create(user=user, email=user.email, primary=True)
    return user


def _say(user, *messages):
    call_command("plan", *messages, user=user.email, stdout=StringIO(), stderr=StringIO())
    return Trip.objects.latest("created_at")


def _talk_to_claude(user):
    with ClaudeStandIn() as claude, override_settings(VOYAGER_OFFLINE=False, **claude.environment):
        claude.script(Reply("Let me look.", call("get_trip")), Reply("That will be $4,321 in all."))
        claude.always = Reply("Where would you like to go?")
        _say(user, "What have we so far?")


def _ask_staff(access, staff):
    group = Group.objects.create(name="Travel desk")
    group.permissions.set(Permission.objects.filter(content_type__app_label="escalations"))
    staff.groups.add(group)
    staff.user_permissions.add(Permission.objects.get(codename="view_user"))
    User.objects.filter(pk=staff.pk).update(is_staff=True)
    LogEntry.objects.log_actions(staff.pk, [group], CHANGE)
    asking.ask(access.trip, access.user, "human", context="Can we bring a cello?")
    escalation = access.trip.escalations.get()
    answering.answer(escalation, User.objects.get(pk=staff.pk), Remark.Kind.REPLIED, "It needs its own seat.")


def _seldom_written(access):
    """These take a live source or months of use, so they are written directly."""
    watch, later = access.trip.watches.get(), timezone.now() + timedelta(hours=1)
    watch.points.create(at=later, amount=None)
    watch.drops.create(at=later, amount=watch.first_amount - 10, previous_amount=watch.first_amount)
    Usage.objects.create(service="serpapi", payer=f"user:{access.user.pk}", since=later.date(), used=3)
    Tally.objects.create(day=later.date(), source="serpapi", kind="flights", misses=3)
    listing = access.trip.listings.filter(search__kind="stays").first()
    reasons = {listing.offer_ids[0]: ["central", 0.75]}
    Promotion.objects.get_or_create(
        listing=listing, defaults={"learner_id": access.user.pk, "reasons": reasons}
    )


def _pages(things, trip, family):
    """By address, words of the traveller's own that it shows."""

    def at(name, *arguments):
        return reverse(name, args=arguments)

    return {at("trips:panel", trip.pk, tab): "" for tab in TABS} | {
        at("home"): world.TITLE,
        at("trip", trip.pk): "It needs its own seat.",
        at("trip", family.pk): "Make it more relaxed",
        at("trips:panel", things["booked_trip"], "bookings"): things["reference"],
        at("trips:preview", trip.pk, things["preview"]): "What if",
        at("trips:destinations", trip.pk, things["ideas"]): "Vienna",
        at("trips:listing", trip.pk, things["stays"]): "",
        at("trips:export", family.pk, "md"): "Kraków",
        at("opinions:thread", trip.pk, things["key"]): "A slow start",
        at("expenses:download", trip.pk): "Dinner",
        at("passengers:list"): kit.DETAILS.given_name,
        at("memory:list"): "bellringing",
        at("tastes:page"): "",
        at("alerts:list"): trip.watches.get().title,
        at("knowledge:policy", things["policy"]): "They stay home.",
    }
