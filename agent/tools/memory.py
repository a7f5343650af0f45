"""Remembering and forgetting, on the traveller's own word.

Every member sees a summary, so none names a fact: facts go in cards, which are drawn for their owner alone.
"""

from typing import TypeVar

from pydantic import Field

from agent.tools.arguments import Nothing
from agent.tools.base import Card, ToolContext, ToolResult, tool
from trips.memory import cards, profile
from trips.memory.facts import Kind, trait
from trips.memory.models import LONGEST_QUOTE, Fact
from trips.memory.statements import Retraction, Statement, find_quote, retractions, statements
from trips.planning.plan import PlanError
from trips.planning.updates import Arguments, Name

Said = TypeVar("Said", Statement, Retraction)

NOT_THEIR_WORDS = "Memory is unchanged: those words aren't in your message."
NOT_BORNE_OUT = (
    "Not remembered: I keep only what you plainly say about yourself, for every trip. "
    "You can add it under Memory, in the account menu."
)
NOT_ASKED = "Nothing was forgotten. Say “forget that I…”, or delete it under Memory, in the account menu."


class Remember(Arguments):
    kind: Kind
    value: Name = Field(description="A town or airport, a brief's value, step_free, or their own word.")
    quote: str = Field(max_length=LONGEST_QUOTE, description="Their exact words, from this message.")


class Forget(Arguments):
    kind: Kind | None = Field(default=None, description="Leave out for all that the quote takes back.")
    quote: str = Field(max_length=LONGEST_QUOTE)


@tool("Remembering")
def remember(context: ToolContext, arguments: Remember) -> ToolResult:
    """Keep one lasting fact that the traveller has just stated about themselves, for later trips."""
    quoted = _quoted(context, arguments.quote, statements(context.message))
    claimed = trait(arguments.kind, arguments.value)
    said = next((each for each in quoted if each.bears_out(claimed)), None)
    if said is None:
        raise PlanError(NOT_BORNE_OUT)
    access = context.access
    with context.writing():
        known = list(profile.facts_of(access.user))
        fact = profile.remember(access.user, claimed, quote=said.words, during=access.trip)
    # An Undo beside an old fact would take back more than this message did.
    card = _card(context, None if fact in known else fact)
    return ToolResult("I'll remember that for your next trips.", {"fact": fact.pk}, cards=(card,))


@tool("Forgetting")
def forget(context: ToolContext, arguments: Forget) -> ToolResult:
    """Delete from the profile what the traveller has just asked you to forget, or said is no longer so."""
    asked = _quoted(context, arguments.quote, retractions(context.message))
    if not asked:
        raise PlanError(NOT_ASKED)
    access = context.access
    with context.writing():
        facts = [
            fact
            for fact in profile.facts_of(access.user)
            if arguments.kind in (None, fact.kind) and any(each.covers(fact.trait) for each in asked)
        ]
        profile.forget(access.user, facts, during=access.trip)
    # The same whether or not there was such a fact, which is itself private.
    told = "That isn't in my memory now. Trips that you have already begun keep their own brief."
    return ToolResult(told, cards=(_card(context),))


@tool("Looking in memory")
def show_profile(context: ToolContext, arguments: Nothing) -> ToolResult:
    """Show the traveller, privately, all that is remembered of them."""
    return ToolResult("Here is what I remember about you.", cards=(_card(context),))


def _quoted(context: ToolContext, quote: str, found: list[Said]) -> list[Said]:
    """They are read from the whole message, so a quote can't cut "my son says" off the front of one."""
    span = find_quote(context.message, quote)
    if span is None:
        raise PlanError(NOT_THEIR_WORDS)
    return [each for each in found if each.start < span[1] and span[0] < each.end]


def _card(context: ToolContext, fact: Fact | None = None) -> Card:
    return Card(kind=cards.KIND, id=cards.id_for(context.access.user, fact))
