"""What a message asks Voyager to do, beyond changing the brief."""

import re
from typing import Any

from agent.engines.offline import days
from agent.engines.offline.arranged import stop_named
from agent.engines.offline.reading import Call, Reading, Setting, Step, Switch
from agent.engines.offline.text import NUMBER, Message, number
from agent.engines.offline.vocabulary import FILLER
from trips.planning import words
from trips.planning.brief import Comfort
from trips.planning.plan import Kind

EXAMPLE = "“A week in Barcelona for two from Boston in May, $4,000, we love food”"
HELP = (
    f"I plan trips: flights, a place to stay and each day's sights, all costed. Try {EXAMPLE}. Then you can say "
    "“find cheaper flights”, “add a cooking class”, “what if we leave a day later?” or “undo”."
)
YES = r"yes|yeah|yep|yup|ok|okay|sure|correct|right|please do|do it|do that|go ahead|go for it|sounds good|that one"
_PADDING = r"please|thanks|thank you|then|now|just|actually|oh|so|very much|a lot|again|there|voyager|let's|can you|i|want to"
_APPLY = r"(?:apply|accept|confirm|keep|make|take|go with)(?: (?:it|that|this|the (?:change|preview))(?: change)?)|apply|accept|confirm"
_DISCARD = r"(?:discard|cancel|forget|leave|scrap|don't(?: apply| do)?)(?: (?:it|that|the (?:change|preview))(?: as it is)?)?|never ?mind|no|nope|nah|keep (?:it as it is|the original\w{0,5})"
_WHOLE_MESSAGES: dict[str, Step] = {
    r"(?:undo|revert|reverse)(?: (?:that|it|this|(?:the|my|that) last \w{3,8}|the change))?|go back|(?:put|change) (?:it|that) back": Call("undo"),
    r"hi|hello|hey|hiya|good (?:morning|afternoon|evening)|how are you|help(?: me)?|what can (?:you do|i (?:say|ask))|who are you|how does (?:this|it) work": HELP,
    r"thanks|thank you|thx|cheers|perfect|great|nice|cool|awesome|lovely|(?:that |this |it )?(?:looks|is|that's) (?:good|great|perfect|all)|love it|bye|goodbye": "You're welcome. Tell me whenever you'd like to change something.",
}  # fmt: skip
_BEYOND_ME = {
    r"^(?:\w{1,8},? ){0,3}(?:book|buy|reserve|pay for) (?:it|this|that|them|everything|now|the (?:trip|flights?|hotel|tickets))"
    r"(?: (?:now|all|please|for (?:me|us)|and (?:the )?hotel)){0,3}\W?$": "I can't book or pay for anything. Each flight and stay has a link to a site where you can.",
    r"visas?|passports?|esta|entry requirements": "I can't advise on visas or passports. Check with the embassy, or your government's travel advice.",
    r"vaccin\w{1,7}|shots|immuni[sz]\w{1,7}|jabs": "I can't advise on vaccinations. A travel clinic can.",
    r"(?<!good )(?<!warm )(?<!nice )weather|forecast|temperature|(?:will it|going to|is it) (?:rain|snow|be (?:hot|cold|warm))\w{0,3}": "I can't look up the weather.",
    r"(?:is|how) (?:[\w']{1,15} ){0,3}(?:safe|dangerous)|travel (?:alerts?|advisor\w{1,3}|warnings?)": "I can't judge safety. Your government's travel advice is the place to check.",
    r"luggage|baggage|suitcases?|carry[ -]?ons?": "I can't help with baggage. The airline can.",
    r"flight status|status of|(?:flight|plane)[\w ]{0,16} (?:delayed|on time|boarding)|boarding": "I can't see live flight information. The airline can.",
    r"(?:rent|hire|reserve)(?: \w{1,10}){0,2} car|car (?:rental|hire)|rental car": "I can't search for rental cars.",
    r"exchange rate|translate|how do (?:you|i) say|time ?zone|what time is it|plugs?|adapt[eo]rs?|sockets?|insurance|my bank": "I can't help with that here: I only plan trips.",
}  # fmt: skip
_BUDGET_QUESTION = (
    r"how much(?! (?:are|is|would) (?:a |the )?(?:flight|hotel)s? (?:to|in|from))|(?:what|how)(?:'s| is| are) (?:the|my|our) (?:total|budget|costs?|price)"
    r"|(?:are we|am i|is (?:it|this|that)) (?:still )?(?:over|under|within|on|in) (?:the |our )?budget|breakdown|what's left"
    r"|(?:show|see|check)(?: me)? (?:the |my |our )?(?:budget|costs?|total)|(?:remaining|total) (?:budget|cost)\W?$|^(?:budget|total|cost)\W?$"
    r"|what (?:does|will) (?:it|this|that)(?: all| trip)? cost|can (?:we|i) afford"
)
_PLAN_QUESTION = (
    r"(?:show|see|what's|what is|summari[sz]e|check|review)(?: me)? (?:the |my |our )(?:\w{3,8} )?(?:plan|trip|itinerary|schedule)"
    r"|summary|recap|any (?:problems|issues)|what's wrong|where (?:are we|am i) (?:staying|going)|(?:which|what) hotel"
    r"|(?:when|what time) (?:do|does|is|are) (?:we|i|the|our|my)|^(?:plan|itinerary)\W?$"
)
_DAY_QUESTION = r"what(?:'s| is| are we| am i| do we| have we)|show(?: me)?|what happens"
_SUBJECTS = {
    "search_flights": r"flights?|(?:air)?fares?|(?:plane|air|airline) tickets?|a plane|one.way|round.?trip|airlines",
    "search_stays": r"hotels?|accommodations?|lodging|hostels?|motels?|(?:places?|somewhere|where) (?:to|i can) stay|rooms?|(?:a|an) (?:house|apartment)|stay(?= to)",
    "search_experiences": r"attractions?|sights|sightseeing|(?:things?|stuff|what|something|anything|places?|somewhere|sites?|spots?)(?: \w{1,12}){0,5}? to (?:do|see|visit|eat|check out)"
    r"|what (?:else )?(?:can|should) (?:we|i) (?:do|see|visit)|activities|restaurants|(?:something|anything|what's|what is) (?:near|close|around)\w{0,2}|points of interest",
    "search_ground": r"trains?|bus(?:es)?|ferr(?:y|ies)",
}  # fmt: skip
_LOOKING = r"find|search\w{0,3}|look(?:ing)?|show|list|see|any|other|options|alternatives?|compare|check|what|which|suggest|recommend|more|are there|is there"
_WHOLE_TRIP = r"plan (?:an?|me|us|my|our|the)|(?:travel|trip) plan|itinerary|(?:days?|nights?|weeks?|weekend|fortnight) (?:in|trip)|honeymoon|budget (?:of|is)"
_CHEAPER = r"cheap(?:er|est)?|less expensive|lower(?:[ -]priced?| fares?)|too (?:expensive|pricey|much)|save (?:some )?money|cut (?:the )?costs?|(?:reduce|lower) the (?:cost|price)"
_WHAT_IF = r"what if|what would (?:happen|it cost|change) (?:if|to)|how much (?:more |less |extra )?(?:would it (?:be|cost) |is it )?(?:if|to)|suppose|would it be cheaper (?:if|to)"


def is_only(message: Message, pattern: str) -> bool:
    """Whether the message says this and nothing else."""
    rest = re.sub(rf"\b(?:{pattern})\b", "\0", message.lower) if len(message.lower) < 80 else ""
    return "\0" in rest and not re.search(r"\w", re.sub(rf"\b(?:{_PADDING})\b", "", rest))


def whole(message: Message, setting: Setting) -> list[Step]:
    """Messages that are one short act."""
    if setting.previews and (steps := _decide(message, setting)):
        return steps
    for pattern, step in _WHOLE_MESSAGES.items():
        if is_only(message, rf"{pattern}|{YES}|no") and message.says(pattern) and not (setting.question and message.lower == "nice"):
            return [step]
    if is_only(message, rf"{_APPLY}|discard(?: it)?"):
        return ["There is no preview waiting. Ask “what if…?” to see a change before you make it."]
    if is_only(message, rf"{_DISCARD}|{YES}") and not setting.question:
        return ["Nothing has changed. Tell me what you'd like to do next."]
    if is_only(message, r"start (?:over|again|afresh)|(?:re-?plan|redo|plan) (?:it|everything|it all|the (?:whole )?trip)|try again|from scratch"):
        return [Call("draft_trip", {"afresh": True})]
    return []


def _decide(message: Message, setting: Setting) -> list[Step]:
    previews = setting.previews
    if is_only(message, _DISCARD):
        return [Call("decide_preview", {"decision": "discard", "preview_id": key}) for key, _ in previews[:6]]
    said = set(re.findall(r"\w+", message.lower))
    chosen = [key for key, label in previews if set(re.findall(r"\w+", label.lower())) - {"a", "the"} <= said and len(said) < 12]
    place = rf"({days.ORDINAL})(?: one| option)?|(?:option |number )?({NUMBER})"
    if len(previews) > 1 and is_only(message, rf"{place}|apply|take|the|go with|{YES}") and (match := next(message.find(place), None)):
        index = days.ordinal(match[1]) if match[1] else number(match[2])
        chosen = [key for key, _ in previews[index - 1 : index]]
    if not chosen and is_only(message, rf"{_APPLY}|{YES}"):
        if len(previews) > 1:
            labels = words.listing((f"“{label}”" for _, label in previews), "or")
            return [f"Tell me which to apply: {labels}."]
        chosen = [previews[0][0]]
    if message.says(rf"{_WHAT_IF}|not|don't"):
        return []
    return [Call("decide_preview", {"decision": "apply", "preview_id": key}) for key in chosen[:1]]


def read_beyond_me(message: Message, reading: Reading) -> bool:
    """Decline what Voyager can't do, and take those clauses out."""
    declined = False
    for pattern, refusal in _BEYOND_ME.items():
        for match in message.take(pattern):
            head = re.split(r"[,;.!?] | and | but ", message.lower[max(0, match.start() - 80) : match.start()])[-1]
            tail = re.split(r"[,;.!?] ", message.lower[match.end() : match.end() + 80])[0]
            question = re.search(r"\b(?:do|does|will|what|what's|how|is|are|can|should|tell)\b", head)
            message.blank(match.start() - len(head) + (question.start() if question else len(head)), match.end() + len(tail))
            reading.note(refusal)
            declined = True
    return declined


def read_what_if(message: Message, setting: Setting, reading: Reading) -> None:
    for match in message.take(_WHAT_IF)[:1]:
        label = re.sub(r"^(?:we|i) ", "", message.text[match.end() :].strip(" ?.,"), flags=re.IGNORECASE)[:100]
        if setting.plan.stops and label:
            reading.what_if = label[0].upper() + label[1:]


def read_questions(message: Message, setting: Setting, reading: Reading) -> None:
    """About the trip as it stands."""
    if not setting.brief.destinations:
        return
    if not reading.what_if and message.take(_BUDGET_QUESTION):
        reading.steps.append(Call("get_budget"))
        message.take(r"left|spent|so far|remaining")
    elif message.take(_PLAN_QUESTION):
        reading.steps.append(Call("get_trip"))
        message.take(r"land|check in")
    elif message.says(_DAY_QUESTION) and not any(message.says(subject) for subject in _SUBJECTS.values()):
        asked = Message(message.text)
        if (day := days.day_of_trip(asked, setting, reading)) and not asked.unread() and day in setting.plan.days:
            items = sorted((item for item in setting.plan.items if item.first_day == day), key=lambda item: str(item.start))
            listed = [f"{item.title} at {item.starts_at:%H:%M}" if item.starts_at else item.title for item in items]
            reading.steps.append(f"On {words.day(day)}: {words.listing(listed) or 'nothing is planned'}.")
            message.blank(0, len(message.rest))


def read_outing(message: Message, setting: Setting, reading: Reading) -> None:
    """A search for things to do on a planned trip. Its day and its likes are no change to the brief."""
    if not setting.plan.stops or reading.what_if:
        return
    kind = next(message.find(r"(?:find|show|suggest|recommend|search for|any|look for)(?: me| us)?(?: (?:an?|some|good|the|more|other)){0,3} ([^\0,.?!]{3,60})"), None)
    subject = next((tool for tool, pattern in _SUBJECTS.items() if any(message.find(pattern))), None)
    outing = any(message.find(_SUBJECTS["search_experiences"]))
    if not outing and (subject or not kind or message.says(_CHEAPER)):
        return
    if not message.says(rf"{_LOOKING}|something|anything|where|things") or message.says(r"fewer|less|no|not|switch|change"):
        return
    arguments: dict[str, Any] = {**stop_named(message, setting)}
    if day := days.day_of_trip(message, setting, reading):
        arguments = {"day": str(day)}
    if message.take(r"(?:near|close to|around|by|next to) (?:the|our|my) (?:hotel|stay|place|apartment)|nearby|walking distance"):
        arguments["near_stay"] = True
    towns = {word for stop in setting.plan.stops for word in stop.place.name.lower().split()}
    if text := [word for word in re.findall(r"[^\W\d_][\w'-]*", message.rest) if word not in FILLER | towns | {"near", "interest", "points"}]:
        arguments["text"] = " ".join(text)[:120]
    elif message.says("eat|dine"):
        arguments["text"] = "restaurant"
    reading.steps.append(Call("search_experiences", arguments))
    message.blank(0, len(message.rest))


def read_search(message: Message, unclaimed: str, setting: Setting, reading: Reading) -> None:
    """Last of all, as it may turn what was read for the brief into the terms of one search."""
    subjects = [tool for tool, pattern in _SUBJECTS.items() if re.search(rf"\b(?:{pattern})\b", unclaimed)]
    subjects = [tool for tool in subjects if _is_needed(tool, reading)]
    if "search_experiences" in subjects and len(subjects) == 1:
        message.take(_SUBJECTS["search_experiences"])
    if reading.what_if or reading.steps:
        return
    if setting.plan.stops and "destinations" not in reading.brief:
        _read_alternatives(message, subjects, setting, reading)
    elif len(set(subjects) - {"search_ground"} or subjects) == 1 and _is_all_that_is_asked(message, subjects[0], reading):
        reading.search_only = True
        cheap = {"sort": "price"} if message.take(_CHEAPER) and subjects[0] in ("search_flights", "search_stays") else {}
        reading.steps.append(Call(subjects[0], cheap))


def _is_needed(tool: str, reading: Reading) -> bool:
    if tool == "search_flights":
        return "transport" not in reading.brief and not reading.requirements.get("no_flying")
    return tool != "search_stays" or "lodging" not in reading.brief


def _is_all_that_is_asked(message: Message, tool: str, reading: Reading) -> bool:
    subject = _SUBJECTS[tool]
    if re.match(rf"(?:[\w'-]{{1,12}} ){{0,2}}(?:{subject})\b", message.lower):
        return not message.says("itinerary") and "interests" not in reading.brief or tool == "search_experiences"
    if message.says(_WHOLE_TRIP) and not message.says(rf"(?:only|just) (?:need |want )?(?:an? |the )?(?:{subject})"):
        return bool(re.search(rf"\b(?:find|search|book|reserve)\b[^.,]{{0,30}}\b(?:{subject})\b", message.lower[:120])) and not message.says("plan|itinerary")
    return tool == "search_experiences" or message.says(rf"{_LOOKING}|need|want|book\w{{0,3}}|reserv\w{{1,6}}|get|buy|purchase|like|help|interested|catch|have")


def _read_alternatives(message: Message, subjects: list[str], setting: Setting, reading: Reading) -> None:
    cheaper, looking = bool(message.take(_CHEAPER)) or reading.brief.get("comfort") == "budget", message.says(_LOOKING)
    wanted = reading.requirements
    if "search_stays" in subjects and not wanted.keys() & {"pets", "room_types", "step_free", "children"} and "rooms" not in reading.brief:
        _read_other_stay(message, cheaper, looking, setting, reading)
    if "search_flights" in subjects and ((faster := message.take("faster|fastest|shorter|quicker")) or cheaper or looking or message.says("change|different|switch|better")):
        terms = {name: wanted.pop(name) for name in ("cabin", "nonstop") if wanted.get(name)}
        terms |= {new: reading.brief.pop(old) for old, new in (("start", "depart"), ("end", "back")) if old in reading.brief and looking}
        sort = "price" if cheaper else "duration" if faster else "best"
        if not reading.update.keys() - {"comfort"}:
            reading.steps.append(Call("search_flights", terms | {"sort": sort} | _leg(message, setting, Kind.FLIGHT)))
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


def _read_other_stay(message: Message, cheaper: bool, looking: bool, setting: Setting, reading: Reading) -> None:
    wanted = reading.requirements
    search: dict[str, Any] = {**stop_named(message, setting)}
    if "nightly_ceiling" in wanted and not looking:
        return
    if set(wanted.get("amenities", ())) < set(setting.brief.requirements.amenities) and "amenities" in wanted:
        return
    for old, new in (("amenities", "amenities"), ("min_stars", "min_stars"), ("nightly_ceiling", "max_nightly")):
        if wanted.get(old):
            search[new] = wanted.pop(old)
    if cheaper:
        search["sort"] = "price"
    elif message.take(r"nicer|better|best|fancier|upgrade|(?:higher|top|best)[ -]rated") or reading.brief.pop("comfort", None):
        search["sort"] = "rating"
    elif message.take(r"closer|central|cent(?:re|er)|downtown|near(?:er)? the sights"):
        search["sort"] = "distance"
    changing = message.take(r"swap|replace|hate") or message.says(r"switch|change|move|different|another|instead|don't like")
    if message.unread() and not looking:
        return
    if changing or (not looking and search.keys() - {"stop"}):
        reading.steps.append(Switch(search))
    elif looking or not reading.update:
        reading.steps.append(Call("search_stays", search))
