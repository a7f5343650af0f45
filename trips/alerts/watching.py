"""Starting, changing and ending a person's watches."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from providers import caching, gateway
from providers.geo import local_time
from providers.money import Money
from providers.offers import FlightOffer, StayOffer
from providers.queries import FlightQuery, StayQuery
from providers.sources.registry import sources_of
from trips import events, notices
from trips.access import Access
from trips.accounts.models import User
from trips.alerts.models import OFFER, Watch, Watchable
from trips.locking import locked
from trips.models import Trip
from trips.planning import words
from trips.planning.plan import Item, Plan, PlanError
from trips.planning.refresh import query_for

MOST_WATCHES = 10
ENDED_KEPT = timedelta(days=30)
MOST_ENDED = 20
SAMPLE = (
    "Sample prices can't be watched: they are made up, so a drop would mean nothing. "
    "Whoever runs Voyager can add a SerpApi key or a live Duffel token for real prices."
)
_ON_THE_TRIP = Q(trip__owner=F("user")) | Q(trip__memberships__user=F("user"))


def held() -> QuerySet[Watch]:
    """The watches of people who are still on their trips."""
    return Watch.objects.filter(pk__in=Watch.objects.filter(_ON_THE_TRIP).values("pk"))


def running() -> QuerySet[Watch]:
    return held().filter(ended_at=None, ends_at__gt=timezone.now(), user__is_active=True)


def on_trip(access: Access) -> QuerySet[Watch]:
    return running().filter(user=access.user, trip=access.trip).order_by("pk")


def obstacle(item: Item) -> str:
    """Why it can't be watched, if it can't."""
    offer = item.offer
    if not isinstance(offer, FlightOffer | StayOffer) or not (offer.price and offer.price.amount):
        return "Only a flight or a stay whose price came from a search can be watched."
    if item.booked:
        return "That is booked already, so there is no price to watch."
    if item.is_sample:
        return SAMPLE
    if not is_asked(offer):
        return "Its price came from a source that Voyager doesn't ask now. Search for it again first."
    if isinstance(offer, FlightOffer) and offer.journeys[0].departs <= timezone.now():
        return "That flight has left."
    return ""


def is_asked(offer: Watchable) -> bool:
    """Whether the source that quoted it still gives real prices here."""
    return any(one.name == offer.receipt.source and not one.synthetic for one in sources_of(f"{offer.kind}s"))


def start(
    access: Access, item_id: str, target: Money | None = None, *, by_email: bool | None = None
) -> Watch:
    """Watch an item's ticket or stay, or change what an existing watch waits for."""
    plan = access.trip.plan
    item = plan.item(item_id)
    if reason := obstacle(item):
        raise PlanError(reason)
    if access.trip.status == Trip.Status.ARCHIVED:
        raise PlanError("This trip is archived. Bring it back to watch its prices.")
    with locked(access.trip.pk):
        # So that two at once, on different trips, can't pass the limit.
        User.objects.select_for_update(no_key=True).get(pk=access.user.pk)
        tidy(access.trip.watches.filter(user=access.user))  # ending another trip's would take its lock too
        watch = find(access, item) or _new(access, item)
        wanted = _target(target, watch, plan)
        if wanted != watch.target:
            watch.target_amount, watch.told_amount = wanted.amount if wanted else None, None
            watch.first_amount = watch.last_amount
        watch.by_email = watch.by_email if by_email is None else by_email
        changed = ["target_amount", "told_amount", "first_amount", "by_email"]
        watch.save(update_fields=changed if watch.pk else None)
        watch.points.get_or_create(at=watch.priced_at, defaults={"amount": watch.last_amount})
        events.publish(access.trip.pk, events.TRIP_CHANGED)
    return watch


def find(access: Access, item: Item) -> Watch | None:
    return on_trip(access).filter(offer_id=item.offer.id).first() if item.offer else None


def wants_email(user: User) -> bool:
    """A new watch follows the last, so someone who unsubscribed isn't signed up again unasked."""
    return user.watches.order_by("pk").values_list("by_email", flat=True).last() is not False


def stop(watch: Watch) -> None:
    with locked(watch.trip_id):
        Watch.objects.filter(pk=watch.pk).delete()
        events.publish(watch.trip_id, events.TRIP_CHANGED)


def tidy(watches: QuerySet[Watch]) -> None:
    """End those of these that have nothing left to watch, and delete those that nobody may see."""
    now = timezone.now()
    watches.filter(Q(ended_at__lt=now - ENDED_KEPT) | ~Q(pk__in=held().values("pk"))).delete()
    for watch in watches.filter(ended_at=None).select_related("user").prefetch_related("trip"):
        if ending := ending_of(watch):
            with locked(watch.trip_id):
                _end(watch, ending, now)


def ending_of(watch: Watch) -> Watch.Ending | None:
    if watch.ends_at <= timezone.now():
        return Watch.Ending.DEPARTED
    items = [item for item in watch.trip.stored_plan.items if item.offer and item.offer.id == watch.offer_id]
    if not items:
        return Watch.Ending.REPLACED
    if any(item.booked for item in items):
        return Watch.Ending.BOOKED
    return Watch.Ending.ARCHIVED if watch.trip.status == Trip.Status.ARCHIVED else None


def _end(watch: Watch, ending: Watch.Ending, now: datetime) -> None:
    if not Watch.objects.filter(pk=watch.pk, ended_at=None).update(ended_at=now, ending=ending):
        return
    ended = Watch.objects.filter(user=watch.user, ended_at__isnull=False).order_by("-ended_at")
    Watch.objects.filter(pk__in=list(ended.values_list("pk", flat=True)[MOST_ENDED:])).delete()
    if ending is Watch.Ending.REPLACED:  # the only ending that may surprise
        told = f"I've stopped watching the price of {watch.title}, because {ending.label}."
        notices.post(watch.trip_id, told, to=watch.user)


def _new(access: Access, item: Item) -> Watch:
    offer = item.offer
    assert isinstance(offer, FlightOffer | StayOffer)
    assert offer.price
    theirs = running().filter(user=access.user).prefetch_related("trip")
    if sum(not ending_of(watch) for watch in theirs) >= MOST_WATCHES:
        raise PlanError(
            f"You can watch {MOST_WATCHES} prices at once. Stop one under Price alerts, in the account menu."
        )
    query = _query(access.trip, item, offer)
    if isinstance(offer, FlightOffer):
        ends_at, days = offer.journeys[0].departs, [way.departs.date() for way in offer.journeys]
        what = "the flight " + " and ".join(
            f"{w.origin.code} to {w.destination.code}" for w in offer.journeys
        )
    else:
        assert isinstance(query, StayQuery)
        ends_at, days = (
            local_time(offer.check_in, time(0), query.place.zone),
            [offer.check_in, offer.check_out],
        )
        what = offer.name[:200]
    now = timezone.now()
    if ends_at <= now:
        raise PlanError("That stay has begun, so there is no price to watch.")
    return Watch(
        trip=access.trip,
        user=access.user,
        title=f"{what} ({words.span(days[0], days[-1])})",
        offer_id=offer.id,
        document=OFFER.dump_python(offer, mode="json"),
        query=gateway.dump_query(query),
        source=offer.receipt.source,
        search_key=caching.key_for(query, ()),
        currency=offer.price.currency,
        first_amount=offer.price.amount,
        last_amount=offer.price.amount,
        by_email=wants_email(access.user),
        priced_at=min(offer.receipt.fetched_at or now, now),
        ends_at=ends_at,
    )


def _query(trip: Trip, item: Item, offer: Watchable) -> FlightQuery | StayQuery:
    if isinstance(offer, FlightOffer):
        # Google pairs only a few flights out with flights back, so the search that found it is the best bet.
        shown = trip.listings.filter(search__kind="flights").order_by("-pk")
        for offer_ids, stored in shown.values_list("offer_ids", "search__query"):
            if offer.id in offer_ids and isinstance(found_by := gateway.load_query(stored), FlightQuery):
                return found_by
    query = query_for(offer, trip.plan.ticket_of(item), trip.plan)
    if not (query and offer.price):
        raise PlanError("That no longer fits the trip's dates and places. Search for it again first.")
    if isinstance(query, StayQuery) and isinstance(offer, StayOffer):
        query = replace(query, rooms=offer.rooms)
    return replace(query, party=offer.party, currency=offer.price.currency)


def _target(asked: Money | None, watch: Watch, plan: Plan) -> Money | None:
    """In the watch's own currency, converted this once, so that no later rate can reach it."""
    if asked is None:
        return None
    target = plan.rates.convert(asked, watch.currency)
    if target is None:
        raise PlanError(f"That price is quoted in {watch.currency}. Give the target in {watch.currency} too.")
    if not target.amount:
        raise PlanError("The target must be more than nothing.")
    if watch.last_price <= target and target != watch.target:
        raise PlanError(f"It is already {watch.last_price}. Choose a lower target, or watch for any drop.")
    return target
