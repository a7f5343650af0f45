"""What a message asks Voyager to do, beyond changing the brief."""

import re

from agent.engines.offline import days
from agent.engines.offline.occasion import day_of_trip
from agent.engines.offline.reading import Call, Reading, Setting, Step
from agent.engines.offline.searching import SUBJECTS
from agent.engines.offline.text import NUMBER, Message, number
from trips.planning import words

# With no amount in it, which the guardrail would correct for having no source.
EXAMPLE = "“A week in Barcelona for two from Boston in May, we love food”"
HELP = (
    f"I plan trips: flights, a place to stay and each day's sights, all costed. Try {EXAMPLE}. "
    f"Then you can say "
    "“find cheaper flights”, “add a cooking class”, “what if we leave a day later?”, “undo” or “book it”."
)
YES = (
    r"yes|yeah|yep|yup|ok|okay|sure|correct|right|please do|do it|do that|go ahead|go for it|sounds good"
    r"|that one"
)
_PADDING = (
    r"please|thanks|thank you|then|now|just|actually|oh|so|very much|a lot|again|there|voyager|let's|can you"
    r"|i'll|we'll|i|want to|hm{1,3}|um|well"
)
_APPLY = (
    r"(?:apply|accept|confirm|keep|make|take|go with)"
    r"(?: (?:it|that|this|the (?:change|preview))(?: change)?)|apply|accept|confirm"
)
_DISCARD = (
    r"(?:discard|cancel|forget|leave|scrap|don't(?: apply| do)?)"
    r"(?: (?:it|that|the (?:change|preview))(?: as it is)?)?|never ?mind|no|nope|nah"
    r"|keep (?:it as it is|the original\w{0,5})"
)
_WHOLE_MESSAGES: dict[str, Step] = {
    (
        r"(?:undo|revert|reverse)(?: (?:that|it|this|(?:the|my|that) last \w{3,8}|the change))?|go back"
        r"|(?:put|change) (?:it|that) back"
    ): Call("undo"),
    r"(?:refresh|update|re-?check) (?:the |my |all |all the )?(?:prices|fares)": Call("refresh_prices"),
    (
        r"hi|hello|hey|hiya|good (?:morning|afternoon|evening)|how are you|help(?: me)?"
        r"|what can (?:you do|i (?:say|ask))|who are you|how does (?:this|it) work"
    ): HELP,
    (
        r"thanks|thank you|thx|cheers|perfect|great|nice|cool|awesome|lovely"
        r"|(?:that |this |it )?(?:looks|is|that's) (?:good|great|perfect|all)|love it|bye|goodbye"
    ): "You're welcome. Tell me whenever you'd like to change something.",
}
_BUDGET_QUESTION = (
    r"how much(?! (?:are|is|would) (?:a |the )?(?:flight|hotel)s? (?:to|in|from))"
    r"|(?:what|how)(?:'s| is| are) (?:the|my|our) (?:total|budget|costs?|price)"
    r"|(?:are we|am i|is (?:it|this|that)) (?:still )?(?:over|under|within|on|in) (?:the |our )?budget"
    r"|breakdown|what's left|(?:show|see|check)(?: me)? (?:the |my |our )?(?:budget|costs?|total)"
    r"|(?:remaining|total) (?:budget|cost)\W?$|^(?:budget|total|cost)\W?$"
    r"|what (?:does|will) (?:it|this|that)(?: all| trip)? cost|can (?:we|i) afford"
)
_PLAN_QUESTION = (
    r"(?:show|see|what's|what is|summari[sz]e|check|review)(?: me)? (?:the |my |our )(?:\w{3,8} )?"
    r"(?:plan|trip|itinerary|schedule)|summary|recap|any (?:problems|issues)|what's wrong"
    r"|where (?:are we|am i) (?:staying|going)|(?:which|what) hotel"
    r"|(?:do (?:we|i) have|have (?:we|i) got) (?:an? )?(?:hotel|flight)s?(?: yet)?(?=\W?$)"
    r"|(?:when|what time) (?:do|does|is|are) (?:we|i|the|our|my)|^(?:plan|itinerary)\W?$"
)
_YES_OR_NO = r"(?:is|are|does|did|why)\b(?! there| it possible| you able| not| don't)[^.?!\0]{0,100}\??"
_OF_THE_TRIP = r"hotel|flights?|room|stay|trip|plan|included|open|we|our"
_DAY_QUESTION = r"what(?:'s| is| are we| am i| do we| have we)|show(?: me)?|what happens"
_WHAT_IF = (
    r"what if|what would (?:happen|it cost|change) (?:if|to)"
    r"|how much (?:more |less |extra )?(?:would it (?:be|cost) |is it )?(?:if|to)|suppose(?! to)"
    r"|would it be cheaper (?:if|to)"
)
_WAS = (
    r"(?:i|we)(?:'ve| have)? (?:already )?"
    r"(?:went|(?:was|were) in|visited|loved|liked|enjoyed|did|spent|paid|stayed)"
)
_LAST_TIME = r"last (?:year|time|trip|month|spring|summer|autumn|fall|winter)"
_SAME_CLAUSE = r"(?:(?!\b(?:but|now|so|this|next|want)\b)(?:[^,;.!?]|[,.](?=\d)))"
_BACKGROUND = (
    rf"{_WAS} {_SAME_CLAUSE}{{0,50}}?(?:{_LAST_TIME}|(?:years?|months?) ago)"
    rf"|{_LAST_TIME},? {_WAS} {_SAME_CLAUSE}{{0,60}}\w"
    r"|(?:my|our) (?:dog|cat|pet)s? (?:stays?|(?:is|are) staying|will stay) (?:at home|home|behind)"
)


def is_only(message: Message, pattern: str) -> bool:
    """Whether the message says this and nothing else."""
    rest = re.sub(rf"\b(?:{pattern})\b", "\0", message.lower) if len(message.lower) < 80 else ""
    return "\0" in rest and not re.search(r"\w", re.sub(rf"\b(?:{_PADDING})\b", "", rest))


def whole(message: Message, setting: Setting) -> list[Step]:
    """Messages that are one short act."""
    if setting.previews and (steps := _decide(message, setting)):
        return steps
    for pattern, step in _WHOLE_MESSAGES.items():
        if (
            is_only(message, rf"{pattern}|{YES}|no")
            and message.says(pattern)
            and not (setting.question and message.lower == "nice")
        ):
            return [step]
    if is_only(message, rf"{_APPLY}|discard(?: it)?"):
        return ["There is no preview waiting. Ask “what if…?” to see a change before you make it."]
    if is_only(message, rf"{_DISCARD}|{YES}") and not setting.question:
        return ["Nothing has changed. Tell me what you'd like to do next."]
    if is_only(
        message,
        r"start (?:over|again|afresh)|(?:re-?plan|redo|plan) "
        r"(?:everything|it all|it|the rest|(?:the|my|our) (?:whole )?trip)|try again|from scratch",
    ):
        return [Call("draft_trip", {"afresh": message.says("start|re-?plan|redo|scratch")})]
    return []


def _decide(message: Message, setting: Setting) -> list[Step]:
    previews = setting.previews
    if is_only(message, _DISCARD):
        return [Call("decide_preview", {"decision": "discard", "preview_id": key}) for key, _ in previews[:6]]
    said = set(re.findall(r"\w+", message.lower))
    chosen = [
        key
        for key, label in previews
        if set(re.findall(r"\w+", label.lower())) - {"a", "the"} <= said and len(said) < 12
    ]
    place = rf"({days.ORDINAL})(?: one| option)?|(?:option |number )?({NUMBER})"
    if (
        len(previews) > 1
        and is_only(message, rf"{place}|apply|take|the|go with|{YES}")
        and (match := next(message.find(place), None))
    ):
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


def read_background(message: Message, reading: Reading) -> None:
    """The places, amounts and dates of an earlier trip are not this one's."""
    for match in message.take(_BACKGROUND):
        reading.note(f"I took “{message.typed(match)}” as background, not as part of this trip.")


def read_what_if(message: Message, setting: Setting, reading: Reading) -> None:
    for match in message.take(_WHAT_IF)[:1]:
        label = re.sub(r"^(?:we|i) ", "", message.text[match.end() :].strip(" ?.,"), flags=re.IGNORECASE)[
            :100
        ]
        if setting.plan.stops and label:
            reading.what_if = label[0].upper() + label[1:]


def read_questions(message: Message, setting: Setting, reading: Reading) -> None:
    """About the trip as it stands."""
    if not setting.brief.destinations:
        return
    if not reading.what_if and message.take(_BUDGET_QUESTION):
        reading.steps.append(Call("get_budget"))
        message.take(r"left|spent|so far|remaining")
    elif told := _asked_day(message, setting, reading):
        reading.steps.append(told)
        message.blank(0, len(message.rest))
    elif message.take(_PLAN_QUESTION):
        reading.steps.append(Call("get_trip"))
        message.take(r"land|check in")
    elif setting.plan.items and re.fullmatch(_YES_OR_NO, message.rest) and message.says(_OF_THE_TRIP):
        reading.steps += [
            "I can't answer that one, but here is the trip. Its cards have the details.",
            Call("get_trip"),
        ]
        message.blank(0, len(message.rest))


def _asked_day(message: Message, setting: Setting, reading: Reading) -> str:
    """What is on, if the message asks about one day and nothing else."""
    if not message.says(_DAY_QUESTION) or any(message.says(subject) for subject in SUBJECTS.values()):
        return ""
    asked = Message(message.text)
    day = day_of_trip(asked, setting, reading)
    if not day or asked.unread() or day not in setting.plan.days:
        return ""
    items = sorted((item for item in setting.plan.items if item.first_day == day), key=lambda i: str(i.start))
    listed = [f"{item.title} at {item.starts_at:%H:%M}" if item.starts_at else item.title for item in items]
    return f"On {words.day(day)}: {words.listing(listed) or 'nothing is planned'}."
