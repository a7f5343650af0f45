"""From a message to what is to be done: a pure function of the text and its setting."""

import re
from dataclasses import replace

from pydantic import ValidationError

from agent.engines.offline import (
    arranged,
    asides,
    dates,
    days,
    follow_ups,
    inquiries,
    intents,
    items,
    lanes,
    money,
    names,
    outings,
    own_journeys,
    party,
    placeholders,
    places,
    preferences,
    searching,
    stops,
    thinning,
)
from agent.engines.offline.reading import Call, Reading, Setting, Step
from agent.engines.offline.text import NUMBER, WORD, Message, number
from agent.engines.offline.vocabulary import ORDINARY
from trips.planning import words
from trips.planning.briefing import open_question
from trips.planning.updates import BriefUpdate

_ONLY_TRAVEL = (
    r"trip|travel\w{0,4}|holiday|vacation|getaway|honeymoon|itinerary|visit\w{0,3}|go(?:ing)? to|fly\w{0,3}"
    r"|flights?|hotels?|stay\w{0,3}|nights|weekend|(?:days|weeks?) in|tickets?|instead|attractions?"
    r"|train|bus|somewhere"
)
_TRAVEL_TALK = rf"{_ONLY_TRAVEL}|budget"
_OF_A_BUDGET = r"budget|spend|afford|under|max(?:imum)?|at most|no more than|up to|all in|in total"
_OF_A_PRICE = r"booked|bought|paid|costs?|came to|comes to|was|were"
_TO_PRICE_AN_ITEM = "For what one thing costs, use “Enter the real price” in its menu."
_BUDGET_KEPT = "I left the budget as it is. To change it, say “make the budget” and the amount."
_WISHING = r"i|i'm|i'd|we|we're|we'd|us|my|our|no|more|less|fewer|too|make|change|switch|please|prefer|only"
_LIKING = (
    r"likes?|loves?|enjoys?|adores?|into|keen|fans?|interest\w{0,3}|prefers?|wants?|fancy|mad|crazy|we're|i'm"
    r"|more|less|fewer|no|not|too|hates?|don't"
)
_INQUIRY = (
    r"(?:who|why|what|what's|when|where|how|is|are|does|did|tell me)\b(?! about| if| not| don't| it possible)"
)
_MUSING = r"(?:(?:and|or|so|ok|hm+|actually),? ){0,2}(?:what about|how about|maybe|perhaps) "
_ASKS_A_FACT = r"(?:can you (?:see|tell me|find out|look up) )?(?:who|why|what|when|how (?:much|many|long))\b"
_ERRAND = r"(?:for|on) sale|sales on|instructions|how to \w+|in my (?:area|town|neighbou?rhood)"
_LOOK_UPS = ([Call("get_budget")], [Call("get_trip")])
_TO_CHANGE_PLACES = "To change where you go, name the place with “add” or “instead”."
_ITEM_ORDER = (
    r"(?:please |can (?:you|we) )?(?:remove|delete|move|pin|unpin|drop|cancel|skip) ([^,.;?]{2,60}?)"
    r"(?= to |[,.;?]|$)"
)


def understand(text: str, setting: Setting) -> Reading:
    message = Message(placeholders.in_words(text, setting))
    if steps := lanes.read(text, setting):
        return Reading(steps=steps)
    if answered := follow_ups.read(message, setting):
        return answered
    if steps := intents.whole(message, setting):
        return Reading(steps=steps)
    if placeholders.say_it_all(text, message):
        return Reading(steps=[placeholders.NOT_NEEDED])
    setting = replace(
        setting, earlier=tuple(placeholders.in_words(each, setting) for each in setting.earlier)
    )
    reading, answers = _read_with_asides(_completed(message, setting), setting)
    if setting.earlier:
        _resume(message, setting, reading)
    _drop_impossible(reading)
    reading.steps += answers
    return reading


def _drop_impossible(reading: Reading) -> None:
    """One silly number, such as "0 adults", must not cost the rest of the message."""
    try:
        BriefUpdate.model_validate(reading.update)
    except ValidationError as error:
        for field, *inner in (problem["loc"] for problem in error.errors()):
            name = str(inner[0] if field == "requirements" else field)
            (reading.requirements if field == "requirements" else reading.brief).pop(name, None)
            reading.question = f"I can't plan with what you gave for {words.label(name)}. What did you mean?"


def _read_with_asides(text: str, setting: Setting) -> tuple[Reading, list[Step]]:
    """Beside a question about something else, only a clear request may change the trip."""
    message = Message(text)
    answers = asides.read(message, setting)
    reading = _read(message, setting)
    said = reading.brief.keys()
    if "destinations" in said:
        clear = bool(said & {"nights", "budget", "month"}) or {"origin", "start"} <= said
    else:
        clear = bool(setting.plan.stops) and not reading.unread
    return Reading() if answers and not clear else reading, answers


def _read(message: Message, setting: Setting) -> Reading:
    reading = Reading()
    intents.read_background(message, reading)
    remarks = list(reading.notes)
    intents.read_what_if(message, setting, reading)
    try:
        if not reading.what_if:
            _read_orders(message, setting, reading)
        searching.read_outing(message, setting, reading)
    except days.NoSuchDayError as error:
        return Reading(steps=[str(error)])
    unclaimed = message.rest
    _read_brief(message, setting, reading)
    own_journeys.fill_in_places(setting, reading)
    searching.read(message, unclaimed, setting, reading)
    reading.unread = message.unread()
    missing = re.match(_ITEM_ORDER, message.lower) if setting.plan.items and not reading.steps else None
    one_of_a_kind = (
        missing and re.fullmatch(r"the .*[^s]", missing[1]) and reading.requirements.keys() == {"avoid"}
    )
    if missing and (
        one_of_a_kind or (reading.unread and not reading.requirements and "destinations" not in reading.brief)
    ):
        return Reading(notes=[f"I couldn't find “{message.typed(missing, 1)}” in the trip."])
    if setting.plan.items and "destinations" in reading.brief and not reading.what_if:
        if mused := re.match(_MUSING, message.lower):
            reading.what_if = f"Try {message.text[mused.end() :].strip(' ?.')[:100]}"
        elif re.match(_INQUIRY, message.lower) and not message.says("add|instead|skip"):
            return Reading(
                notes=[*remarks, f"I can't answer that, so nothing has changed. {_TO_CHANGE_PLACES}"]
            )
    if _is_another_subject(message, setting, reading):
        return Reading(notes=remarks, unread=[message.text])
    _drop_the_price_of_one_thing(message, setting, reading)
    if _has_a_stray_sum(message, setting, reading):
        if not (message.says(_TRAVEL_TALK) or reading.steps) or "destinations" in reading.brief:
            return Reading(notes=remarks, unread=[message.text])
        del reading.brief["budget"]
        reading.note(_BUDGET_KEPT)
    if reading.unread and not _is_about_travel(message, setting, reading):
        return Reading(notes=remarks, unread=[message.text])
    return inquiries.without_wishes(message, setting, reading)


def _read_orders(message: Message, setting: Setting, reading: Reading) -> None:
    own_journeys.read(message, setting, reading)
    intents.read_questions(message, setting, reading)
    arranged.read_hotel(message, setting, reading)
    if setting.brief.destinations:
        items.read(message, setting, reading)
    if setting.plan.items:
        outings.read(message, setting, reading)
    thinning.read(message, setting, reading)


def _is_another_subject(message: Message, setting: Setting, reading: Reading) -> bool:
    """An errand, or a half-read question of fact, however many of its words a trip could use."""
    if message.says(_ONLY_TRAVEL) or setting.question or reading.what_if:
        return False
    is_half_read = reading.unread and reading.update and re.match(_ASKS_A_FACT, message.lower)
    return bool(is_half_read and not re.match(_MUSING, message.lower)) or message.says(_ERRAND)


def _drop_the_price_of_one_thing(message: Message, setting: Setting, reading: Reading) -> None:
    is_a_price = message.says(_OF_A_PRICE) and not message.says(
        rf"{_OF_A_BUDGET}|trip|holiday|vacation|total"
    )
    if is_a_price and setting.plan.items and reading.brief.get("budget"):
        del reading.brief["budget"]
        reading.brief.pop("interests", None)
        reading.note(f"{_TO_PRICE_AN_ITEM} {_BUDGET_KEPT}")


def _has_a_stray_sum(message: Message, setting: Setting, reading: Reading) -> bool:
    """A sum among words that weren't understood may be the price of anything."""
    if not (reading.unread and reading.brief.get("budget")) or message.says(_OF_A_BUDGET):
        return False
    named = [stop["place"] for stop in reading.brief.get("destinations", ())]
    if setting.plan.items:
        return not (named and all(map(names.is_name, named)) and message.says(rf"{_TRAVEL_TALK}|add"))
    return bool(named) and not (message.says(_TRAVEL_TALK) or any(map(names.is_name, named)))


def _read_brief(message: Message, setting: Setting, reading: Reading) -> None:
    """Each reader takes its words out of the message, so the order settles who gets a doubtful one."""
    arranged.read_sights(message, setting, reading)
    found = names.take_long_names(message)
    items.read_activities(message, reading)
    money.read(message, setting, reading)
    preferences.read(message, setting, reading)
    mentions = dates.scan(message, setting, reading)
    party.read(message, setting, reading)
    period = dates.take_period(message, mentions, setting, reading)
    found = names.take_names(message, setting, found)
    places.read(message, found, mentions, setting, reading)
    preferences.read_modes(message, setting, reading)
    dates.settle(message, mentions, period, setting, reading)
    stops.date_anchors(mentions, setting, reading)
    money.read_bare(message, setting, reading)


def _is_about_travel(message: Message, setting: Setting, reading: Reading) -> bool:
    """A town, a date or a hobby in a sentence about something else must not change the trip."""
    facts = len(reading.brief.keys() - {"end", "keep_order"}) + len(reading.requirements) + len(reading.steps)
    if not (message.says(_TRAVEL_TALK) or reading.update) and reading.steps in _LOOK_UPS:
        ours = set(WORD.findall(" ".join(item.title for item in setting.plan.items).lower()))
        return set(WORD.findall(message.rest)) <= ORDINARY | ours  # not "how much is a new roof?"
    if message.says(_TRAVEL_TALK) or reading.question or reading.steps or reading.what_if or facts > 2:
        return True
    if re.match(_INQUIRY, message.lower):
        return False
    if "destinations" in reading.brief:
        opens = message.text.startswith(reading.brief["destinations"][0]["place"]) and not setting.plan.items
        return facts > 1 or opens or bool(setting.question) or message.says("add|skip|then")
    # "My" is in any errand, so a pastime needs a word of liking as well.
    wishing = _LIKING if reading.update.keys() == {"interests"} else _WISHING
    return bool(setting.question) or (bool(setting.brief.destinations) and message.says(wishing))


def _completed(message: Message, setting: Setting) -> str:
    """A bare answer, as the sentence that it stands for."""
    suggested = re.search(r"place called “(.{1,120})”\. (?:Did you mean ([^;?]+))?", setting.question)
    if suggested and setting.earlier and suggested[1] in setting.earlier[0]:
        if suggested[2] and intents.is_only(message, intents.YES):
            return setting.earlier[0].replace(suggested[1], suggested[2])
        answer = re.sub(
            r"(?i)^(?:(?:no|yes|sorry|oops|i meant?|try|it's near|near),? ){1,3}", "", message.text
        ).strip(".!")
        if len(answer.split()) < 5 and names.is_name(answer):
            return setting.earlier[0].replace(suggested[1], answer)
    return message.text


def _resume(message: Message, setting: Setting, reading: Reading) -> None:
    """Pick up what a question interrupted."""
    # The answers have given the trip its stops, but "a flight tomorrow" was said before it had any.
    plan = setting.plan if setting.plan.items else replace(setting.plan, stops=())
    then = replace(setting, plan=plan, question="", earlier=())
    before = [_read_with_asides(text, then)[0] for text in setting.earlier]
    said = before[0].brief
    first = {name: said[name] for name in ("start", "arrive") if name in said}
    if (
        first
        and {"end", "nights"} <= said.keys()
        and not reading.brief.keys() & {"start", "arrive", "end", "month"}
    ):
        count = next(message.find(NUMBER), None)
        if message.says(r"dates?|former|first"):
            reading.brief |= first | {"end": said["end"]}
            reading.brief.pop("nights", None)
        elif count or message.says(r"nights?|days|week|length|latter|second"):
            reading.brief = first | {"nights": number(count[0]) if count else said["nights"]} | reading.brief
        if reading.brief:
            reading.unread, reading.steps = [], []
    elif (
        reading.brief.keys() & {"start", "arrive", "month"}
        and "end" not in reading.brief
        and "nights" in said
    ):
        reading.brief.setdefault("nights", said["nights"])  # it was refused along with the dates
    if reading.update and not reading.steps and (open_question(setting.plan) or not setting.plan.items):
        waiting = next((earlier for earlier in before if earlier.steps), Reading())
        reading.steps = [step for step in waiting.steps if not isinstance(step, str) and step != Call("undo")]
        reading.search_only = waiting.search_only and not message.says(r"plan|trip|itinerary")
