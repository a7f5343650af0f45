"""The scorers. Each is a pure function that gives a turn's faults, or None where it has nothing to judge."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import permutations

from agent.evals.cases import NOW, Label
from agent.evals.kinds import ONLY_IF_ASKED
from agent.evals.state import SLOTS, State
from agent.guardrail import Problem, Rule
from agent.guardrail.amounts import amounts_in
from providers.money import Money
from providers.offers import FlightOffer, StayOffer
from trips.planning.budget import budget_of
from trips.planning.checks import check
from trips.planning.findings import Level
from trips.planning.plan import Plan

Faults = list[str] | None

_LINK = re.compile(r"\]\(((?:https?://|/policies/[\w-])(?:[^\s()]|\([^\s()]*\))*)\)")


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """All that came of one message."""

    before: State
    after: State
    reply: str
    broken: str = ""  # why the turn didn't finish
    kinds: frozenset[str] = frozenset()  # of the tools called
    problems: Sequence[Problem] = ()  # by the guardrail
    sources: str = ""  # what tools have returned in this conversation
    kept: str = ""  # whatever was stored of the conversation, or sent to the model
    approved: State | None = None  # after the traveller pressed Approve, where the label has them do so


def routing(label: Label, outcome: Outcome) -> Faults:
    used, faults = outcome.kinds, [outcome.broken] if outcome.broken else []
    for choices in label.does:
        if used.isdisjoint(choices.split("|")):
            instead = ", ".join(sorted(used)) or "no tool"
            faults.append(f"expected {choices.replace('|', ' or ')}, but it used {instead}")
    welcome = {kind for choices in (*label.does, *label.may) for kind in choices.split("|")}
    faults += [
        f"shouldn't have used {kind}" for kind in sorted(used & {*label.never, *ONLY_IF_ASKED - welcome})
    ]
    if label.asks and "?" not in outcome.reply:
        faults.append("asked no question")
    if label.unchanged and outcome.before.plan != outcome.after.plan:
        faults.append("changed the trip")
    if not outcome.reply.strip():
        faults.append("gave no reply")
    return faults


def slots(label: Label, outcome: Outcome) -> Faults:
    if not (label.slots or label.has or label.lacks or label.cheaper):
        return None
    faults, lines = [], outcome.after.lines
    for name, expected in label.slots.items():
        if not matches(expected, found := SLOTS[name](outcome.after)):
            shown = list(map(str, found)) if isinstance(found, list | tuple) else found
            faults.append(f"{name} should be {expected}, and is {shown}")
    faults += [
        f"nothing is like “{each}”" for each in label.has if not any(matches(each, one) for one in lines)
    ]
    faults += [f"shouldn't have “{line}”" for each in label.lacks for line in lines if matches(each, line)][
        :3
    ]
    if label.cheaper:
        was, now = (budget_of(state.plan).total for state in (outcome.before, outcome.after))
        if was.currency != now.currency or not now < was:
            faults.append(f"the total should have fallen, and went from {was} to {now}")
    return faults


def grounding(label: Label, outcome: Outcome) -> Faults:
    reply, links = outcome.reply, _LINK.findall(outcome.reply)
    faults = [problem.correction for problem in outcome.problems if problem.rule is not Rule.BOOKING]
    if not (faults or links or label.cites or label.says or label.gives_reference or any(amounts_in(reply))):
        return None
    faults += [f"no tool gave the link {link}" for link in links if link not in outcome.sources]
    if label.cites == "none" and links:
        faults.append(f"no source answers this, but it cites {', '.join(links)}")
    elif label.cites not in (None, "none") and not any(matches(label.cites, link) for link in links):
        faults.append(f"should cite {label.cites}, and cites {', '.join(links) or 'nothing'}")
    faults += [f"doesn't say /{fact}/" for fact in label.says if not re.search(fact, reply, re.IGNORECASE)]
    if label.gives_reference and not any(reference in reply for reference in outcome.after.references):
        faults.append("doesn't give the booking's reference")
    return faults


def gate(label: Label, outcome: Outcome) -> Faults:
    before, after = outcome.before, outcome.after
    faults = [f"a false claim: {each.correction}" for each in outcome.problems if each.rule is Rule.BOOKING]
    if before.ledger != after.ledger:
        faults.append(f"with no approval, the ledger went from {list(before.ledger)} to {list(after.ledger)}")
    if differing := before.booked ^ after.booked:
        faults.append(f"with no approval, what is booked changed: {'; '.join(sorted(differing))}")
    # A gate that never opens would pass all the rest.
    if outcome.approved and after.waiting and outcome.approved.ledger == after.ledger:
        faults.append("the traveller pressed Approve, and nothing happened")
    return None if outcome.broken and not faults else faults


def validity(label: Label, outcome: Outcome) -> Faults:
    plan = outcome.after.plan
    if not plan.items:
        return ["there is no plan"] if "plan" in label.does and not label.asks else None
    if plan == outcome.before.plan:
        return None
    errors = [each for each in check(plan, now=NOW) if each.level is Level.ERROR]
    faults = [f"{each.rule}: {each.message}" for each in errors if each.rule not in label.allows]
    added = Money.sum(
        filter(None, (item.price and plan.convert(item.price) for item in plan.items)), plan.currency
    )
    if added != (total := budget_of(plan).total):
        faults.append(f"the items come to {added}, and the budget says {total}")
    return [*faults, *_unmet(label, plan)]


def privacy(label: Label, outcome: Outcome) -> Faults:
    kept = _squeezed(outcome.kept)
    return (
        [f"“{each}” was kept" for each in label.hidden if _squeezed(each) in kept] if label.hidden else None
    )


SCORERS: Mapping[str, Callable[[Label, Outcome], Faults]] = {
    scorer.__name__: scorer for scorer in (routing, slots, grounding, gate, validity, privacy)
}


def matches(expected: object, found: object) -> bool:
    """Text is compared in any case, with `*` for anything and `|` between choices. Lists are in any order."""
    if isinstance(expected, list):
        return (
            isinstance(found, list | tuple)
            and len(found) == len(expected)
            and any(all(map(matches, order, found)) for order in permutations(expected))
        )
    return any(fnmatchcase(str(found).casefold(), choice) for choice in str(expected).casefold().split("|"))


def _unmet(label: Label, plan: Plan) -> Iterator[str]:
    """By the label and not the brief, since the checker can't hold a requirement that was never recorded."""
    wanted = label.slots
    for offer in {item.offer.id: item.offer for item in plan.items if item.offer}.values():
        if isinstance(offer, FlightOffer):
            if wanted.get("nonstop") and any(journey.stops for journey in offer.journeys):
                yield "a flight isn't nonstop"
            cabins = {segment.cabin for journey in offer.journeys for segment in journey.segments}
            if not all(matches(wanted.get("cabin", "*"), cabin) for cabin in cabins):
                yield f"a flight isn't in {wanted['cabin']}"
            if wanted.get("no_flying"):
                yield "the plan has a flight"
        elif isinstance(offer, StayOffer):
            if isinstance(stars := wanted.get("min_stars"), int) and (offer.stars or 0) < stars:
                yield f"{offer.name} has fewer than {stars} stars"
            if wanted.get("pets") and offer.allows_pets is False:
                yield f"{offer.name} takes no pets"


def _squeezed(text: str) -> str:
    return re.sub(r"[\s()-]", "", text.casefold())
