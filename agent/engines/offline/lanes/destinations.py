"""Asking where to go, refining the answer, and taking one of the places suggested."""

import re
from dataclasses import replace
from typing import Any

from agent.engines.offline import days
from agent.engines.offline.dialogue import MAX_QUOTED, plain
from agent.engines.offline.reading import Call, Reading, Setting, Step
from agent.engines.offline.text import NUMBER, TAKEN, Message, number
from providers import atlas
from providers.atlas.spelling import name_key
from providers.places import PlaceKind
from trips.destinations.ranking import MOST_HOURS, REGIONS
from trips.planning import words

TOOL = "suggest_destinations"
_SOMEWHERE = r"some ?where|any ?where|some ?place"
_OPEN = (
    r"where (?:\w{1,8} )?(?:should|can|could|shall|would|do) (?:i|we|you)(?: \w{1,10}){0,3}? "
    r"(?:go|travel|fly)|where to (?:go|travel)|(?:surprise|inspire) (?:me|us)"
    r"|(?:(?:i|we) )?(?:don't (?:mind|care|know)|(?:not|un) ?(?:sure|fussed|bothered)) where"
    r"|where(?:'s| is)(?: it)?(?= (?:warm|hot|sunny))"
    r"|(?:suggest|recommend)(?: an?| some)? destinations?"
    r"|(?:destination|holiday|vacation|trip|travel) (?:ideas|suggestions)"
    r"|ideas for (?:an?|our|my)(?= (?:\w{1,10} )?(?:trip|holiday|vacation|getaway|honeymoon))"
)
_KIND_OF_TRIP = (
    r"(?:beach|sunny|sun|warm|tropical|city) "
    r"(?:holiday|vacation|break|getaway|trip|escape|destination|weekend)s?|winter sun"
    r"|(?:needs?|wants?|fancy|craving|after|looking for|chasing) (?:some |a bit of |a little |the )?"
    r"(?:sun|sunshine|warmth|(?:warm|hot|sunny) weather)|(?:escape|get away from) the (?:cold|winter|rain)"
)
_NOT_A_TRIP = (
    rf"(?:{_SOMEWHERE})(?: \w{{1,12}}){{0,3}}? (?:to|(?:i|we) can) "
    r"(?:eat|stay|sleep|drink|dine|park|sit|work|buy|shop|have)"
    r"|dinner|lunch|brunch|coffee|drinks?|tonight|near (?:me|here)|luggage|visas?|passports?"
)
_WITHIN_A_TRIP = (
    r"hotels?|stay\w{0,3}|rooms?|today|tomorrow|day \d{1,2}|\w{3,6}day(?<!holiday)|morning|afternoon|evening"
)
_WISHES: dict[str, dict[str, Any]] = {
    r"(?:not|isn't|never) (?:too |so |very )?(?:hot|warm)|mild|temperate": {"weather": "mild"},
    r"(?:not|isn't) (?:too )?cold|(?:escape|away from|out of) the (?:cold|winter|snow|rain)": {
        "weather": "warm"
    },
    r"(?:escape|away from|out of) the heat|cool(?:er)?|cold(?:er)?|chilly": {"weather": "cool"},
    r"warm(?:th)?": {"weather": "warm"},
    r"hot(?:ter)?|warmer|tropical": {"weather": "hot"},
    r"(?:winter )?sun(?:ny|shine)?": {"weather": "warm", "dry": True},
    r"dry|drier|(?:no|without|not much) rain|not rainy": {"dry": True},
    r"city(?= (?:break|trip|weekend|getaway|holiday))|an? (?:big )?city": {"city": True},
    r"(?:a )?short(?:[ -]haul)? flights?|short[ -]haul|no long(?:[ -]haul)? flights?|not (?:too )?far"
    r"|close(?: to home| by)": {"short_flight": True},
    r"abroad|overseas": {"abroad": True},
}
_MOST_HOURS = (
    r"(?:(?:an? )?flights? (?:of )?)?"
    r"(?:(?:no|not|nothing) (?:\w{4,7} )?(?:than|over)|under|less than|within|up to|max(?:imum)?|at most) "
    rf"(?:an? )?({NUMBER})[ -]?(?:hours?|hrs?|h)'?(?: (?:of )?(?:flying|flights?|away|travel|by plane))?"
)
_REFINEMENTS = {
    "cheaper": r"cheaper|less expensive|too (?:expensive|pricey|dear)|more affordable",
    "closer": r"(?:closer|nearer)(?: to home)?|too far|shorter (?:flights?|journey)",
    "different": r"else|different|others?|more (?:ideas|options|places|suggestions)|none of the[ms]e?",
}
_OF_THE_WEATHER = r"how (?:warm|hot|cold|wet|sunny)|what(?:'s| is) the (?:weather|temperature)"
_LEAD = "A trip "
_TAKING = r"(?:(?:ok|okay|yes|let's|we'll|i'll|please|plan|take|pick|choose|do|try|go|to|with|for),? ){0,5}"


def read(message: Message, setting: Setting) -> list[Step]:
    last = _last_request(setting)
    going_on = bool(last or (setting.suggested and not setting.brief.destinations))
    if going_on and setting.suggested and (taken := _choice(message, setting)):
        return taken
    if going_on and setting.suggested and message.says(_OF_THE_WEATHER):
        return ["Each card has that month's typical high, low and rain. For more heat, say “hotter”."]
    if message.says(_NOT_A_TRIP) or (setting.brief.destinations and message.says(_WITHIN_A_TRIP)):
        return []
    is_kind, is_open = message.says(_KIND_OF_TRIP), bool(message.take(_OPEN))
    somewhere = bool(message.take(_SOMEWHERE))
    is_asked = is_kind or is_open or somewhere
    if not (is_asked or going_on):
        return []
    wish = _wish(message)
    refine = next((name for name, cue in _REFINEMENTS.items() if message.take(cue)), None)
    reading = _the_rest(message, setting)
    said = reading.update
    named = said.pop("destinations", None)
    if named and last and setting.question and not setting.brief.origin and "origin" not in said:
        said["origin"] = named[0]["place"]  # a bare town answers "from where?"
    elif named:
        match = atlas.find(named[0]["place"])
        if not (somewhere or is_open) or named[1:] or not match or match.place.kind is not PlaceKind.COUNTRY:
            return []
        wish["region"] = match.place.name
    tells = bool(wish or said or refine)
    if reading.search_only or (reading.unread and not (is_asked and tells)) or not (is_asked or tells):
        return []
    # With a place chosen, "somewhere cheaper" is about its hotel, and "where should we go" about its sights.
    is_new_trip = wish.keys() & {"weather", "region"} or ((is_open or is_kind) and "month" in said)
    if setting.brief.destinations and not (going_on or is_new_trip):
        return []
    kept = last.arguments if last and not (is_open or is_kind) else {}
    arguments = kept | wish | {"brief": said, "refine": refine}
    missed = (text.removeprefix(_LEAD)[:MAX_QUOTED] for text in reading.unread[:3])
    unread = words.listing((f"“{plain(text)}”" for text in missed), "or")
    return [
        Call(TOOL, {name: value for name, value in arguments.items() if value}),
        *map(plain, filter(None, [*reading.notes, reading.question])),
        *([f"I didn't understand {unread}, so I left that out."] if unread else []),
    ]


def _last_request(setting: Setting) -> Call | None:
    """The last turn's, unless one of its cards has been planned since."""
    call = setting.last_call
    return call if call and call.tool == TOOL and (setting.suggested or not setting.plan.items) else None


def _wish(message: Message) -> dict[str, Any]:
    wish: dict[str, Any] = {}
    for match in message.take(
        r"(?:(?P<not>not|outside(?: of)?|but|except) )?(?:(?:in|to|around) )?(?:the )?"
        rf"(?<!south )(?P<region>{'|'.join(REGIONS)})"
    ):
        wish["outside" if match["not"] else "region"] = match["region"]
    for match in message.take(_MOST_HOURS):
        wish["most_hours"] = min(max(1, number(match[1])), MOST_HOURS)
    for cue, meaning in _WISHES.items():
        if message.take(cue):
            wish = meaning | wish
    return wish


def _the_rest(message: Message, setting: Setting) -> Reading:
    """The month, budget, party and so on, as the planner reads them."""
    from agent.engines.offline.understanding import understand  # it imports the lanes

    message.take(r"(?:(?:i'm|we're|i am|we are|dates are) )?(?:\w{1,9}ly |very |quite )?flexible")
    message.take(r"craving|chasing|a bit of|a little|weather")
    beach = message.take(r"(?:(?:with|by|on|near) (?:a|the) )?(?:beach(?:es|y)?|seaside)")
    left = "".join(
        " " if mark == TAKEN else typed for typed, mark in zip(message.text, message.rest, strict=True)
    )
    text = " ".join(left.split())
    afresh = replace(setting, last_call=None, suggested=(), earlier=())
    reading = understand(text if setting.question else _LEAD + text, afresh)
    if beach:
        reading.brief["interests"] = list(dict.fromkeys(["beaches", *reading.brief.get("interests", ())]))
    return reading


def _choice(message: Message, setting: Setting) -> list[Step]:
    """By its place in the list, or by its name, which the atlas alone might take for a namesake."""
    text = re.sub(rf"^{_TAKING}|,? (?:please|it is|sounds \w{{1,10}})$", "", message.lower.strip(".!"))
    pick = re.fullmatch(
        rf"(?:the )?(?:({days.ORDINAL}|last)(?: (?:one|option|place))?|(?:option |number |#)?({NUMBER}))",
        text,
    )
    choices = setting.suggested
    if pick and not setting.question:
        place = number(pick[2]) if pick[2] else len(choices) if pick[1] == "last" else days.ordinal(pick[1])
        if not 1 <= place <= len(choices):
            return [f"That list has only {words.count(len(choices), 'place')}."]
        return [Call("draft_trip", {"brief": choices[place - 1]})]
    return [
        Call("draft_trip", {"brief": choice})
        for choice in choices
        if name_key(choice["destinations"][0]["place"].split(",")[0]) == name_key(text)
    ]
