"""A brief and a plan in a few sentences, for a reply."""

from collections.abc import Sequence

from trips.planning import words
from trips.planning.brief import Need
from trips.planning.budget import budget_of
from trips.planning.compare import describe_item, stops_of
from trips.planning.findings import Finding, Level
from trips.planning.plan import Item, Kind, Plan
from trips.planning.provenance import warnings_on
from trips.planning.requirements import describe

PROBLEMS_TOLD = 3


def of_brief(plan: Plan) -> str:
    brief = plan.brief
    parts = [words.listing(wanted.place.name for wanted in brief.destinations) or "Destination open"]
    if plan.stops:
        parts = [words.listing(dict.fromkeys(stop.place.name for stop in plan.stops))]
        parts.append(words.span(brief.start or plan.stops[0].arrive, plan.stops[-1].depart, year=True))
    elif brief.start:
        parts.append(f"leaving {words.span(brief.start, brief.start, year=True)}")
    if nights := sum(stop.nights for stop in plan.stops) or brief.nights:
        parts.append(words.count(nights, "night"))
    if brief.origin and brief.transport is not Need.NOT_NEEDED:
        parts.append(f"from {brief.origin.name}")
    parts.append(f"for {words.party(brief.party)}")
    if brief.budget:
        parts.append(f"with a budget of {brief.budget}")
    sentences = [", ".join(parts) + "."]
    if brief.interests:
        sentences.append(f"Interests: {words.listing(brief.interests)}.")
    if required := describe(brief.requirements):
        sentences.append(f"Required: {'; '.join(required.values())}.")
    return " ".join(sentences)


def of_assumptions(plan: Plan, before: Plan | None = None) -> str:
    """Those that the traveller hasn't been told yet."""
    told = before.brief.assumptions.values() if before and before.brief.destinations else ()
    sentences = [text for text in plan.brief.assumptions.values() if text not in told]
    if None in plan.brief.party.children and not (before and before.brief.party == plan.brief.party):
        sentences.append("Tell me the children's ages, as fares depend on them.")
        if len(sentences) == 1:
            return sentences[0]
    return f"I assumed: {' '.join(sentences)}" if sentences else ""


def of_items(plan: Plan) -> list[str]:
    """A line for the stops, for each journey and stay, and for the days."""
    lines = [f"Stops: {stops_of(plan)}."] if len(plan.stops) > 1 else []
    lines += [
        _priced(item, plan) for item in plan.items if item.kind in (Kind.FLIGHT, Kind.GROUND, Kind.STAY)
    ]
    visits = plan.of_kind(Kind.VISIT)
    if visits:
        best = sorted(visits, key=lambda visit: -getattr(visit.offer, "prominence", 0))[:3]
        days = words.count(len({visit.first_day for visit in visits}), "day")
        lines.append(
            f"{words.count(len(visits), 'visit')} over {days}, with {words.listing(v.title for v in best)}."
        )
    return lines


def of_cost(plan: Plan) -> str:
    return budget_of(plan).verdict


def of_findings(findings: Sequence[Finding], *, but: str = "") -> str:
    problems = [f.message for f in findings if f.level is not Level.UNCHECKED and f.message not in but]
    if len(problems) > PROBLEMS_TOLD + 1:
        problems[PROBLEMS_TOLD:] = [f"The checks list {len(problems) - PROBLEMS_TOLD} more."]
    return f"To look at: {' '.join(problems)}" if problems else ""


def paragraphs(*parts: str | Sequence[str]) -> str:
    """Markdown: a string is a paragraph, and a sequence is a list. Empty parts are left out."""
    return "\n\n".join(
        part if isinstance(part, str) else "\n".join(f"- {line}" for line in part) for part in parts if part
    )


def _priced(item: Item, plan: Plan) -> str:
    text = describe_item(item)
    if item.price is None:
        return f"{text}: price unknown."
    if item.journey:
        return f"{text}: in the same fare."
    basis = " (sample)" if item.receipt.synthetic else " (estimate)" if item.receipt.estimated else ""
    if item.is_sample and not item.receipt.synthetic:
        text += ", a sample"
    converted = plan.convert(item.price) if item.price.currency != plan.currency else None
    about = f", about {converted.rounded(3)}" if converted else ""
    return " ".join([f"{text}: {item.price}{basis}{about}.", *warnings_on(item.offer)])
