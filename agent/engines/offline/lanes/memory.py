"""Lasting statements, wherever in a message they stand, and questions about what is remembered."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from agent.engines.offline.reading import Call, Reading, Setting, Step
from agent.engines.offline.text import Message
from trips.access import Access
from trips.memory import phrases
from trips.memory.facts import TASTES, Kind, Trait
from trips.memory.models import LONGEST_QUOTE
from trips.memory.statements import Retraction, Statement, is_pastime, retractions, statements
from trips.planning.plan import Plan

MOST_AT_ONCE = 8
CAN_KEEP = (
    "I won't carry that to other trips. I remember only what you say about yourself, for every trip: "
    "your home airport, cabin, diet (vegetarian, vegan, gluten-free, halal or kosher), mobility, "
    "pace, likes and dislikes."
)
_ASKS = (
    r"what (?:(?:else|all) )?(?:do|have|did) (?:you|u) (?:know|remember(?:ed)?|learn(?:ed|t)|saved?|stored?"
    r"|got)(?: so far)? (?:about|of|on) me|what (?:do|have) you remember(?:ed)?(?= ?\??$)"
    r"|(?:show|tell) me (?:what|everything) you (?:know|remember) about me"
    r"|do you (?:know|remember) (?:anything about me|me(?= ?\??$)|(?:that|if|whether) i|my (?:diet|home))"
    r"|(?:show(?: me)?|list|what(?:'s| is| are)(?: in)?) (?:my|your) (?:profile|memory|saved preferences"
    r"|home airport)"
)
_ASKS_TO_KEEP = r"(?:^|[.!?] )(?:please |can you )?remember(?: that|:)? (?:i|im|my|we)\b"
_LEAD = (
    rf"(?i)(?:(?:please|can you|could you|also|and) ){{0,3}}(?:{phrases.REMEMBER}|{phrases.FORGET})"
    r"(?: that| about)?[:,]? ?$"
)


@dataclass(frozen=True)
class Overheard:
    """What a message has for the profile. The calls come before anything else that it asks for."""

    text: str
    said: tuple[Statement, ...]
    unsaid: tuple[Retraction, ...]

    @property
    def calls(self) -> list[Call]:
        quotes = dict.fromkeys(map(self._quote, self.unsaid))
        return [Call("forget", {"quote": quote}) for quote in quotes] + [
            Call(
                "remember",
                {
                    "kind": each.trait.kind.value,
                    "value": each.trait.airport or each.trait.value,
                    "quote": self._quote(each),
                },
            )
            for each in self.said
        ]

    @property
    def is_all(self) -> bool:
        """Whether the message says nothing else."""
        rest = self._without([*self.said, *self.unsaid], [])
        return not re.search(r"\w", re.sub(rf"(?i)\b(?:{phrases.SMALL_TALK})\b", "", rest))

    def rest(
        self, setting: Setting, access: Access, understand: Callable[[str, Setting], Reading]
    ) -> Reading:
        """What the message asks of this trip, once the calls have been made."""
        if not (self.said or self.unsaid):
            reading = understand(self.text, setting)
            if re.search(_ASKS_TO_KEEP, self.text.lower()):
                is_acted_on = reading.update or reading.steps
                return (
                    replace(reading, notes=[*reading.notes, CAN_KEEP])
                    if is_acted_on
                    else Reading(notes=[CAN_KEEP])
                )
            return reading
        bearing = {each.start for each in self.said if _bears_on(each.trait, setting.plan)}
        kept = [each for each in self.said if each.start in bearing]
        text = self._without([*(each for each in self.said if each not in kept), *self.unsaid], kept)
        if not self.is_all:
            return understand(text, setting)
        if not kept or not access.can_edit or access.trip.revision == 0:
            return Reading()
        return replace(understand(text, setting), unread=[])

    def _without(self, whole: list[Statement | Retraction], lead_only: list[Statement]) -> str:
        cuts = [(each.start, each.end) for each in whole] + [(each.start, each.start) for each in lead_only]
        gone: set[int] = set()
        for start, end in cuts:
            lead = re.compile(_LEAD).search(self.text, max(0, start - 60), start)
            gone.update(range(lead.start() if lead else start, end))
        return "".join(letter for at, letter in enumerate(self.text) if at not in gone).lstrip(" ,.;!")

    def _quote(self, each: Statement | Retraction) -> str:
        return self.text[each.start : each.end][:LONGEST_QUOTE]


def overhear(text: str) -> Overheard:
    """Rules can't tell "I like trams" from "I like Tuesday", so such a taste is kept only on request."""
    said = [
        each
        for each in statements(text)
        if each.asked_for or each.trait.kind not in TASTES or is_pastime(each.trait.value)
    ]
    return Overheard(text, tuple(said[:MOST_AT_ONCE]), tuple(retractions(text)[:MOST_AT_ONCE]))


def read(message: Message, setting: Setting) -> list[Step]:
    return [Call("show_profile")] if message.says(_ASKS) else []


def _bears_on(trait: Trait, plan: Plan) -> bool:
    """A diet holds for this trip too, but a habit doesn't re-plan one that was asked for otherwise."""
    if plan.items:
        return trait.kind not in (Kind.HOME, Kind.CABIN, Kind.PACE)
    # Read again, a home airport that the brief already has would be only its town.
    origin = plan.brief.origin
    return not origin or trait != Trait(Kind.HOME, origin.full_name, plan.brief.origin_airport)
