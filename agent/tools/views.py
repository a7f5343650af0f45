"""The trip as an engine is told it: compact, with every figure worked out by code."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from providers.offers import Experience, FlightOffer, GroundOffer, Journey, Offer, StayOffer
from trips.listings import Candidate
from trips.planning import words
from trips.planning.brief import Brief
from trips.planning.budget import LEFT_OUT, budget_of
from trips.planning.checks import check
from trips.planning.findings import Finding, Level
from trips.planning.plan import Item, Plan
from trips.planning.provenance import terms
from trips.planning.requirements import describe
from trips.planning.search_words import name_of

FINDINGS_TOLD = 12
_FREE_TEXT = ("cuisines", "must_see", "avoid")


def state(plan: Plan, now: datetime) -> dict[str, Any]:
    """Typed facts alone. Titles and names that someone else could have written come only through tools."""
    brief = _brief(plan.brief)
    brief["requirements"] = {
        k: v for k, v in describe(plan.brief.requirements).items() if k not in _FREE_TEXT
    }
    brief["assumed"] = list(plan.brief.assumptions)
    return _compact(
        brief=_compact(**brief),
        stops=_stops(plan),
        items=Counter(item.kind.value for item in plan.items),
        booked=Counter(f"{item.kind.value}: {standing(item)}" for item in plan.items if item.booked),
        cost=budget_of(plan).verdict if plan.items else None,
        findings=Counter(f"{finding.rule} {finding.level}" for finding in check(plan, now=now)),
    )


def after_change(plan: Plan, now: datetime) -> dict[str, Any]:
    findings = check(plan, now=now)
    return {
        "cost": budget_of(plan).verdict,
        "findings": [_finding(finding) for finding in findings[:FINDINGS_TOLD]],
        **_compact(more_findings=max(0, len(findings) - FINDINGS_TOLD)),
    }


def trip(plan: Plan) -> dict[str, Any]:
    """Everything, with the ids that other tools take."""
    days: dict[str, list[str]] = {}
    for item in plan.items:
        days.setdefault(f"{item.first_day:%a %Y-%m-%d}" if item.first_day else "whole trip", []).append(
            _line(item)
        )
    return _compact(
        brief=_compact(**_brief(plan.brief)),
        stops=_stops(plan),
        days=days,
        ideas=[_line(i) for i in plan.ideas],
        notes=plan.notes,
    )


def budget(plan: Plan) -> dict[str, Any]:
    sums = budget_of(plan)
    if sums.is_unknown:
        return _compact(total="unknown", ceiling=_text(sums.ceiling))
    return _compact(
        total=str(sums.total),
        per_person=str(sums.per_person),
        quoted=str(sums.quoted),
        estimated=str(sums.estimated),
        ceiling=_text(sums.ceiling),
        remaining=_text(sums.remaining),
        categories={line.category.value: str(line.total) for line in sums.lines},
        sample_prices=sums.synthetic,
        unpriced=[item.title for item in (*sums.unpriced, *sums.unconverted)],
        leaves_out=LEFT_OUT,
    )


def option(candidate: Candidate) -> dict[str, Any]:
    offer = candidate.offer
    return {
        "id": offer.id,
        "title": name_of(offer),
        "price_for_all": _text(candidate.cost or offer.price) or "unknown",
        "selected": candidate.selected,
        "fits_budget": candidate.fits_budget,
        "suits": candidate.suits,
        **_compact(
            against_current=_text(candidate.difference),
            badges=list(candidate.badges),
            terms=[*terms(offer), *candidate.remarks],
            expires=_text(offer.receipt.expires_at),
            doubts=[doubt.message for doubt in candidate.doubts],
            km_from_sights=candidate.km_from_sights and round(candidate.km_from_sights, 1),
            **_details(offer),
        ),
    }


def _details(offer: Offer) -> Mapping[str, Any]:
    match offer:
        case FlightOffer():
            return {"cabin": str(offer.cabin), "journeys": [_journey(journey) for journey in offer.journeys]}
        case StayOffer():
            return {
                "nightly": _text(offer.nightly),
                "rating": offer.rating,
                "amenities": " ".join(offer.amenities),
            }
        case GroundOffer():
            return {"estimated": offer.receipt.estimated}
        case Experience():
            hours = offer.opening_hours or "unknown"
            return {
                "category": offer.category,
                "about": offer.description,
                "minutes": offer.minutes,
                "hours": hours,
            }


def _journey(journey: Journey) -> str:
    route = "-".join([journey.origin.code, *(segment.destination.code for segment in journey.segments)])
    times = f"{journey.departs:%Y-%m-%d %H:%M} to {journey.arrives:%m-%d %H:%M}"
    return f"{route} {times}, {words.duration(journey.minutes)}"


def _brief(brief: Brief) -> dict[str, Any]:
    return {
        "origin": brief.origin and brief.origin.full_name,
        "destinations": [
            _compact(
                place=wanted.place.full_name,
                nights=wanted.nights,
                present_on=list(map(str, wanted.present_on)),
                stop_count=wanted.stop_count,
                arrive_by=_text(wanted.arrive_by),
            )
            for wanted in brief.destinations
        ],
        **{name: _text(getattr(brief, name)) for name in ("start", "end", "budget", "pace", "comfort")},
        **{name: getattr(brief, name) for name in ("nights", "rooms", "keep_order", "one_way")},
        "adults": brief.party.adults,
        "children": list(brief.party.children),
        "interests": list(map(str, brief.interests)),
        "transport": str(brief.transport),
        "lodging": str(brief.lodging),
        "requirements": describe(brief.requirements),
        "assumed": list(brief.assumptions.values()),
    }


def _stops(plan: Plan) -> list[str]:
    return [
        f"{n}. {stop.place.name} {stop.arrive} to {stop.depart}" for n, stop in enumerate(plan.stops, start=1)
    ]


def _line(item: Item) -> str:
    times = "-".join(f"{at:%H:%M}" for at in (item.starts_at, item.ends_at) if at)
    until = f"until {item.last_day}" if item.last_day != item.first_day else ""
    price = "price unknown" if item.price is None else str(item.price) if item.price.amount else ""
    flags = {"sample": item.is_sample, "pinned": item.pinned, standing(item): item.booked}
    flags["price entered by the traveller"] = item.has_own_price
    flags["estimate"] = item.receipt.estimated and bool(price)
    is_routine = item.allowance or (item.placeholder and not item.chosen)  # Voyager wrote its note
    parts = (
        f"[{item.id}]",
        times,
        item.title,
        until,
        price,
        *(name for name, is_set in flags.items() if is_set),
        f"(note: {item.note})" if item.note and not is_routine else "",
    )
    return " ".join(part for part in parts if part)


def standing(item: Item) -> str:
    """What "booked" means for it. Never its reference, which may be another member's."""
    if not (item.offer and item.offer.receipt.synthetic):
        return "booked"
    return "practice booking (not real)" if item.offer.receipt.source == "sample" else "test order (not real)"


def _finding(finding: Finding) -> str:
    about = (
        f" [{', '.join(finding.item_ids[:3])}]"
        if finding.item_ids and finding.level is not Level.UNCHECKED
        else ""
    )
    return f"{finding.level} {finding.rule}: {finding.message}{about}"


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _compact(**fields: Any) -> dict[str, Any]:
    return {
        name: dict(value) if isinstance(value, Counter) else value for name, value in fields.items() if value
    }
