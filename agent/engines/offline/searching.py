"""Requests for options: flights, stays, ways over land and things to do."""

import re
from decimal import Decimal
from typing import Any

from agent.engines.offline.arranged import stop_named
from agent.engines.offline.money import LEAVING_OUT
from agent.engines.offline.names import is_famous
from agent.engines.offline.occasion import day_of_trip
from agent.engines.offline.reading import Call, Reading, Setting, Switch
from agent.engines.offline.text import WORD, Message
from agent.engines.offline.vocabulary import FILLER, ORDINARY
from providers import atlas
from trips.planning.brief import Comfort
from trips.planning.plan import Kind

SUBJECTS = {
    "search_flights": (
        r"flights?|(?:air)?fares?|(?<!bus )(?<!train )(?<!museum )tickets?|a plane|one.?way|round.?trip"
    ),
    "search_stays": (
        r"hotels?|accommodations?|lodging|hostels?|motels?"
        r"|(?:places?|somewhere|where) (?:to|i can) (?:stay|sleep|crash)"
        r"|rooms?|houses?(?! rules?)|apartments?|stay(?= to| somewhere)"
    ),
    "search_experiences": (
        r"attractions?|sights|sightseeing|activities|restaurants|points of interest"
        r"|places(?! to (?:stay|sleep))"
        r"|(?:things?|stuff|what(?:'s)?|something|anything|places?|somewhere|sites?|spots?)"
        r"(?: \w{1,12}){0,5}?"
        r" (?:to|(?:i|we) (?:can|could|should)) (?:do|see|visit|eat|check out)(?! about| if(?! it))"
        r"|(?:fun|touristy?) (?:things|stuff)|tourists do|si(?:te|ght) seeing"
        r"|(?:what|where) (?:else )?(?:can|should) (?:we|i) (?:do|see|visit|eat)(?! about| if(?! it))"
        r"|(?:something|anything|what's|what is) (?:near|close|around)\w{0,2}"
        r"|(?:(?<=find )|(?<=there )|(?<=visit )|(?<=looking for ))(?:me )?(?:an?|some|any) "
        r"(?:\S{1,15} ){0,3}"
        r"(?:museum|park|garden|gallery|market|beach|restaurant|place|spot|landmark|venue|preserve|zoo)s?"
        r"(?! to (?:stay|sleep))"
    ),
    "search_ground": r"trains?|bus(?:es)?|ferr(?:y|ies)",
}
_LOOKING = (
    r"find|search\w{0,3}|look(?:ing)?|show|list|see|any|other|options|alternatives?|compare|check|what|which"
    r"|suggest|recommend|more|are there|is there"
)
_SEEKING = r"find(?:ing)?|search\w{0,3}|look(?:ing)?|show|book(?:ing)?|reserv\w{1,6}|buy|purchase"
_PLANNING = (
    r"(?<!i )(?<!we )plan (?:an?|me|us|my|our|the)|(?:travel|trip|day) plan|itinerary|honeymoon (?:in|to)"
)
_A_TRIP = (
    r"an? (?:\S{1,12} )?(?:trip|holiday|vacation)(?<!day trip)|(?:days|nights|weeks?|weekend|fortnight) in"
)
_NOT_ASKED_FOR = rf"\b(?:{LEAVING_OUT}|don't (?:change|touch)) (?:the |our |my )?(?:flights?|airfare)\b"
_ITEM_TOOLS = {"add_activity", "remove_item", "move_item", "pin_item"}
_BESIDE_THE_POINT = {
    "search_flights": {
        "interests",
        "amenities",
        "min_stars",
        "pace",
        "must_see",
        "diets",
        "cuisines",
        "room_types",
    },
    "search_stays": {
        "origin",
        "budget",
        "cabin",
        "nonstop",
        "no_flying",
        "no_driving",
        "pace",
        "must_see",
        "cuisines",
    },
    "search_experiences": {"origin", "budget", "cabin", "nonstop", "min_stars"},
    "search_ground": {"interests", "budget", "nights", "month", "amenities", "min_stars"},
}
_EVERY_STAY = r"hotels|stays|(?:each|every) (?:hotel|stay|stop)|everywhere"
_A_STEP_DOWN = Decimal("0.9")
_CHEAPER = (
    r"cheap(?:er|est)?|less expensive|lower(?:[ -]priced?| fares?)|too (?:expensive|pricey|much)"
    r"|save (?:some )?money|cut (?:the )?costs?|(?:reduce|lower) the (?:cost|price)"
)


def read_outing(message: Message, setting: Setting, reading: Reading) -> None:
    """A search for things to do on a planned trip. Its day and its likes are no change to the brief."""
    if not setting.plan.stops or reading.what_if or message.says(_A_TRIP) or _other_town(message, setting):
        return
    kind = next(
        message.find(
            r"(?:find|show|suggest|recommend|search for|any|look for)(?: me| us)?"
            r"(?: (?:an?|some|good|the|more|other)){0,3} ([^\0,.?!]{3,60})"
        ),
        None,
    )
    subject = next((tool for tool, pattern in SUBJECTS.items() if any(message.find(pattern))), None)
    outing = any(message.find(SUBJECTS["search_experiences"]))
    if not outing and (subject or not kind or message.says(_CHEAPER) or _is_errand(message, kind)):
        return
    if not message.says(rf"{_LOOKING}|something|anything|where|things") or message.says(
        r"fewer|less|no|not|switch|change"
    ):
        return
    arguments: dict[str, Any] = {**stop_named(message, setting)}
    if day := day_of_trip(message, setting, reading):
        arguments = {"day": str(day)}
    if message.take(
        r"(?:near|close to|around|by|next to) (?:the|our|my) (?:hotel|stay|place|apartment)|nearby"
        r"|walking distance"
    ):
        arguments["near_stay"] = True
    towns = {word for stop in setting.plan.stops for word in stop.place.name.lower().split()}
    if text := [
        word
        for word in re.findall(r"[^\W\d_][\w'-]*", message.rest)
        if word not in FILLER | towns | {"near", "interest", "points"}
    ]:
        arguments["text"] = " ".join(text)[:120]
    elif message.says("eat|dine"):
        arguments["text"] = "restaurant"
    elif not outing:
        return
    reading.steps.append(Call("search_experiences", arguments))
    message.blank(0, len(message.rest))


def _is_errand(message: Message, asked: re.Match[str]) -> bool:
    """A kind of outing is asked for outright and in a few words, unlike "show me how to mend a fuse"."""
    lead, kind = message.lower[: asked.start()], asked[1].split()
    outright = FILLER.issuperset(WORD.findall(lead))
    inquiry = re.match(r"(?:out|how|what|when|who|why|if|whether|my)\b", asked[1])
    return not outright or bool(inquiry) or sum(word not in ORDINARY for word in kind) > 3


def _other_town(message: Message, setting: Setting) -> bool:
    stops = [stop.place for stop in setting.plan.stops]
    named = re.finditer(r"\b(?:in|to) (?=((?:\w{2,20} )?\w{3,20}))", message.lower)
    towns = (
        atlas.find(name, typos=False)
        for match in named
        for name in (match[1], match[1].split()[0])
        if name not in ORDINARY
    )
    return any(town and is_famous(town.place) and town.place not in stops for town in towns)


def read(message: Message, unclaimed: str, setting: Setting, reading: Reading) -> None:
    """Last of all, as it may turn what was read for the brief into the terms of one search."""
    unclaimed = re.sub(_NOT_ASKED_FOR, "", unclaimed)
    subjects = [tool for tool, pattern in SUBJECTS.items() if re.search(rf"\b(?:{pattern})\b", unclaimed)]
    subjects = [tool for tool in subjects if _is_needed(tool, reading)]
    if {"search_flights", "search_ground"} <= set(subjects) and not message.says("flights?|plane"):
        subjects.remove("search_flights")  # "a one-way bus"
    if subjects == ["search_experiences"]:
        message.take(SUBJECTS["search_experiences"])
    tools = {step.tool if isinstance(step, Call) else "" for step in reading.steps}
    if reading.what_if or (tools and not (setting.plan.items and tools <= _ITEM_TOOLS)):
        return
    if setting.plan.stops and "destinations" not in reading.brief:
        _read_alternatives(message, subjects, setting, reading)
    elif (
        setting.plan.items
        and subjects
        and _other_town(message, setting)
        and not message.says(rf"{_A_TRIP}|instead|add")
    ):
        if message.says(rf"{_LOOKING}|{_CHEAPER}|things"):
            reading.brief, reading.requirements, reading.assumptions = {}, {}, {}
            reading.note("That place isn't on this trip. Say “add” and its name, or start a new trip for it.")
    elif (
        len(subjects) == 1 and not setting.plan.items and _is_all_that_is_asked(message, subjects[0], reading)
    ):
        reading.search_only = True
        cheap = (
            {"sort": "price"}
            if message.take(_CHEAPER) and subjects[0] in ("search_flights", "search_stays")
            else {}
        )
        reading.steps.append(Call(subjects[0], cheap))


def _is_needed(tool: str, reading: Reading) -> bool:
    if tool == "search_flights":
        return "transport" not in reading.brief and not reading.requirements.get("no_flying")
    return tool != "search_stays" or "lodging" not in reading.brief


def _is_all_that_is_asked(message: Message, tool: str, reading: Reading) -> bool:
    """As opposed to a whole trip, in which flights or a hotel are mentioned along the way."""
    subject = SUBJECTS[tool]
    if len(reading.brief.get("destinations", ())) > 1 and not message.says(_SEEKING):
        return False
    if tool == "search_ground" and message.says("by (?:train|bus|ferry)") and not message.says(_SEEKING):
        return False
    if message.says(
        r"(?:days?|nights?|weeks?|weekend|fortnight) in [^.?!]{0,80}?(?:with|and) "
        rf"[^.?!]{{0,20}}?(?:{subject})"
    ):
        return False
    if message.says(rf"(?:only|just) (?:need |want )?(?:an? |the )?(?:{subject})"):
        return True
    if (
        message.says(_PLANNING)
        or (reading.brief.keys() | reading.requirements.keys()) & _BESIDE_THE_POINT[tool]
    ):
        return False
    if message.says(
        rf"(?:{_SEEKING}|visit|is there|are there)(?:[^.?!]|\.(?=\d)){{0,60}}? (?:{subject})"
    ) or re.match(rf"(?:\S{{1,12}} ){{0,3}}(?:{subject})\b", message.lower):
        return True
    if message.unread() and not message.says(r"need|want|like|interested|help|get|give|any|what|things"):
        return False
    if "rooms" in reading.brief and not message.says("need|want|get|hotel"):
        return False
    described = "destinations" in reading.brief and reading.brief.keys() & {"month", "nights", "end"}
    return not described or not (
        reading.requirements or message.says(r"(?:days?|nights?|weeks?|weekend) (?:in|trip)")
    )


def _read_alternatives(message: Message, subjects: list[str], setting: Setting, reading: Reading) -> None:
    cheaper, looking = message.says(_CHEAPER), message.says(_LOOKING)
    message.take(_CHEAPER)
    wanted = reading.requirements
    if (
        "search_stays" in subjects
        and not wanted.keys() & {"pets", "room_types", "step_free", "children"}
        and "rooms" not in reading.brief
    ):
        _read_other_stay(message, cheaper, looking, setting, reading)
    if "search_flights" in subjects and (
        (faster := message.take("faster|fastest|shorter|quicker"))
        or cheaper
        or looking
        or message.says("change|different|switch|better")
    ):
        terms = {name: wanted.pop(name) for name in ("cabin", "nonstop") if wanted.get(name)}
        terms |= {
            new: reading.brief.pop(old)
            for old, new in (("start", "depart"), ("end", "back"))
            if old in reading.brief and looking
        }
        sort = "price" if cheaper else "duration" if faster else "best"
        if not reading.update.keys() - {"comfort"}:
            reading.steps.append(
                Call("search_flights", terms | {"sort": sort} | _leg(message, setting, Kind.FLIGHT))
            )
        else:
            wanted |= {name: terms[name] for name in ("cabin", "nonstop") if name in terms}
    elif subjects == ["search_ground"] and looking:
        wanted.pop("mode", None)
        reading.steps.append(Call("search_ground", _leg(message, setting, Kind.GROUND)))
    if cheaper and reading.steps:
        reading.brief.pop("comfort", None)
    elif cheaper and not reading.update.keys() - {"comfort"}:
        reading.brief["comfort"], reading.afresh = Comfort.BUDGET.value, True


def _leg(message: Message, setting: Setting, kind: Kind) -> dict[str, int]:
    stops = setting.plan.stops
    for index, stop in enumerate(stops, 1):
        if message.says(rf"to {re.escape(stop.place.name.lower())}"):
            return {"leg": index}
    return {"leg": 2} if kind is Kind.GROUND and len(stops) > 1 else {}


def _read_other_stay(
    message: Message, cheaper: bool, looking: bool, setting: Setting, reading: Reading
) -> None:
    wanted = reading.requirements
    search: dict[str, Any] = {**stop_named(message, setting)}
    is_for_all = len(setting.plan.stops) > 1 and not search and wanted and message.says(_EVERY_STAY)
    if ("nightly_ceiling" in wanted or is_for_all) and not looking:
        message.take(_EVERY_STAY)
        return  # a requirement of the trip, by which every stay is then chosen
    if set(wanted.get("amenities", ())) < set(setting.brief.requirements.amenities) and "amenities" in wanted:
        return
    for old, new in (
        ("amenities", "amenities"),
        ("min_stars", "min_stars"),
        ("nightly_ceiling", "max_nightly"),
    ):
        if wanted.get(old):
            search[new] = wanted.pop(old)
    if cheaper:
        search["sort"] = "price"
    elif message.take(r"nicer|better|best|fancier|upgrade|(?:higher|top|best)[ -]rated") or reading.brief.pop(
        "comfort", None
    ):
        search["sort"] = "rating"
    elif message.take(r"closer|central|cent(?:re|er)|downtown|near(?:er)? the sights"):
        search["sort"] = "distance"
    changing = message.take(r"swap|replace|hate") or message.says(
        r"switch|change|move|different|another|instead|don't like"
    )
    if message.says(r"(?:don't|not|without)(?: \w{1,5}){0,2} (?:chang|switch|mov)\w{0,3}|same hotel|keep"):
        changing = False
    if message.unread() and not looking and not search.keys() - {"stop"}:
        return
    if changing or (not looking and search.keys() - {"stop"}):
        reading.steps.append(_switch(search, setting, gently=not message.says("cheapest")))
    elif looking or (not reading.update and not message.says("don't|not|keep")):
        reading.steps.append(Call("search_stays", search))


def _switch(search: dict[str, Any], setting: Setting, *, gently: bool) -> Switch:
    """A cheaper stay is the best one that is a step down. The cheapest is often a bed in a dormitory."""
    stop = setting.plan.stops[search.get("stop", 1) - 1]
    stay = next((s for s in setting.plan.of_kind(Kind.STAY) if s.first_day == stop.arrive), None)
    if not (gently and search.get("sort") == "price" and stay and stay.price and stop.nights):
        return Switch(search)
    most = stay.price / stop.nights * _A_STEP_DOWN
    ceiling = {"amount": str(most.amount), "currency": most.currency}
    return Switch({"max_nightly": ceiling, **search, "sort": "best"}, otherwise=Switch(search))
