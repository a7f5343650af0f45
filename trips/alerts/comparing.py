"""Whether a newer offer is the same thing, and whether its price is news."""

from collections.abc import Hashable, Iterable
from decimal import ROUND_DOWN, Decimal

from providers.money import Money
from providers.offers import FlightOffer, Offer, StayOffer
from providers.sources.inventory import ages, flights_of
from trips.alerts.models import Watch, Watchable

WORTH_TELLING = 5  # percent
_AFTER_A_DROP = Decimal(100 - WORTH_TELLING) / 100


def price_of(watched: Watchable, offers: Iterable[Offer]) -> Money | None:
    """The lowest price at which the same thing is on offer, in the same currency. Nothing is converted."""
    alike = [
        offer.price
        for offer in offers
        if isinstance(offer, FlightOffer | StayOffer)
        and offer.price
        and offer.price.amount
        and _identity(offer) == _identity(watched)
        and all(was in (None, now) for was, now in zip(_terms(watched), _terms(offer), strict=True))
        and not _moves_cost_to_the_desk(watched, offer)
    ]
    return min(alike, default=None)


def bar(watch: Watch) -> Money:
    """The price at or under which the traveller is next told."""
    return _first_bar(watch) if watch.told_amount is None else _dropped(watch.money(watch.told_amount))


def has_recovered(watch: Watch, price: Money) -> bool:
    """Whether a fall to the first bar would be a new drop, and not the last one wobbling."""
    return _first_bar(watch) <= _dropped(price)


def _first_bar(watch: Watch) -> Money:
    return watch.target or _dropped(watch.first_price)


def _dropped(price: Money) -> Money:
    exact = price.amount * _AFTER_A_DROP
    return Money(exact.quantize(price.amount, ROUND_DOWN), price.currency)


def _identity(offer: Watchable) -> Hashable:
    receipt = offer.receipt
    basis = receipt.source, receipt.synthetic, receipt.estimated, offer.price and offer.price.currency
    party = offer.party.adults, tuple(sorted(ages(offer.party)))
    if isinstance(offer, FlightOffer):
        return basis, party, tuple(flights_of(offer.journeys)), offer.fare
    where = offer.position and (round(offer.position.lat, 2), round(offer.position.lon, 2))
    return basis, party, offer.name, where, offer.check_in, offer.check_out, offer.rooms


def _terms(offer: Watchable) -> tuple[object, ...]:
    """None is unknown: a search for one property can state terms that the list of many didn't."""
    if isinstance(offer, FlightOffer):
        rules = (
            rule and (rule.allowed, bool(rule.penalty and rule.penalty.amount))
            for rule in (offer.changes, offer.refunds)
        )
        return offer.checked_bags, offer.cabin_bags, *rules
    return offer.room_type, offer.refundable, bool(offer.free_cancellation_until) or None


def _moves_cost_to_the_desk(watched: Watchable, offer: Watchable) -> bool:
    if not (isinstance(watched, StayOffer) and isinstance(offer, StayOffer)):
        return False
    was, now = watched.due_at_property, offer.due_at_property
    return bool(was and now and (was.currency != now.currency or was < now))
