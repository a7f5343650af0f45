"""Orders about single things in a trip: add, remove, move, pin, and choosing from what was shown."""

import re
from collections.abc import Callable
from typing import Any

from agent.engines.offline import days
from agent.engines.offline.reading import Call, Reading, Setting, Step
from agent.engines.offline.text import NUMBER, TAKEN, Message, number
from agent.engines.offline.vocabulary import FILLER
from providers import atlas
from providers.offers import Experience, FlightOffer, GroundOffer, Offer, StayOffer
from trips.planning import words
from trips.planning.matching import is_avoided, is_named, name_key
from trips.planning.plan import Item, Kind, Plan

NEARBY_KM = 45  # a town closer than this to a stop is an outing, not another stop

_VERBS = r"add|remove|drop|delete|skip|cancel|move|pin|unpin|lock|put|swap|replace|take|make|find|switch|change|show"
_CLAUSE_END = re.compile(
    rf"(?<!\bst)(?<!\bmt)[.;!?](?: |$)|(?:,|,? (?:and|then|and then|but|also)) (?=(?:please |also |can you |let's )?(?:{_VERBS})\b)"
)
_POLITE = (
    r"(?:(?:please|ok|okay|yes|no|also|and|then|now|actually|just|maybe|great|thanks|let's|(?:can|could|would) (?:you|we|i)"
    r"|(?:i|we)(?:'d| would)? (?:like|love|want|need) to|(?:i|we)(?:'ll| will)),? ){0,5}"
)
_TRAILING = r"(?: (?:please|too|as well|instead|for (?:us|me)|somewhere|(?:to|from|in|into) (?:the|my|our) (?:trip|plan|itinerary|list)))*"
ACTIVITY = r"class(?:es)?|tours?|tasting|show|lessons?|workshop|cruise|massage|concert|match|ceremony|day trip"
_NO_ACTIVITY = (
    r"(?:days?|nights?|weeks?)(?! trip| tour| at| out| market)|weekend|adults?|people|persons?|child|children|kids?|baby|son"
    r"|daughter|wife|husband|partner|friends?|mum|mom|dad|parents|rooms?|budget|\d{3,}|flights?|hotel|stop|vegan|vegetarian"
    r"|pool|breakfast$|(?:business|first|economy) class"
)
_KINDS = {
    r"hotel|stay|accommodation|room|apartment|hostel": Kind.STAY,
    r"flights?|plane": Kind.FLIGHT,
    r"train|bus|ferry|drive|transfer": Kind.GROUND,
}
_Handler = Callable[[str, "_When", Setting], list[Step] | None]


class _When:
    """The day and the time in a few words, and the words that are left."""

    def __init__(self, text: str, setting: Setting, reading: Reading) -> None:
        message = Message(text)
        clocks = message.take(rf"(?:at |to )?({days.CLOCK})|at (\d\d?)(?! \w{{3}})")
        self.day = days.day_of_trip(message, setting, reading)
        self.time = None
        for match in clocks:
            late = bool(match[2]) and (int(match[2]) < 8 or message.says("dinner|evening|night|show"))
            self.time = days.clock(match[1] or match[2], afternoon=late)
        for match in message.take(r"(?:(?:in|to|for) the |(?<=\0 ))(morning|afternoon|evening|night)"):
            self.time = self.time or days.clock({"morning": "10:00", "afternoon": "15:00"}.get(match[1], "19:00"))
        message.take(r"(?:on|to|for|at|from|until)(?= \0)")
        kept = "".join(letter for letter, mark in zip(message.text, message.rest, strict=True) if mark != TAKEN)
        self.rest = re.sub(r"^(?:'s )?(?:(?:the|an?|our|my|some|that) )?", "", " ".join(kept.split()), flags=re.I).strip(' ,"')

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: value.isoformat() for name, value in (("day", self.day), ("time", self.time)) if value}


def read(message: Message, setting: Setting, reading: Reading) -> None:
    """Carry out each clause that is an order about an item, and take it out of the message."""
    start = 0
    for boundary in (*_CLAUSE_END.finditer(message.rest), None):
        end = boundary.start() if boundary else len(message.rest)
        if end - start < 200 and TAKEN not in message.rest[start:end]:
            try:
                steps = _order(message.text[start:end], setting, reading)
            except days.NoSuchDayError as error:
                steps = [str(error)]
            if steps:
                reading.steps += steps
                message.blank(start, end)
        start = boundary.end() if boundary else end


def _order(clause: str, setting: Setting, reading: Reading) -> list[Step] | None:
    def parts(pattern: str) -> re.Match[str] | None:
        return re.fullmatch(rf"{_POLITE}(?:{pattern}){_TRAILING}", clause.strip(" ,"), re.IGNORECASE)

    if (match := parts(r"(?:(?:take|choose|pick|select|go with|go for|use|add|book|like|want|have|i (?:like|want|prefer)) )?(.{1,80}?)")) and (
        chosen := _choose(_When(match[1], setting, reading) if re.search(r"\bon\b|\bat\b", match[1]) else None, match[1], setting)
    ):
        return chosen
    if (match := parts(r"(?:move|reschedule|shift|push|put|do) (.{1,80}?) (?:to|on|at|until) (.{1,40}?)")) and (
        moved := _move(_When(match[1], setting, reading), _When(match[2], setting, reading), setting)
    ):
        return moved
    if match := parts(r"(?:swap|replace) (.{1,80}?) (?:with|for) (.{1,80}?)"):
        found = _items(_When(match[1], setting, reading), setting.plan)
        if len(found) == 1 and found[0].is_activity:
            day = {"day": str(found[0].first_day)} if found[0].first_day else {}
            title = _When(match[2], setting, reading).rest
            other = Call("schedule_days", {"days": list(day.values())})
            added = other if FILLER.issuperset(title.lower().split()) else Call("add_activity", {"title": title, **day})
            return [Call("remove_item", {"item_id": found[0].id}), added]
    for pattern, handler in _ORDERS:
        if (match := parts(pattern)) and (steps := handler(match[0], _When(match[1], setting, reading), setting)):
            return steps
    return None


def _items(said: _When, plan: Plan) -> list[Item]:
    """The best matches: by name, else by some of the name's words, else by kind."""
    text = said.rest.lower()
    things = [item for item in (*plan.items, *plan.ideas) if said.day in (None, item.first_day) and not item.allowance]
    for pattern, kind in _KINDS.items():
        if match := re.fullmatch(rf"(?:(.{{2,30}}) )?(?:{pattern})(?: (?:in|to) (.{{2,30}}))?", text):
            found = [item for item in things if item.kind is kind]
            if town := match[1] or match[2]:
                found = [item for item in found if _is_in(item, town, plan)]
            return found[:1] if len({item.offer or item.id for item in found}) == 1 else found
    if any(stop.place.name.lower() == text for stop in plan.stops) or not (key := name_key(text)):
        return []
    tests: tuple[Callable[[Item], bool], ...] = (
        lambda item: is_named(item, text),
        lambda item: key <= name_key(item.title) and not re.fullmatch(r"\w+[^s]s", text),
        lambda item: item.is_activity and not text.endswith("s") and is_avoided(item, [text]),
    )
    for test in tests:
        if found := [item for item in things if test(item)]:
            return [item for item in found if item in plan.items] or found
    return []


def _is_in(item: Item, town: str, plan: Plan) -> bool:
    stop = plan.stop_on(item.first_day) if item.first_day else None
    return town in item.title.lower() or bool(stop and stop.place.name.lower() == town)


def _on_one(found: list[Item], tool: str, arguments: dict[str, Any]) -> list[Step] | None:
    if len(found) > 1:
        shown = [f"{item.title} on {words.day(item.first_day)}" if item.first_day else item.title for item in found[:3]]
        more = ["more"] * (len(found) > 3)
        return [f"That could be {words.listing([*shown, *more], 'or')}. Say it again with the name or the day."]
    return [Call(tool, {"item_id": item.id, **arguments}) for item in found] or None


def _remove(order: str, said: _When, setting: Setting) -> list[Step] | None:
    if steps := _on_one(_items(said, setting.plan), "remove_item", {}):
        return steps
    parts = [_items(_When(part, setting, Reading()), setting.plan) for part in re.split(r",? and |, ", said.rest)[:6]]
    return [step for part in parts for step in _on_one(part, "remove_item", {}) or ()] if all(parts) else None


def _pin(order: str, said: _When, setting: Setting) -> list[Step] | None:
    pinned = not re.search(r"\bun(?:pin|lock)", order, re.IGNORECASE)
    found = _items(said, setting.plan)
    if pinned and (said.time or not found) and (said.day or said.time):
        return _move(_When(said.rest, setting, Reading()), said, setting)
    return _on_one(found, "pin_item", {"pinned": pinned})


def _move(said: _When, target: _When, setting: Setting) -> list[Step] | None:
    found = [item for item in _items(said, setting.plan) if item.kind not in _KINDS.values()]
    if len(found) > 1 and target.day and target.time:
        found = [item for item in found if item.first_day == target.day] or found
    if found and not target.arguments:
        return _on_one(found, "move_item", {}) if re.search("another|different|other", target.rest) else None
    return _on_one(found, "move_item", target.arguments)


def _add(order: str, said: _When, setting: Setting) -> list[Step] | None:
    title, plan = said.rest, setting.plan
    stop: dict[str, int] = {}
    for index, each in enumerate(plan.stops, 1):
        if title.lower().endswith(f" in {each.place.name.lower()}"):
            title, stop = title[: -len(each.place.name) - 4], {"stop": index}
    title = re.sub(r"^(?:visit|trip) to (?:the )?", "", title, flags=re.IGNORECASE)
    lower = title.lower()
    if FILLER.issuperset(lower.split()) or re.search(rf"\b(?:{_NO_ACTIVITY})\b|^(?:more|something) ", lower):
        return None
    if _is_another_stop(re.split(r" (?:and|after|before|for|at|to|first|as|on|in) |,", title)[0], plan):
        return None
    meal = {"meal": True} if re.search(r"\b(?:dinner|lunch|brunch|breakfast|restaurant)\b", lower) else {}
    titles = re.split(r",? and (?:an?|the) |, (?:an?|the) ", title)[:4]
    return [Call("add_activity", {"title": one[:120], **meal, **stop, **said.arguments}) for one in titles]


def _wish(order: str, said: _When, setting: Setting) -> list[Step] | None:
    """ "We'd love to see the Alhambra" adds it to a planned trip. Before that, it is a must-see."""
    named = re.search(rf"\b(?:{ACTIVITY})\b|\b(?:see|visit|go to) (?:the|la|el) |(?-i: [A-Z])", order, re.IGNORECASE)
    return _add(order, said, setting) if setting.plan.stops and (named or said.day) else None


def _is_another_stop(text: str, plan: Plan) -> bool:
    match = atlas.find(text, near=[wanted.place for wanted in plan.brief.destinations], typos=text[:1].isupper())
    if match is None or any(is_named(item, text) for item in (*plan.items, *plan.ideas) if item.is_activity):
        return False
    distances = [match.place.position.km_to(stop.place.position) for stop in plan.stops if stop.place.position]
    return not 0 < min(distances, default=0) < NEARBY_KM


def _replan(order: str, said: _When, setting: Setting) -> list[Step] | None:
    if said.day and FILLER.issuperset(said.rest.lower().split()):
        return [Call("schedule_days", {"days": [str(said.day)], "afresh": True})]
    if re.fullmatch(r"(?:all )?(?:the |my |our )?(?:days|schedule|itinerary|sights)", said.rest.lower()) and setting.plan.stops:
        return [Call("schedule_days", {"afresh": True})]
    return None


_ORDERS: tuple[tuple[str, _Handler], ...] = (
    (r"(?:re-?plan|redo|reschedule|rework|rearrange|reshuffle|shuffle|reorgani[sz]e|plan|change|fill) (.{1,40}?)(?: again)?", _replan),
    (r"(?:remove|drop|delete|skip|cancel|cut|scrap|ditch|forget|lose|get rid of|take (?:out|off)"
     r"|(?:i|we) don't want(?: to (?:see|visit|do|go to))?|not interested in) (.{1,120}?)", _remove),
    (r"take (.{1,80}?) (?:out|off)", _remove),
    (r"(?:(?:un)?(?:pin|lock)(?: in)?|keep) (.{1,80}?)(?: where it is| as it is| in place| fixed)?", _pin),
    (r"(?:add(?: in)?|include|schedule|fit in|squeeze in|throw in|put in) (.{1,120}?)", _add),
    (r"(?:see|visit|go to|do|take|try|go on|book|have|(?:i|we)(?:'d| would)? (?:like|love|want)|how about|what about) (.{1,120}?)", _wish),
)  # fmt: skip


def _choose(when: _When | None, text: str, setting: Setting) -> list[Step] | None:
    """One of the offers last shown, by its place in the list, by a superlative or by its name."""
    offers, text = setting.offers, (when.rest if when else text).lower()
    pick = re.fullmatch(
        rf"(?:the )?(?:({days.ORDINAL}|last|cheapest|cheaper|fastest|quickest|shortest|best[ -]rated|top|best)"
        rf"(?: (one|option|flight|hotel|train|fare))?|(?:option|number|no\.?|#) ?({NUMBER}))",
        text,
    )
    if pick is None or (pick[1] and not pick[2] and (pick[1][0].isdigit() and not offers or text == "cheaper")):
        named = [offer for offer in offers if _has_name(offer, text)]
        return _select(named[0], when) if len(named) == 1 else None
    wanted = {"flight": FlightOffer, "fare": FlightOffer, "hotel": StayOffer, "train": GroundOffer}.get(pick[2])
    if wanted and not (offers and isinstance(offers[0], wanted)):
        return None
    if not offers:
        return ["There is no list to choose from yet. Ask me for flights, hotels or things to do first."]
    return _select_by(pick[1] or str(number(pick[3])), offers, when, setting.plan)


def _select_by(word: str, offers: tuple[Offer, ...], when: _When | None, plan: Plan) -> list[Step]:
    measures: dict[str, Callable[[Offer], Any]] = {
        "cheap": lambda offer: offer.price and plan.convert(offer.price),
        "fast|quick|short": lambda offer: getattr(offer, "minutes", None),
        "best.rated": lambda offer: -(getattr(offer, "rating", None) or 0) or None,
    }
    for pattern, measure in measures.items():
        if re.match(pattern, word):
            known = [offer for offer in offers if measure(offer) is not None]
            return _select(min(known, key=measure), when) if known else ["I can't compare those options in that way."]
    index = {"last": len(offers), "top": 1, "best": 1}.get(word) or days.ordinal(word)
    if not 1 <= index <= len(offers):
        return [f"That list has only {words.count(len(offers), 'option')}."]
    return _select(offers[index - 1], when)


def _has_name(offer: Offer, text: str) -> bool:
    key = name_key(text) - {"one", "flight", "hotel"}
    if isinstance(offer, Experience):
        return is_named(offer, text)
    names = offer.airlines if isinstance(offer, FlightOffer) else [offer.name] if isinstance(offer, StayOffer) else []
    return any(key and (key == name_key(name) - {"hotel"} or (key <= name_key(name) and text.startswith("the "))) for name in names)


def _select(offer: Offer, when: _When | None) -> list[Step]:
    return [Call("select_offer", {"offer_id": offer.id, **(when.arguments if when else {})})]
