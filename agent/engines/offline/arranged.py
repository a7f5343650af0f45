"""A hotel or a sight that the traveller names."""

import re

from agent.engines.offline import names, preferences
from agent.engines.offline.reading import Call, Reading, Setting, Switch
from agent.engines.offline.stance import Stance, stance
from agent.engines.offline.text import TAKEN, Message
from agent.engines.offline.vocabulary import FILLER, ORDINARY
from providers import atlas
from trips.planning.matching import name_key

_NAME = (
    r"[^\W\d_][\w'&-]{0,24}(?: (?!(?:in|on|at|for|from|and|but|with|please|instead|which|that|while|we|i|if"
    r"|too|is|to)\b)[\w'&-]{1,24}){0,5}"
)
_CHAINS = (
    r"hilton|marriott|hyatt|sheraton|ritz|four seasons|ibis|novotel|westin|radisson|holiday inn"
    r"|intercontinental"
)
_DESCRIPTIONS = (
    r"\b(?:beach\w*|sea\w*|cheap\w*|nicer|better|luxury|boutique|central|closer|near|star|stars|quiet\w*"
    r"|rooms?|somewhere|something|one|friendly|fancier|with|upscale|budget|pool|hostels?|apartment|place"
    r"|places|accommodations?|\d)\b"
)
_SIGHT_KIND = (
    r"\b(?:museum|tower|cathedral|palace|castle|temple|shrine|bridge|gallery|basilica|park|market|zoo)\b"
)


def read_hotel(message: Message, setting: Setting, reading: Reading) -> None:
    """A hotel by name is that hotel or none."""
    cue = (
        r"stay(?:ing)? (?:at|in(?= the hotel| hotel))|(?:a room|booked(?: a room)?|reservation"
        r"|put (?:us|me)) at|booked|book(?: us| me)?(?: into)?"
        r"|hotel (?:to|is|called|named)|(?:switch|change|move)(?: us| me)? to|use|want|prefer|about|try"
    )
    for match in message.find(rf"(?P<cue>{cue})(?= (?P<name>{_NAME}))"):
        name = re.sub(r"^the ", "", message.typed(match, "name"), flags=re.IGNORECASE)
        lower = name.lower()
        marked = re.search(rf"\b(?:{_CHAINS}|hotel|inn|resort|hostal|ryokan|suites)\b", lower)
        slot = re.search(r"\bat$|hotel", match["cue"]) and (
            name[0].isupper() or match["name"].startswith("the ")
        )
        described = re.search(_DESCRIPTIONS, lower) and not name.istitle()
        if (
            not (marked or slot)
            or described
            or re.match(r"(?:an?|our|my|another|some)\b", lower)
            or FILLER.issuperset(lower.split())
        ):
            continue
        a_town = not (
            marked or (match["cue"].endswith(" at") and match[("name")].startswith("the "))
        ) and atlas.find(name, typos=False)
        if a_town or stance(message, *match.span()) is not Stance.WANTED:
            continue
        if re.search(
            r"booked|have a reservation|(?:'re|are|'m|am) staying|hotel is", message.clause(match.start())
        ):
            reading.brief["lodging"] = "arranged"
            reading.steps.append(Call("add_stay", {"title": name, **stop_named(message, setting)}))
        else:
            reading.steps.append(Switch({"name": name, **stop_named(message, setting)}))
        message.blank(match.start(), match.end("name"))
        message.take("booked")
        return


def stop_named(message: Message, setting: Setting) -> dict[str, int]:
    for index, stop in enumerate(setting.plan.stops, 1):
        if message.says(re.escape(stop.place.name.lower())):
            return {"stop": index}
    return {}


def read_sights(message: Message, setting: Setting, reading: Reading) -> None:
    """Sights by name: those that must be seen, and those to avoid."""
    firm = (
        r"must[ -]sees?(?::| is| are)?|(?:must|have to|need to|got to) (?:see|visit)"
        r"|(?:can't|don't want to|mustn't) miss"
    )
    for match in message.find(rf"(?P<firm>{firm})(?= )|see(?:ing)?|visit(?:ing)?|(?P<no>avoid|skip|not|no)"):
        position = match.end()
        while named := re.compile(rf"(?:,? and|,| or)? (the )?({_NAME})").match(message.rest, position):
            name = message.typed(named, 2)
            telling = set(name.lower().split()) - ORDINARY
            marked = named[1] or re.search(_SIGHT_KIND, name.lower())
            proper = name[0].isupper() and (
                marked
                or setting.brief.destinations
                or TAKEN in message.rest
                or match["firm"]
                or message.says(" in")
            )
            if not telling or not (
                proper or (match["firm"] and position == match.end()) or (named[1] and not match["no"])
            ):
                break
            if (position == match.end() and named[0].startswith(",")) or _is_town(name, marked=bool(marked)):
                break
            refused = match["no"] or (
                not match["firm"] and stance(message, *match.span()) is not Stance.WANTED
            )
            preferences.extend("avoid" if refused else "must_see", name, setting, reading)
            message.blank(match.start(), position := named.end())


def _is_town(name: str, *, marked: bool) -> bool:
    """After "the", only a well-known one: a village somewhere bears the name of most sights."""
    match = atlas.find(name) or (None if marked else atlas.find(name.split()[0], typos=False))
    return bool(
        match
        and (
            not marked
            or (names.is_famous(match.place) and name_key(name) <= name_key(match.place.full_name))
            or not match.place.is_base
            or name.isupper()
        )
    )
