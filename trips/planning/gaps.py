"""Why a need could not be met. "Couldn't search", "found nothing" and "found nothing suitable" differ."""

from collections.abc import Sequence
from dataclasses import dataclass

from providers.money import Money
from providers.offers import StayOffer
from providers.queries import Mode, StayQuery
from providers.results import Result, Status
from trips.planning import words
from trips.planning.market import Bundle, Market
from trips.planning.needs import Passage
from trips.planning.requirements import describe


@dataclass(frozen=True)
class Gap:
    message: str
    blockers: frozenset[str] = frozenset()  # the fewest requirements that stand in the way
    lowest_nightly: Money | None = None  # of the stays that only the nightly ceiling rules out


def passage_gap(passage: Passage, market: Market) -> Gap:
    result = market.results[passage.flights] if passage.flights else None
    if result and not result.answered:
        return Gap(f"The trip still needs travel for {passage}: I couldn't search flights.")
    wanted = market.plan.brief.requirements
    if passage.flights is None:
        stated = {"no_flying": wanted.no_flying, "mode": any(leg.mode for leg in passage.legs)}
        blockers = _fewest_broken(market.ways(passage), market) or {name for name in stated if stated[name]}
        mode = next((leg.mode for leg in passage.legs if leg.mode not in (None, Mode.FLIGHT)), None)
        how = f"by {mode}" if mode else "without flying or driving" if wanted.no_driving else "over land"
        return Gap(f"I found no way to go from {passage} {how}.", frozenset(blockers))
    if result and result.status is Status.EMPTY:
        kind = f"{'nonstop ' * wanted.nonstop}{_sample(result)}flights"
        return Gap(f"I found no {kind} for {passage}.", frozenset({"nonstop"} if wanted.nonstop else ()))
    blockers = _fewest_broken(market.ways(passage), market)
    if not blockers:
        return Gap(f"None of the flights for {passage} arrives in time.")
    return Gap(f"None of the flights for {passage} meets {_labels(blockers, market)}.", frozenset(blockers))


def stay_gap(query: StayQuery, market: Market) -> Gap:
    result, town = market.results[query], query.place.name
    if not result.answered:
        return Gap(f"The trip still needs a stay in {town}: I couldn't search for one.")
    bundles = market.beds(query)
    if not bundles:
        amenities = f" with {words.listing(map(words.label, query.amenities))}" if query.amenities else ""
        blocker = {"amenities"} if amenities else set()
        return Gap(f"I found no {_sample(result)}stays in {town}{amenities}.", frozenset(blocker))
    too_dear = [
        offer.nightly
        for (offer,) in bundles
        if isinstance(offer, StayOffer)
        and offer.nightly
        and market.broken_by((offer,)) == {"nightly_ceiling"}
    ]
    blockers = frozenset({"nightly_ceiling"} if too_dear else _fewest_broken(bundles, market))
    message = (
        f"None of the {len(bundles)} {_sample(result)}stays in {town} meets {_labels(blockers, market)}."
    )
    lowest = min(too_dear, key=lambda nightly: (market.plan.convert(nightly) or nightly).amount, default=None)
    return Gap(
        message + (f" The cheapest that otherwise suits is {lowest} a night." if lowest else ""),
        blockers,
        lowest,
    )


def _fewest_broken(bundles: Sequence[Bundle], market: Market) -> set[str]:
    return set(min(map(market.broken_by, bundles), key=lambda names: (len(names), sorted(names)), default=()))


def _labels(names: set[str] | frozenset[str], market: Market) -> str:
    labels = describe(market.plan.brief.requirements)
    return words.listing(f"“{labels.get(name, words.label(name))}”" for name in sorted(names))


def _sample(result: Result) -> str:
    return "sample " if result.synthetic else ""
