"""Orders about single things in a trip: add, remove, move and pin."""

import re
from collections.abc import Callable
from typing import Any

from agent.engines.offline import days
from agent.engines.offline.choosing import choose
from agent.engines.offline.occasion import Occasion
from agent.engines.offline.reading import Call, Reading, Setting, Step
from agent.engines.offline.stance import Stance, stance
from agent.engines.offline.text import TAKEN, Message
from agent.engines.offline.vocabulary import FILLER
from providers import atlas
from providers.atlas.sights import starter_sights
from providers.places import Place
from trips.planning import words
from trips.planning.matching import is_avoided, is_named, name_key
from trips.planning.plan import Item, Kind, Plan

NEARBY_KM = 45  # a town closer than this to a stop is an outing, not another stop

_VERBS = (
    r"add|remove|drop|delete|skip|cancel|move|pin|unpin|lock|put|swap|replace|take|make|find|switch"
    r"|change|show"
)
_CLAUSE_END = re.compile(
    rf"(?<!\bst)(?<!\bmt)[.;!?](?: |$)|(?:,|,? (?:and|then|and then|but|also)) "
    rf"(?=(?:please |also |can you |let's )?(?:{_VERBS})\b)"
)
POLITE = (
    r"(?:(?:please|ok|okay|yes|no|also|and|then|now|actually|just|maybe|great|thanks|let's"
    r"|(?:can|could|would) (?:you|we|i)|(?:i|we)(?:'d| would)? (?:like|love|want|need) to"
    r"|(?:i|we)(?:'ll| will)),? ){0,5}"
)
_TRAILING = (
    r"(?: (?:please|too|as well|instead|for (?:us|me)|somewhere|sometime|at some point"
    r"|one (?:day|morning|afternoon|evening)"
    r"|(?:to|from|in|into) (?:the|my|our) (?:trip|plan|itinerary|list)))*"
    r"(?:,? (?:so (?:that )?(?:it|they|nothing)|because) (?![^.]{0,80}\b(?:if|unless)\b).{1,80})?"
)
ACTIVITY = (
    r"class(?:es)?|tours?|tasting|show|lessons?|workshop|cruise|massage|concert|match|ceremony|day trip"
)
_NO_ACTIVITY = (
    r"(?:days?|nights?|weeks?)(?! trip| tour| at| out| market)|weekend|adults?|people|persons?|child"
    r"|children|kids?|baby|son|daughter|wife|husband|partner|friends?|mum|mom|dad|parents|rooms?|budget"
    r"|\d{3,}|flights?|hotel|stop|vegan|vegetarian|pool|breakfast$|(?:business|first|economy) class"
)
_KINDS = {
    r"hotel|stay|accommodation|room|apartment|hostel": Kind.STAY,
    r"flights?|plane": Kind.FLIGHT,
    r"train|bus|ferry|drive|transfer": Kind.GROUND,
}
_Handler = Callable[[str, Occasion, Setting], list[Step] | None]


def read(message: Message, setting: Setting, reading: Reading) -> None:
    """Carry out each clause that is an order about an item, and take it out of the message."""
    start = 0
    for boundary in (*_CLAUSE_END.finditer(message.rest), None):
        end = boundary.start() if boundary else len(message.rest)
        if end - start < 200 and TAKEN not in message.rest[start:end]:
            aside = Reading()
            try:
                steps = _order(message.text[start:end], setting, aside)
            except days.NoSuchDayError as error:
                about_an_item = setting.plan.items and message.says(
                    r"add|move (?!it|the trip)\w{1,20}|day \d\d?"
                )
                steps = [str(error)] if about_an_item else []
            if steps:
                reading.steps += steps
                reading.notes += [*aside.notes, *aside.assumptions.values()]
                message.blank(start, end)
        start = boundary.end() if boundary else end


def read_activities(message: Message, reading: Reading) -> None:
    """In the middle of a longer request: "…and we'd like a cooking class"."""
    for match in message.find(rf"an? ((?:[a-z]{{3,12}} ){{1,2}}(?:{ACTIVITY}))(?! of| flight| ticket| seat)"):
        kind = match[1].split()[-2]
        if (
            kind not in FILLER
            and kind not in ("business", "economy")
            and not reading.what_if
            and (stance(message, *match.span()) is Stance.WANTED)
        ):
            message.blank(*match.span())
            reading.steps.append(Call("add_activity", {"title": match[1]}))


def _order(clause: str, setting: Setting, reading: Reading) -> list[Step] | None:
    def parts(pattern: str) -> re.Match[str] | None:
        return re.fullmatch(rf"{POLITE}(?:{pattern}){_TRAILING}", clause.strip(" ,"), re.IGNORECASE)

    if (
        not setting.question
        and (
            match := parts(
                r"(?:(?:take|choose|pick|select|go with|go for|use|add|book|like|want|have"
                r"|i (?:like|want|prefer)) )?(.{1,80}?)"
            )
        )
        and (
            chosen := choose(
                Occasion(match[1], setting, reading) if re.search(r"\bon\b|\bat\b", match[1]) else None,
                match[1],
                setting,
            )
        )
    ):
        return chosen
    if (
        match := parts(r"(?:move|reschedule|shift|push|put|do) (.{1,80}?) (?:to|on|at|until) (.{1,40}?)")
    ) and (
        moved := _move(Occasion(match[1], setting, reading), Occasion(match[2], setting, reading), setting)
    ):
        return moved
    if match := parts(r"(?:swap|replace) (.{1,80}?) (?:with|for) (.{1,80}?)"):
        found = _items(Occasion(match[1], setting, reading), setting.plan)
        if len(found) == 1 and found[0].is_activity:
            day = {"day": str(found[0].first_day)} if found[0].first_day else {}
            title = Occasion(match[2], setting, reading).rest
            other = Call("schedule_days", {"days": list(day.values())})
            added = (
                other
                if FILLER.issuperset(title.lower().split())
                else Call("add_activity", {"title": title, **day})
            )
            return [Call("remove_item", {"item_id": found[0].id}), added]
    for pattern, handler in _ORDERS:
        if (match := parts(pattern)) and (
            steps := handler(match[0], Occasion(match[1], setting, reading), setting)
        ):
            return steps
    return None


def _items(said: Occasion, plan: Plan) -> list[Item]:
    """The best matches: by name, else by some of the name's words, else by kind."""
    text = said.rest.lower()
    things = [
        item
        for item in (*plan.items, *plan.ideas)
        if said.day in (None, item.first_day) and not item.allowance
    ]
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
        shown = [
            f"{item.title} on {words.day(item.first_day)}" if item.first_day else item.title
            for item in found[:3]
        ]
        more = ["more"] * (len(found) > 3)
        return [
            f"That could be {words.listing([*shown, *more], 'or')}. Say it again with the name or the day."
        ]
    return [Call(tool, {"item_id": item.id, **arguments}) for item in found] or None


def _remove(order: str, said: Occasion, setting: Setting) -> list[Step] | None:
    if steps := _on_one(_items(said, setting.plan), "remove_item", {}):
        return steps
    if said.day:
        return None
    parts = [
        _items(Occasion(part, setting, Reading()), setting.plan)
        for part in re.split(r",? and |, ", said.rest)[:6]
    ]
    return [step for part in parts for step in _on_one(part, "remove_item", {}) or ()] if all(parts) else None


def _pin(order: str, said: Occasion, setting: Setting) -> list[Step] | None:
    pinned = not re.search(r"\bun(?:pin|lock)", order, re.IGNORECASE)
    found = _items(said, setting.plan)
    if pinned and (said.time or not found) and (said.day or said.time):
        return _move(Occasion(said.rest, setting, Reading()), said, setting)
    return _on_one(found, "pin_item", {"pinned": pinned})


def _move(said: Occasion, target: Occasion, setting: Setting) -> list[Step] | None:
    found = [item for item in _items(said, setting.plan) if item.kind not in _KINDS.values()]
    if len(found) > 1 and target.day and target.time:
        found = [item for item in found if item.first_day == target.day] or found
    if found and not target.arguments:
        return _on_one(found, "move_item", {}) if re.search("another|different|other", target.rest) else None
    return _on_one(found, "move_item", target.arguments)


def _add(order: str, said: Occasion, setting: Setting) -> list[Step] | None:
    title, plan = said.rest, setting.plan
    stop: dict[str, int] = {}
    for index, each in enumerate(plan.stops, 1):
        if title.lower().endswith(f" in {each.place.name.lower()}"):
            title, stop = title[: -len(each.place.name) - 4], {"stop": index}
    title = re.sub(r"^(?:visit|trip) to (?:the )?", "", title, flags=re.IGNORECASE)
    lower = title.lower()
    if FILLER.issuperset(lower.split()) or re.search(
        rf"\b(?:{_NO_ACTIVITY})\b|^(?:more|something|to) | to my ", lower
    ):
        return None
    if _is_another_stop(re.split(r" (?:and|after|before|for|at|to|first|last|as|on|in)\b|,", title)[0], plan):
        return None
    meal = {"meal": True} if re.search(r"\b(?:dinner|lunch|brunch|breakfast|restaurant)\b", lower) else {}
    titles = re.split(r",? and (?:an?|the) |, (?:an?|the) ", title)[:4]
    return [Call("add_activity", {"title": one[:120], **meal, **stop, **said.arguments}) for one in titles]


def _wish(order: str, said: Occasion, setting: Setting) -> list[Step] | None:
    """ "We'd love to see the Alhambra" adds it to a planned trip. Before that, it is a must-see."""
    named = re.search(
        rf"\b(?:{ACTIVITY})\b|\b(?:see|visit|go to) (?:the|la|el) |(?-i: [A-Z])", order, re.IGNORECASE
    )
    return _add(order, said, setting) if setting.plan.stops and (named or said.day) else None


def _is_another_stop(text: str, plan: Plan) -> bool:
    towns = [stop.place for stop in plan.stops if isinstance(stop.place, Place)]
    match = atlas.find(text, near=towns)
    if match is None or any(is_named(sight, text) for town in towns for sight in starter_sights(town)):
        return False
    distances = [
        match.place.position.km_to(stop.place.position) for stop in plan.stops if stop.place.position
    ]
    return not 0 < min(distances, default=0) < NEARBY_KM


def _replan(order: str, said: Occasion, setting: Setting) -> list[Step] | None:
    if said.day and FILLER.issuperset(said.rest.lower().split()):
        return [Call("schedule_days", {"days": [str(said.day)], "afresh": True})]
    if (
        re.fullmatch(r"(?:all )?(?:the |my |our )?(?:days|schedule|itinerary|sights)", said.rest.lower())
        and setting.plan.stops
    ):
        return [Call("schedule_days", {"afresh": True})]
    return None


_ORDERS: tuple[tuple[str, _Handler], ...] = (
    (
        r"(?:re-?plan|redo|reschedule|rework|rearrange|reshuffle|shuffle|reorgani[sz]e|plan|change|fill) "
        r"(.{1,40}?)(?: again)?",
        _replan,
    ),
    (
        r"(?:remove|drop|delete|skip|cancel|cut|scrap|ditch|forget|lose|get rid of|take (?:out|off)"
        r"|(?:i|we) don't want(?! an? )(?: to (?:see|visit|do|go to))?|not interested in"
        r"|(?:i|we)(?:'ve| have)? already (?:seen|done|been to)) (.{1,120}?)",
        _remove,
    ),
    (r"take (.{1,80}?) (?:out|off)", _remove),
    (r"(?:(?:un)?(?:pin|lock)(?: in)?|keep) (.{1,80}?)(?: where it is| as it is| in place| fixed)?", _pin),
    (r"(?:add(?: in)?|include|schedule|fit in|squeeze in|throw in|put in) (.{1,120}?)", _add),
    (r"((?:dinner|lunch|brunch|breakfast) at (?!\d|noon).{1,100}?)", _wish),
    (
        r"(?:see|visit|go to|do(?! (?:i|we) )|take|try|go on|book|have"
        r"|(?:i|we)(?:'d| would)? (?:like|love|want)|how about"
        r"|what about) (.{1,120}?)",
        _wish,
    ),
)
