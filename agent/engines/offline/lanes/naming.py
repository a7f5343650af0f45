"""Which tickets and stays a message names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agent.engines.offline.reading import Setting, Ticket
from agent.engines.offline.text import Message
from providers.offers import FlightOffer
from trips.planning.plan import Item, Kind, Plan

# A lane takes a message only if these are all that it didn't understand. "A" and "an" are left out on
# purpose: "a flight" is one to search for, and "the flight" is one in the trip.
_SMALL_WORDS = """
    the my our your this that these those it them i we me us you i'd we'd i'll we'll i'm we're i've we've
    let's it's that's please kindly thanks thank ok okay yes yeah yep yup sure great perfect good fine cool
    lovely awesome excellent alright right looks look sounds love happy hi hey hello voyager sorry oh well so
    and also too then now just actually instead again already go ahead can could would will shall should like
    want wanna need have has had got to for from of in on at with as is are am be do does possible able ready
    time help asap away today one ones booking bookings reservation reservations order current existing booked
    only through myself ourselves selected chosen picked chose found planned
"""
SMALL_WORDS = frozenset(_SMALL_WORDS.split())
_KINDS = {
    r"(?:train|bus|ferry|rail)(?:e?s)?(?: tickets?)?": Kind.GROUND,
    (
        r"(?:flight|plane|airline|air) tickets?|flights?|planes?|air ?fares?|fares?|tickets?|seats?"
        r"|fly(?:ing)?"
    ): Kind.FLIGHT,
    r"hotels?|rooms?|stay(?:s|ing)?|accomm?odations?|apartments?|hostels?|lodging|place": Kind.STAY,
}
_ALL = r"everything|all|both|(?:whole |entire )?(?:trip|holiday|vacation)|whole thing|the lot|the rest"
_OUT = (
    r"out(?:bound|ward|going)|(?<!check )(?<!check-)(?<!checking )out|depart(?:ure|ing|s)?|way there"
    r"|check(?:ing)?[ -]?in|arriv(?:e|al|ing)|start"
)
_BACK = (
    r"return(?:ing)?|inbound|(?:(?:com(?:e|ing)|head|get|way) )?(?:back home|home|back)"
    r"|check(?:ing)?[ -]?out"
)
ABOUT = {Kind.FLIGHT: "flights", Kind.STAY: "stays"}


@dataclass(frozen=True)
class Named:
    kinds: frozenset[Kind]
    names: tuple[str, ...]  # of towns, properties and airlines
    out: bool  # the way out, or check-in
    back: bool
    every: bool
    references: tuple[str, ...]

    @property
    def is_vague(self) -> bool:
        return not (self.kinds or self.names or self.references or self.out or self.back or self.every)

    @property
    def about(self) -> str:
        """As the tools take it."""
        return ABOUT.get(next(iter(self.kinds)), "everything") if len(self.kinds) == 1 else "everything"

    def among(self, tickets: Sequence[Ticket], plan: Plan) -> list[Ticket]:
        found = [
            ticket
            for ticket in tickets
            if (not self.kinds or ticket.items[0].kind in self.kinds)
            and (not self.names or any(set(self.names) & _names(item, plan) for item in ticket.items))
            and (not self.references or ticket.reference in self.references)
        ]
        if self.out != self.back and Kind.STAY not in self.kinds:
            journeys = plan.of_kind(*self.kinds or [Kind.FLIGHT])
            ends = {item.id for item in (journeys[:1] if self.out else journeys[1:][-1:])}
            found = [ticket for ticket in found if any(item.id in ends for item in ticket.items)]
        return found


def take(message: Message, setting: Setting) -> Named:
    held = (ticket.reference for ticket in setting.bookings if ticket.reference)
    references = tuple(
        each for each in held if message.take(rf"(?:ref(?:erence)? )?{re.escape(each.lower())}")
    )
    known = {
        name for ticket in planned(setting.plan) for i in ticket.items for name in _names(i, setting.plan)
    }
    names = [name for name in sorted(known, key=len, reverse=True) if message.take(re.escape(name))]
    kinds = {kind for pattern, kind in _KINDS.items() if message.take(pattern)}
    if message.says(r"check(?:ing)?[ -]?(?:in|out)") and not kinds:
        kinds = {Kind.STAY}
    back, out = bool(message.take(_BACK)), bool(message.take(_OUT))
    return Named(frozenset(kinds), tuple(names), out, back, bool(message.take(_ALL)), references)


def take_asides(message: Message) -> None:
    """What is to be left alone, and the reason why: "not the hotel", "because the baby is ill"."""
    thing = rf"(?:the|my|our) (?:{'|'.join(_KINDS)})"
    spared = (
        rf"(?:not|don't \0{{1,12}}|keep|(?:hold off|wait) (?:on|with)) {thing}(?: yet)?"
        rf"|leave {thing} (?:alone|for now|(?:for|until|till) later)|{thing} can wait"
    )
    message.take(rf"(?:but |and |(?<=, )){spared}")
    message.take(
        r"for (?:me|myself) and my (?:wife|husband|partner)|for my (?:wife|husband|partner) and (?:me|i)"
    )
    message.take(r"(?:because|since|cos|due to)(?![^.?!]{0,150}\b(?:if|unless)\b)[^.?!]{1,150}")


def is_spent(message: Message, also: str = "") -> bool:
    """Whether nothing that matters is left unread."""
    left = set(re.findall(r"\w+(?:'\w+)?", message.rest))
    return not left - SMALL_WORDS - set(also.split())


def planned(plan: Plan) -> list[Ticket]:
    tickets = (plan.ticket_of(item) for item in plan.of_kind(Kind.FLIGHT, Kind.GROUND, Kind.STAY))
    return list({items[0].id: Ticket(items[0].id, tuple(items)) for items in tickets}.values())


def last_subject(setting: Setting) -> str:
    """ "flights" or "stays", if the last turn looked up just those."""
    call = setting.last_call
    about = call.arguments.get("about") if call and call.tool == "get_bookings" else None
    return str(about) if about in ABOUT.values() else ""


def _names(item: Item, plan: Plan) -> set[str]:
    day = (item.is_transport and item.last_day) or item.first_day
    names = [item.title, getattr(item.offer, "name", "")]
    names += [stop.place.name for stop in [day and plan.stop_on(day)] if stop]
    names += item.offer.airlines if isinstance(item.offer, FlightOffer) else ()
    names += [plan.brief.origin.name] if item.is_transport and plan.brief.origin else ()
    return {Message(name).lower for name in names if name}
