"""Wanting fewer of a kind of sight, which is not wanting none, and asking how many there are."""

import re

from agent.engines.offline.inquiries import asks
from agent.engines.offline.reading import Call, Reading, Setting
from agent.engines.offline.text import Message
from agent.engines.offline.wishes import AVOIDABLE, LISTS
from trips.planning import words
from trips.planning.landmarks import prominence
from trips.planning.matching import is_avoided, is_named
from trips.planning.plan import Kind

_FEWER = r"(?<!no )(?:fewer|less)|(?:(?:not|\w{2,6}n't want) (?:so|as|too)|too) (?:many|much)"
_KIND = "|".join([AVOIDABLE, *(each for name, each in LISTS["interests"].items() if name != "food")])
_KINDS = rf"(?:{_KIND})(?:(?:, (?:{_KIND})){{0,3}},? (?:and|or) (?:{_KIND}))?"
_IN_OUR_PLAN = r"(?:are|do|have|will) we|am i|are (?:in|on) the"
_HOW_MANY = rf"(?:so|how|that) many|enough|(?:which|what)(?= {_KINDS} (?:{_IN_OUR_PLAN}))"
_AND = r",? (?:and|or) |, "


def read(message: Message, setting: Setting, reading: Reading) -> None:
    for match in message.find(rf"(?:(?P<fewer>{_FEWER})|{_HOW_MANY}) (?P<kinds>{_KINDS})"):
        kinds, clause = re.split(_AND, match["kinds"]), message.clause(match.start())
        if asks(clause) and setting.plan.items:
            _count(kinds, setting, reading)
        elif match["fewer"]:
            _thin(kinds, setting, reading)
        else:
            continue
        message.blank(*match.span())


def _count(kinds: list[str], setting: Setting, reading: Reading) -> None:
    visits, said = setting.plan.of_kind(Kind.VISIT), words.listing(kinds)
    if titles := [item.title for item in visits if is_avoided(item, kinds)]:
        reading.note(
            f"The plan has {words.count(len(visits), 'visit')}, with {len(titles)} for {said}: "
            f"{words.listing(titles)}. Say “fewer {said}” to halve those, "
            f"or “no {words.listing(kinds, 'or')}” to leave them all out."
        )
    else:
        reading.note(f"I found no {words.listing(kinds, 'or')} in the plan.")


def _thin(kinds: list[str], setting: Setting, reading: Reading) -> None:
    """The better-known half stays, with whatever the traveller asked for."""
    plan, said = setting.plan, words.listing(kinds)
    none = f"“no {words.listing(kinds, 'or')}”"
    if not plan.of_kind(Kind.VISIT):
        reading.note(
            f"Once the days are planned, “fewer {said}” halves them, and {none} leaves them all out."
        )
        return
    visits = [item for item in plan.of_kind(Kind.VISIT) if is_avoided(item, kinds)]
    must_see = plan.brief.requirements.must_see
    spare = [
        item
        for item in visits
        if not (item.is_fixed or item.chosen or any(is_named(item, name) for name in must_see))
    ]
    going = sorted(spare, key=prominence)[: len(visits) // 2]
    reading.steps += [Call("remove_item", {"item_id": item.id}) for item in going]
    if kept := [item.title for item in visits if item not in going]:
        reading.note(f"I kept {words.listing(kept)}. Re-planning may add others, unless you say {none}.")
    else:
        reading.note(f"I found no {words.listing(kinds, 'or')} in the plan.")
