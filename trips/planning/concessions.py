"""When nothing fits: the smallest things to give up, each drafted in full so that its price is known."""

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal

from providers.money import Money
from trips.planning import words
from trips.planning.brief import Brief, Comfort, Requirements
from trips.planning.budget import budget_of
from trips.planning.dating import dated
from trips.planning.draft import Draft, draft
from trips.planning.gaps import Gap
from trips.planning.needs import Search
from trips.planning.plan import Allowance, Change, Kind, Plan, PlanError
from trips.planning.requirements import describe
from trips.planning.settle import daily_allowance, settle

MOST_OFFERED = 5
PICKS = "give up the travel and stays that you picked"
# Lifting one requirement can show that another stands behind it.
UNBLOCKING_ROUNDS = 3

_COSTLY = (
    "nonstop",
    "cabin",
    "min_stars",
    "amenities",
    "room_types",
    "no_overnight_flights",
    "earliest_departure",
    "latest_departure",
    "latest_arrival",
    "mode",
    "no_flying",
    "no_driving",
)
_LIFTED = {
    "nonstop": "allow a stop",
    "cabin": "fly economy",
    "no_overnight_flights": "allow an overnight flight",
    "no_flying": "allow flying",
    "no_driving": "allow driving",
    "mode": "travel by other means",
}


def concessions(failed: Draft, search: Search, now: datetime) -> list[Change]:
    """Plans that fit, each labelled with what it concedes."""
    if failed.gaps:
        return list(_unblocked(failed, search, now))
    if not failed.shortfall:
        return []
    offered = [_with_more_money(failed, [])]
    for labels, cheaper in _cheaper(failed.plan, search, now):
        offered.append(_with_more_money(cheaper, labels))
        if len(offered) == MOST_OFFERED:
            break
    return offered


def economies(plan: Plan, search: Search, now: datetime) -> Iterator[tuple[str, Plan]]:
    """What could be given up to spend less, whether or not the plan fits, each with the plan that results."""
    if thrift := _thrift(plan):
        yield thrift[0], settle(thrift[1])
    for name in _COSTLY:
        if getattr(plan.brief.requirements, name):
            label, brief = _lifted(plan.brief, name, ())
            if not (eased := draft(replace(plan, brief=brief), search, now, afresh=True)).gaps:
                yield label, eased.plan
    if shorter := lengthened(plan, -1, search, now):
        yield "one night fewer", shorter


def lengthened(plan: Plan, nights: int, search: Search, now: datetime) -> Plan | None:
    """Drafted with no budget, so that the nights alone make the difference. None if travel is fixed."""
    is_tied = any(item.is_fixed for item in plan.of_kind(Kind.FLIGHT, Kind.GROUND, Kind.STAY))
    if is_tied or sum(stop.nights for stop in plan.stops) + nights < len(plan.stops):
        return None
    try:
        moved = dated(replace(plan, brief=_cut(plan, -nights)), now.date())
        drafted = draft(
            replace(moved, brief=replace(moved.brief, budget=None), home_currency=plan.currency), search, now
        )
    except PlanError:
        return None
    return None if drafted.gaps else drafted.plan


def _cheaper(plan: Plan, search: Search, now: datetime) -> Iterator[tuple[list[str], Draft]]:
    """Each concession alone, and if none of them is enough, the gentlest ones together."""
    singles = []
    if _has_picks(plan):
        singles.append(([PICKS], draft(plan, search, now, afresh=True)))
    if thrift := _thrift(plan):
        singles.append(([thrift[0]], draft(thrift[1], search, now)))
    for name in _COSTLY:
        if getattr(plan.brief.requirements, name):
            label, brief = _lifted(plan.brief, name, ())
            singles.append(([label], draft(replace(plan, brief=brief), search, now)))
    singles += [([label], shorter) for label, shorter in _shorter(plan, search, now)]
    if enough := [(labels, cheaper) for labels, cheaper in singles if cheaper.fits]:
        yield from enough
        return
    labels = [PICKS] * _has_picks(plan) + ([thrift[0]] if thrift else [])
    lean = draft(thrift[1] if thrift else plan, search, now, afresh=_has_picks(plan))
    if labels and not lean.gaps:
        yield labels, lean
        if not lean.fits:
            yield from (([*labels, label], shorter) for label, shorter in _shorter(lean.plan, search, now))


def _has_picks(plan: Plan) -> bool:
    return any(
        item.chosen and not item.is_fixed for item in plan.of_kind(Kind.FLIGHT, Kind.GROUND, Kind.STAY)
    )


def _thrift(plan: Plan) -> tuple[str, Plan] | None:
    """The plan on shoestring allowances, if those are lower."""
    frugal = replace(plan, brief=Brief(comfort=Comfort.BUDGET, budget=plan.brief.budget))
    food, transport = (daily_allowance(frugal, allowance) for allowance in Allowance)
    thrifty = replace(plan, brief=replace(plan.brief, food_per_day=food, local_transport_per_day=transport))
    if budget_of(settle(thrifty)).total < budget_of(plan).total:
        return f"eat and get about on {food + transport} a day each", thrifty
    return None


def _shorter(plan: Plan, search: Search, now: datetime) -> Iterator[tuple[str, Draft]]:
    budget, nights = budget_of(plan), sum(stop.nights for stop in plan.stops)
    fares = (plan.convert(item.price) for item in plan.items if item.is_transport and item.price)
    nightly = (budget.total - Money.sum(filter(None, fares), plan.currency)).amount / max(1, nights)
    if not (budget.remaining and nightly):
        return
    # Each try costs searches, so start where the sums say that it could work.
    fewest = max(1, math.floor(-budget.remaining.amount / nightly))
    for cut in range(fewest, min(fewest + 2, nights // 2 + 1, nights - len(plan.stops) + 1)):
        try:
            shorter = draft(dated(replace(plan, brief=_cut(plan, cut)), now.date()), search, now)
        except PlanError:
            return
        if shorter.fits:
            yield f"{'one night' if cut == 1 else words.count(cut, 'night')} fewer", shorter
            return


def _cut(plan: Plan, nights: int) -> Brief:
    brief = plan.brief
    destinations = list(brief.destinations)
    if all(wanted.nights for wanted in destinations):
        for _ in range(abs(nights)):
            longest = max(range(len(destinations)), key=lambda index: destinations[index].nights or 0)
            destinations[longest] = replace(
                destinations[longest], nights=(destinations[longest].nights or 1) - (1 if nights > 0 else -1)
            )
    brief = replace(brief, destinations=tuple(destinations)).confirming("length")
    if brief.end:
        return replace(brief, end=brief.end - timedelta(days=nights))
    return replace(brief, nights=(brief.nights or 0) - nights)


def _unblocked(failed: Draft, search: Search, now: datetime) -> Iterator[Change]:
    labels: dict[str, str] = {}
    for _ in range(UNBLOCKING_ROUNDS):
        brief = failed.plan.brief
        blockers = sorted(
            {name for gap in failed.gaps for name in gap.blockers if hasattr(brief.requirements, name)}
        )
        for name in blockers:
            labels[name], brief = _lifted(brief, name, failed.gaps)
        if brief == failed.plan.brief:
            return
        try:
            failed = draft(dated(replace(failed.plan, brief=brief), now.date()), search, now)
        except PlanError:
            return
        if not failed.gaps:
            yield _with_more_money(failed, list(labels.values()))
            return


def _lifted(brief: Brief, name: str, gaps: tuple[Gap, ...]) -> tuple[str, Brief]:
    """The brief with one requirement eased as little as will do."""
    wanted = brief.requirements
    label = _LIFTED.get(name) or f"drop “{describe(wanted).get(name, words.label(name))}”"
    value = getattr(Requirements(), name)
    nightly = [gap.lowest_nightly for gap in gaps if gap.lowest_nightly]
    if name == "nightly_ceiling" and nightly:
        value = _rounded_up(max(nightly, key=lambda money: money.amount))
        label = f"allow {value} a night"
    elif name == "min_stars" and wanted.min_stars and wanted.min_stars > 2:
        value = wanted.min_stars - 1
        label = f"accept {value} stars"
    elif name == "mode":
        brief = replace(brief, destinations=tuple(replace(d, arrive_by=None) for d in brief.destinations))
    return label, replace(brief, requirements=replace(wanted, **{name: value}))


def _with_more_money(over: Draft, conceded: list[str]) -> Change:
    brief, shortfall = over.plan.brief, over.shortfall
    if not (brief.budget and shortfall):
        return Change(over.plan, _sentence(conceded))
    more = _rounded_up(shortfall)
    plan = replace(
        over.plan,
        brief=replace(brief, budget=brief.budget + more, budget_per_person=False).confirming("budget"),
    )
    return Change(plan, _sentence([*conceded, f"spend {more} more"]))


def _rounded_up(money: Money) -> Money:
    return Money(Decimal(math.ceil(money.amount)), money.currency)


def _sentence(parts: list[str]) -> str:
    text = words.listing(parts)
    return text[0].upper() + text[1:]
