"""From the plan in someone's file to one that Voyager can keep: all of it, and nothing taken on trust."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from hashlib import sha256

from providers.money import Money
from providers.offers import Experience, FlightOffer, GroundOffer, Offer, Receipt, StayOffer, is_restricted
from providers.rates import Rates
from trips.planning import words
from trips.planning.brief import UnlistedPlace
from trips.planning.items import items_for
from trips.planning.plan import Allowance, Change, Item, Kind, Plan, StatedPrice
from trips.planning.provenance import as_imported, claimed_source
from trips.planning.settle import allowances, settle

LONGEST_TITLE = 120
NAMES_SHOWN = 3
PHOTO_HOSTS = ("https://upload.wikimedia.org/", "https://thumb.wikimedia.org/")
_PLAIN_ID = re.compile(r"(?!allowance-)[A-Za-z0-9][A-Za-z0-9_.:,-]{0,119}")
_OFFERS = {Kind.FLIGHT: FlightOffer, Kind.GROUND: GroundOffer, Kind.STAY: StayOffer}
_DAILY = {Allowance.FOOD: "food_per_day", Allowance.LOCAL_TRANSPORT: "local_transport_per_day"}


def imported(plan: Plan, *, now: datetime) -> Change:
    """The change that fills a new trip. Its total is the file's, and its notes say what was done."""
    kept = replace(
        _each(plan, lambda item: _as_claimed(item, now)),
        title=_title(plan),
        prices=tuple(_stated_as_claimed(stated, now) for stated in plan.prices),
        rates=_rates_as_claimed(plan.rates),
    )
    kept, without = _with_its_own_allowances(kept)
    kept = _at_its_own_prices(_with_plain_ids(kept))
    return Change(kept, "Imported a trip file", tuple(_notes(kept, without)))


def _each(plan: Plan, change: Callable[[Item], Item]) -> Plan:
    return replace(plan, items=tuple(map(change, plan.items)), ideas=tuple(map(change, plan.ideas)))


def _title(plan: Plan) -> str:
    places = words.listing(stop.place.name for stop in plan.stops or plan.brief.destinations)
    return " ".join((plan.title or places or "Imported trip").split())[:LONGEST_TITLE]


def _as_claimed(item: Item, now: datetime) -> Item:
    offer = item.offer if isinstance(item.offer, _OFFERS.get(item.kind, Experience)) else None
    journey = item.journey if offer is None or isinstance(offer, FlightOffer) else 0
    receipt = item.receipt
    if offer and item.price == items_for(offer, Plan().brief.party)[journey].price:
        receipt = replace(receipt, synthetic=receipt.synthetic or _is_sample(offer.receipt))
    if item.allowance:
        return replace(item, receipt=_receipt(receipt, now), booked=False, offer=None)
    if item.booked:
        receipt = replace(receipt, expires_at=None)
    if offer and receipt.synthetic:
        offer = replace(offer, receipt=replace(offer.receipt, synthetic=True))
    return replace(
        item,
        receipt=receipt if _claims_nothing(item) else _receipt(receipt, now),
        booked=False,
        booking_claimed=item.booked or item.booking_claimed,
        pinned=item.pinned or (item.booked and item.start is not None),
        offer=offer and _offer(offer, now),
        journey=journey,
    )


def _claims_nothing(item: Item) -> bool:
    """A lunch with no venue, a name that no source knew, or a place whose details are fetched afresh."""
    is_fetched = is_restricted(item.offer) and item.receipt == item.offer.receipt
    is_plain = is_fetched or item.receipt.source in ("allowance", "unverified")
    return is_plain and not (item.price and item.price.amount) and not item.receipt.url


def _is_sample(receipt: Receipt) -> bool:
    return receipt.synthetic or claimed_source(receipt.source).casefold() == "sample"


def _receipt(receipt: Receipt, now: datetime) -> Receipt:
    """No seller holds this price for anyone, so only an expiry that has passed is kept."""
    return replace(
        receipt,
        source=as_imported(receipt.source),
        synthetic=_is_sample(receipt),
        fetched_at=receipt.fetched_at and min(receipt.fetched_at, now),
        expires_at=receipt.expires_at if receipt.expires_at and receipt.expires_at <= now else None,
    )


def _offer(offer: Offer, now: datetime) -> Offer:
    """Kept as a description. Without the seller's own id for it, it can't be bought."""
    if is_restricted(offer):
        return offer  # only its id is stored, and the rest comes from its source
    if isinstance(offer, Experience) and offer.photo and not offer.photo.url.startswith(PHOTO_HOSTS):
        offer = replace(offer, photo=None)
    return replace(offer, receipt=_receipt(offer.receipt, now), reference="")


def _stated_as_claimed(stated: StatedPrice, now: datetime) -> StatedPrice:
    return replace(
        stated, receipt=_receipt(stated.receipt, now), own_receipt=_receipt(stated.own_receipt, now)
    )


def _rates_as_claimed(rates: Rates) -> Rates:
    return Rates(
        tuple(
            rate if rate == Rates().rate(rate.currency) else replace(rate, source="the imported file")
            for rate in rates.kept
        )
    )


def _with_its_own_allowances(plan: Plan) -> tuple[Plan, list[Allowance]]:
    """One that Voyager would work out differently becomes a plain cost. Also returns those that it lacks."""
    if not plan.items:
        return plan, []
    are_alone = all(item.allowance for item in plan.items)  # and so would be dropped
    worked_out = {item.allowance: [item.price] for item in allowances(plan)}
    without = []
    for allowance, setting in _DAILY.items():
        own = [item for item in plan.items if item.allowance is allowance]
        if [item.price for item in own] == worked_out.get(allowance, []) and not are_alone:
            continue
        plan = plan.with_items(*(replace(item, allowance=None) for item in own))
        plan = replace(plan, brief=replace(plan.brief, **{setting: Money.of(0, plan.currency)}))  # type: ignore[arg-type]
        if not own:
            without.append(allowance)
    return plan, without


def _with_plain_ids(plan: Plan) -> Plan:
    """Ids go into addresses, pages and the planner's tool calls."""

    def plain(id_: str) -> str:
        return id_ if _PLAIN_ID.fullmatch(id_) else f"item-{sha256(id_.encode()).hexdigest()[:10]}"

    return replace(
        _each(plan, lambda item: item if item.allowance else replace(item, id=plain(item.id))),
        prices=tuple(replace(stated, item_id=plain(stated.item_id)) for stated in plan.prices),
    )


def _at_its_own_prices(plan: Plan) -> Plan:
    """A price that was edited in the file wins over the saved detail from which it would be worked out."""
    settled = settle(plan)
    prices = {item.id: item.price for item in (*settled.items, *settled.ideas)}
    edited = {
        item.id: item
        for item in (*plan.items, *plan.ideas)
        if not item.allowance and item.price != prices[item.id]
    }
    stated = [each for each in plan.prices if each.item_id not in edited]
    stated += [
        StatedPrice(
            item_id=item.id,
            price=item.price,
            receipt=item.receipt,
            party=plan.brief.party,
            days=(),
            own_price=None,
            own_receipt=item.offer.receipt,
        )
        for item in edited.values()
        if item.price and item.is_activity and item.offer
    ]

    def priced(item: Item) -> Item:
        if item.id not in edited or not isinstance(item.offer, Experience):
            return item
        if not item.is_activity:
            return replace(item, offer=None)
        return item if item.price else replace(item, offer=replace(item.offer, price=None))

    return replace(_each(plan, priced), prices=tuple(stated))


def _notes(plan: Plan, without: list[Allowance]) -> Iterator[str]:
    items = [item for item in plan.items if not item.allowance]
    counts = {"stop": len(plan.stops or plan.brief.destinations), "item": len(items), "idea": len(plan.ideas)}
    parts = [words.count(count, noun) for noun, count in counts.items() if count]
    yield f"Imported {words.listing(parts) or 'an empty trip'}."
    if any(item.price for item in items):
        yield "Prices are as the file gave them, not live quotes."
    if claimed := [item.title for item in items if item.booking_claimed]:
        yield f"The file says that you booked {_some(claimed)}. Voyager can't confirm that."
    if without:
        yield (
            f"The file has no daily allowance for {' or '.join(map(words.label, without))}, "
            "so none was added. You can set one under Budget."
        )
    if unknown := [stop.place.name for stop in plan.stops if isinstance(stop.place, UnlistedPlace)]:
        yield f"Voyager doesn't know {_some(unknown)}, so it can't search or check distances there."
    if undated := [item.title for item in items if not item.start and item.kind is not Kind.OTHER]:
        yield f"On no day yet: {_some(undated)}."


def _some(names: list[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return words.listing([*(name[:60] for name in names[:NAMES_SHOWN]), *([f"{more} more"] * (more > 0))])
