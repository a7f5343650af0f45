"""Changing and cancelling what is booked. What is only planned is left to the readers of plans."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from agent.engines.offline import days
from agent.engines.offline.lanes import naming
from agent.engines.offline.lanes.naming import Named
from agent.engines.offline.reading import Ask, Call, Reading, Setting, Step, Ticket
from agent.engines.offline.text import COUNT, NUMBER, Message, number
from trips.planning import words
from trips.planning.plan import Kind

WHICH_BOOKING = "Which booking do you mean"
WHICH_DAY = "Which day should it move to?"
WHICH_FLIGHT = "Is that for the flight out, the flight home, or both?"
WHICH_END = "Is that for check-in, check-out, or both?"
NOTHING_TO_CANCEL = (
    "I found no such booking that I can cancel, so nothing has changed. If you booked it with a seller, "
    "cancel there. To take it out of the plan, ask me to remove it."
)

_REFUND = r"(?:an? )?(?:full )?refund(?:ed)?|money back|reimburse\w{0,4}"
_CANCEL = rf"(?:an? )?cancell?(?:ation|ed|ing)?|call (?:it |\w{{2,3}} trip )?off|un-?book|void|{_REFUND}"
_DROP = r"remove|drop|delete|scrap|ditch|get rid of|(?:don't|won't|no longer) (?:need|want)"
_REGRET = (
    r"(?:can't|won't|not) (?:go(?:ing)?|make it|travel(?:l?ing)?|com(?:e|ing))|plans (?:have )?changed"
    r"|changed? (?:of plans?|(?:my|our) minds?)|something came up|any ?more|after all|unfortunately"
    r"|(?:i'm|we're|(?:my|our) \w{2,12} is) (?:ill|sick|unwell|in (?:the )?hospital)"
    r"|(?:my|our) \w{2,12} (?:has )?(?:died|passed away)|(?:a )?(?:family |medical )?emergency"
)
_STATEMENT = r"(?:(?:i|we|they|he|she|my|our)\b|(?:\w{1,15} ){0,2}\w{1,15}(?:'s| is| are| was| has| got)\b)"
# With one of these, a statement may limit the order or ask for something else.
_MORE_THAN_A_REASON = (
    r"if|unless|when|until|but|except|only|or|maybe|might|sure|wait|yet|keep\w{0,3}|still|too|also|want|need"
    rf"|like|rather|should|please|cancel\w{{0,5}}|find|book|add|move|change|{NUMBER}"
)
_CHANGE = (
    r"chang(?:e|ed|ing)|mov(?:e|ed|ing)|reschedul(?:e|ed|ing)|re-?book|shift|switch|modify|amend|alter|make"
    r"|push|postpone|delay|bring|extend|shorten|cut"
)
_CHANGE_WORDS = "date dates day days by until till through rather different another new leave leaving"
_OF_THE_BED = r"hotel|room|accomm?odation|apartment|hostel|check(?:ing)?[ -]?out|train|bus|ferry"
_LATER = r"later|longer|more|extra|additional|another|add|extend|postpone|delay|push"
_EARLIER = r"earlier|early|sooner|shorter|fewer|less|shorten|cut|drop|bring|forward"
_LENGTHENING = r"longer|more|extra|additional|another|add|extend|shorter|fewer|less|shorten|cut|drop"


@dataclass(frozen=True)
class _When:
    mentions: Sequence[days.Mention]
    shift: timedelta


def read_cancellation(message: Message, setting: Setting) -> list[Step]:
    message.take(_REGRET)
    outright = message.take(_CANCEL)
    if not (outright or message.take(_DROP)):
        return []
    naming.take_asides(message)
    named = naming.take(message, setting)
    if not naming.is_spent(message, "get give request how") or not (outright or named.kinds):
        return []
    found = named.among(setting.bookings, setting.plan)
    if not found:
        if outright and named.kinds and message.says("my|our"):
            # They take it to be booked, so a word that it was removed would read as a cancellation.
            return [Call("get_bookings", {"about": named.about}), NOTHING_TO_CANCEL]
        speaks_of_one = named.every or message.says(rf"{_REFUND}|bookings?|reservations?")
        return [Call("get_bookings", {"about": named.about})] if speaks_of_one else []
    if named.is_vague and (subject := naming.last_subject(setting)):
        found = [each for each in found if naming.ABOUT.get(each.items[0].kind) == subject] or found
    several = named.every or message.says("flights|hotels|stays|tickets|bookings|reservations|and")
    if len(found) > 1 and not (several and (named.every or named.kinds or message.says(r"\w+[gn]s"))):
        return [_which(found, "all of them")]
    one_way = named.out != named.back and any(len(each.items) > 1 for each in found)
    whole = ["Both directions are one ticket, so they can only be cancelled together."] * one_way
    return [*whole, Call("propose_cancellation", {"booking_ids": [each.id for each in found]})]


def read_explained_cancellation(message: Message, setting: Setting) -> list[Step]:
    """An order with its reason beside it: "work got in the way, cancel the flights"."""
    clauses = [Message(part) for part in re.split(r"[,;.!:]+(?: |$)| - | so ", message.text) if part.strip()]
    orders = [
        clause
        for clause in clauses
        if not re.match(_STATEMENT, clause.lower) or clause.says(_MORE_THAN_A_REASON) or "?" in clause.text
    ]
    order = Message(", ".join(clause.text for clause in orders))
    # "It" would be something in the reason, which may be no booking.
    if len(orders) == len(clauses) or order.says("it(?! all)|them|that|those|both"):
        return []
    return read_cancellation(order, setting)


def read_change(message: Message, setting: Setting) -> list[Step]:
    if not setting.bookings or message.says(r"(?:change|put) (?:it|that) back(?=\W?$)"):
        return []
    message.take(r"how much (?:would it (?:be|cost)|is it|does it cost) to")
    naming.take_asides(message)
    shift = _take_shift(message)
    ordered = message.take(_CHANGE)
    try:
        when = _When(days.scan(message, setting, Reading()), shift)
        named = _implied(naming.take(message, setting), message, setting)
        if not naming.is_spent(message, _CHANGE_WORDS) or not (ordered or when.mentions or shift):
            return []
        found = named.among(setting.bookings, setting.plan)
        if not found and named.back and not (named.names or message.says(_OF_THE_BED)):
            # With no bed booked, the length of the stay hangs on the flight home.
            named = replace(named, kinds=frozenset({Kind.FLIGHT}))
            found = named.among(setting.bookings, setting.plan)
        if not found or (named.is_vague and not message.says("booking|reservation|re-?book|reschedule")):
            return []
        if named.every and not named.kinds and not message.says("both"):
            return []  # the whole trip is the planner's to move
        if named.back and message.says(_LENGTHENING) and not named.names:
            found = [max(found, key=lambda each: str(each.items[-1].last_day))]
        return [_which(found)] if len(found) > 1 else _move(found[0], named, when, message, setting)
    except days.NoSuchDayError as error:
        return [str(error)] if ordered and message.says("flights?|hotel|return|booking") else []


def _take_shift(message: Message) -> timedelta:
    for match in message.take(r"the (?:(?:next|following|previous) day|day (?:after(?! tomorrow)|before))"):
        return timedelta(days=-1 if match[0].endswith(("previous day", "before")) else 1)
    sign = message.says(_LATER) - message.says(_EARLIER)
    if not sign and message.says(r"(?:move|shift|put) [\w ]{1,30} back (?:by )?\w{1,6} (?:day|week)s?"):
        sign = 1
    spans = sign and message.take(
        rf"(?:(?<!\w)back )?(?:by )?(?:an? (?=extra|additional))?(?:({COUNT}) )?(?:more |extra |additional "
        r"|fewer |less )?(?<!the )(day|night|week)s?"
        if message.says("push|move|shift|put")
        else rf"(?:({COUNT}) (?:more |extra |additional |fewer |less )?|extra )(day|night|week)s?"
    )
    if not spans:
        return timedelta()
    message.take(rf"{_LATER}|{_EARLIER}|put")
    return timedelta(days=sign * number(spans[0][1] or "1") * (7 if spans[0][2] == "week" else 1))


def _implied(named: Named, message: Message, setting: Setting) -> Named:
    """ "One more night" is about check-out, and "leave on Friday" about the flight out."""
    if named.out or named.back:
        return named
    if message.says(rf"(?:{_LENGTHENING})(?! da(?:y|te)\W?$)|until|till|through") and (
        Kind.FLIGHT not in named.kinds
    ):
        return replace(named, kinds=frozenset({Kind.STAY}), back=True, every=False)
    if message.says("leave|leaving"):
        towns = (stop.place.name.lower() for stop in setting.plan.stops)
        leaves_a_stop = Kind.STAY in named.kinds or any(
            f"{verb} {town}" in message.lower for town in towns for verb in ("leave", "leaving")
        )
        return replace(named, back=leaves_a_stop, out=not leaves_a_stop)
    return named


def _move(ticket: Ticket, named: Named, when: _When, message: Message, setting: Setting) -> list[Step]:
    first, last = ticket.items[0], ticket.items[-1]
    is_stay = first.kind is Kind.STAY
    ends = {"start": first.first_day, "end": last.last_day if is_stay else last.first_day}
    now = {name: day for name, day in ends.items() if day and (name == "start" or is_stay or last != first)}
    if not (when.mentions or when.shift):
        elsewhere = ["To stay somewhere else, cancel this booking first. I can move its dates."]
        return [*elsewhere * (is_stay and named.out == named.back), Ask(WHICH_DAY)]
    mentions, remarks = list(when.mentions), []
    moving = [name for name, said in (("start", named.out), ("end", named.back)) if said and name in now]
    if len(mentions) == 2 and not is_stay and message.before(mentions[0].start, "from(?: the)?|on(?: the)?"):
        # In "from the 10th to the 12th", the first day says which flight.
        was = [name for name, day in now.items() if _near(mentions[0], day, setting) == day]
        moving, mentions = (was[:1], mentions[1:]) if was else (moving, mentions)
    as_a_whole = not moving and when.shift and (is_stay or message.says("flights|tickets"))
    if len(now) == 1 or len(mentions) > 1 or named.every or as_a_whole:
        moving = list(now)
    elif not moving and mentions and not (is_stay or mentions[0].weekday):
        gaps = {name: abs(_near(mentions[0], day, setting) - day) for name, day in now.items()}
        if gaps["start"] != gaps["end"]:
            moving = [min(gaps, key=lambda name: gaps[name])]
            remarks.append(f"I took that to be the flight {'out' if moving == ['start'] else 'home'}.")
    if not moving:
        return [Ask(WHICH_END if is_stay else WHICH_FLIGHT)]
    if len(mentions) >= len(moving):
        said = mentions[-len(moving) :]
        moved = {name: _near(day, now[name], setting) for name, day in zip(moving, said, strict=True)}
    else:
        shift = _near(mentions[0], now["start"], setting) - now["start"] if mentions else when.shift
        moved = {name: now[name] + shift for name in moving}
    arguments = {"booking_id": ticket.id, **{name: str(day) for name, day in moved.items()}}
    others = ["Your other bookings keep their dates, unless you ask me to move them too."]
    return [*remarks, Call("propose_change", arguments), *others * (len(setting.bookings) > 1)]


def _near(mention: days.Mention, present: date, setting: Setting) -> date:
    """ "Friday" and "the 12th" are those nearest to the day that is booked."""
    reach = 3 if mention.weekday else 15 if mention.month is None else 180
    return days.resolve(mention, max(setting.today, present - timedelta(days=reach)))


def _which(found: Sequence[Ticket], *more: str) -> Ask:
    return Ask(f"{WHICH_BOOKING}: {words.listing([*map(_called, found), *more], 'or')}?")


def _called(ticket: Ticket) -> str:
    first = ticket.items[0]
    if first.kind is Kind.STAY:
        return f"the stay at {first.title}"
    noun = "flights" if len(ticket.items) > 1 else "flight" if first.kind is Kind.FLIGHT else "booking"
    return f"the {noun} {first.title}"
