"""Questions about the rules, as against a trip that mentions a dog or an order to cancel something."""

import re

from agent.engines.offline.placeholders import in_words
from agent.engines.offline.reading import Call, Setting, Step
from agent.engines.offline.text import COUNT, Message

LONGEST_QUESTION = 500
LONGEST_REQUEST = 120

_OPENING = r"(?:^|[,;.!?:] |\b(?:and|but|so|also|hi|hey|ok|okay|please) )"
_QUESTION = re.compile(
    rf"{_OPENING}(?:what|what's|which|who|when|where|why|how|is|are|am|do|does|will|would|can|could|may|must"
    r"|should|any|tell me|explain|i (?:want|need) to know|i'd like to know|i(?:'m| was)? wonder\w{0,3})\b|\?"
)
_RULES = (
    r"polic(?:y|ies)|rules? (?:on|for|about|regarding|around)|(?:the|your|fare) rules|terms and conditions"
    r"|(?:bag|baggage|luggage|carry[ -]?on) (?:allowances?|fees?|limits?|rules|restrictions?)"
    r"|spend(?:ing)? (?:cap|limit)s?"
    r"|(?:cancell?ation|change) (?:fees?|terms|charges?|deadline)"
)
_BAGS = r"bags?|baggage|luggage|suitcases?|carry[ -]?ons?|backpacks?"
_PETS = r"pets?|dogs?|cats?|pupp(?:y|ies)|kittens?|(?:service|support|assistance) animals?"
_BOOKING = r"flights?|tickets?|fares?|bookings?|reservations?"
_PEOPLE = (
    r"friends?|kids?|child|children|baby|sons?|daughters?|wife|husband|partner|m[ou]m|mother|dad|father"
    r"|parents|sister|brother|family|people|person|adults?|someone|forward"
)
_TOPICS = (
    rf"{_BAGS}|(?<!hot )(?:{_PETS})(?! caf| park| show| museum| sled| beach)"
    r"|(?:non-?)?refund\w{0,4}|money back|cancell?(?:ations?|ing|able)|changeable|basic economy"
    r"|(?:wrong|misspel\w{1,3}|correct|change) (?:\w{1,3} )?name|name is (?:wrong|(?:mis)?spel\w{1,3})"
    r"|(?:i|we|to|airline) cancels?|(?:be|is|gets) cancell?ed"
    rf"|(?:chang(?:e|ing)|reschedul(?:e|ing)|rebook) (?:[\w']{{1,12}} ){{0,4}}(?:{_BOOKING})"
    rf"|(?:{_BOOKING}) be changed"
    r"|changes (?:allowed|free|permitted)|(?:fee|charge|penalty) (?:to|for) chang\w+"
    r"|(?:the|a) cap|limit (?:on|to) (?:\w{1,8} ){0,4}spend"
    r"|allowed|permitted|(?:extend|shorten) (?:a|my|our|the) (?:hotel )?(?:booking|reservation)"
    rf"|(?:can|may) (?:i|we) (?:bring|carry|pack|fly with|travel with)"
    rf"(?! (?:\w{{1,8}} ){{0,2}}(?:{_PEOPLE})\b)"
    rf"|(?:take|check|put)(?! (?:\w{{1,8}} ){{0,2}}(?:{_PEOPLE}|me|us)\b) (?:[\w']{{1,12}} ){{1,4}}"
    r"(?:(?:on|onto|in|into) (?:the|a|my|our) (?:plane|flight|cabin|hold)|on ?board)"
)
_OF_TRAVEL = (
    rf"{_BOOKING}|fly\w{{0,3}}|plane|airline|cabin|hold|hotels?|stay|room|trip|travel\w{{0,4}}|abroad|bring"
    r"|take|come|allow\w{0,4}|welcome|accept\w{0,2}|fees?|friendly|what about"
)
_PLANNING = (
    rf"{COUNT}[ -](?:days?|nights?|weeks?|weekend) (?:in|at|trip)|weekend in|plan (?:a|an|me|us|my|our)"
    r"|(?:a|an) (?:\w{1,10} )?(?:trip|holiday|vacation|getaway) (?:to|in|from)|(?:want|like) to (?:go|visit)"
    r"|(?:places?|where) to buy|travel plan|itinerary|find(?:ing)?(?! out)|search|look(?:ing)? for"
    r"|recommend|suggest|(?:get|book) (?:me|us)"
    r"|(?:hotels?|flights?|stays?|places?|somewhere|one) (?:that|which|where|with)"
    r"|(?:any|a|an|some|which|only|me) (?:(?:pet|dog|cat)[ -]friendly|refundable) \w+"
)
_ORDER = (
    rf"(?:{_OPENING}|\b(?:you|let's|(?:want|need|like|have) to) (?:please |just )?)"
    r"(?:cancel|change|move|reschedule|rebook|refund|book|add|remove|make|switch|extend|shorten)\b"
    r"(?! (?:polic|fee|rule))"
)
_NEW_DATE = (
    r"(?:change|move|reschedule|rebook|switch|extend|shorten) (?:[\w']{1,12} ){1,5}"
    r"(?:to|until|by|for(?! free| a fee| nothing))(?= \w)"
)
# What the rest of the engine answers, even if a policy has these words in a heading.
_THE_TRIP_ITSELF = (
    r"budget|total|so far|on time|free to|what if|weather|cheap\w{0,3}|instead|confirmation|reference|booked"
    r"|(?:when|what time|where|which|what)(?:'s| is| are| do| does)? (?:my|our|we|i)"
    r"|(?:can|could|would|will) you(?! tell| explain)|your name"
    r"|how much (?:is|does|will) (?:it|this|that|the trip)"
    r"|(?:can|could|shall) (?:we|i) (?:add|move|remove|drop|skip|go|visit|see|stay|leave|make|change|book)"
)
_MISHAP = (
    r"lost|loses?|missing|stolen|damaged|broken|delayed|never (?:came|arrived)|didn't arrive|locate|track"
    r"|where(?:'s| is| are| my)|no sign|happened to|(?:not|isn't|aren't) here"
)
_NAME = r"(?:(?:first|last|middle|family) |sur)?name"
_MISSPELT = r"(?:(?:spel\w{1,3}|written) )?(?:wrong|incorrect)(?:ly)?|mis-?spel\w{1,3}"
# Voyager can do none of these, so however they are put, the answer is what the policies say.
_LEFT_TO_THE_AIRLINE = {
    (
        rf"(?:change|correct|fix) (?:the|my|his|her) {_NAME} on"
        rf"|{_NAME} (?:on [\w ]{{2,20}} )?(?:is|was|got) (?:{_MISSPELT})"
        rf"|(?:typo in|mistake in|misspel\w{{1,3}}) (?:my|his|her) (?:\w{{2,10}}'s )?{_NAME}"
    ): "correct a name on a ticket",
    r"(?:my|our) flight (?:was|got|has been) (?:cancell?ed|delayed)|airline (?:has )?cancell?ed": (
        "airline cancels or delays a flight"
    ),
    r"(?:add|buy) (?:an?|one|two|\d|another) (?:extra |checked |hold |more ){0,2}"
    r"(?:bag|suitcase)s?(?! shop| store)": "add an extra bag",
}
_WHETHER_IT_WAS_DONE = (
    r"(?:did|has|have|was) (?:the|my|our) (?:\w{3,12} ){1,2}(?:(?:go|gone|come) through|(?:been )?confirmed)"
)
_WANTS_MORE = r"so|and|then|move|remove|show"
_ABOUT_A_NAME = re.compile(r"\b(?i:what|how) about [A-Z][a-z]+ (?:d'|de )?[A-Z]")
_NOT_ABOUT_BOOKINGS = r"what if (?:i|we) (?:bring|take|brought|took)|insurance|preview"


def read(message: Message, setting: Setting) -> list[Step]:
    message = Message(in_words(message.text, setting))  # "my email is [email]" is no part of the question
    message = _with_the_pet_named(message, setting)
    question = message.text[:LONGEST_QUESTION]
    if len(message.text) <= LONGEST_REQUEST and not (message.says(_PLANNING) or message.says(_WANTS_MORE)):
        for request, topic in _LEFT_TO_THE_AIRLINE.items():
            if message.says(request):
                return [Call("search_policies", {"question": topic})]
    return [Call("search_policies", {"question": question})] if _asks(message, setting) else []


def _with_the_pet_named(message: Message, setting: Setting) -> Message:
    """Just after a question about a pet, “she” is the pet."""
    last = setting.last_call
    asked = Message(last.arguments.get("question", "") if last and last.tool == "search_policies" else "")
    if not asked.says(_PETS) or message.says(_PEOPLE):
        return message
    return Message(re.sub(r"(?i)\b(?:she|he|her|him)\b(?!')", "my pet", message.text))


def _asks(message: Message, setting: Setting) -> bool:
    if message.says(_PLANNING) or message.says(_NEW_DATE) or _is_order(message):
        return False
    if message.says(_WHETHER_IT_WAS_DONE):
        return False
    is_question = _QUESTION.search(message.lower) is not None
    is_fragment = len(message.lower.split()) <= 5
    if message.says(_RULES) and (is_question or is_fragment or message.says("show|see|read")):
        return True
    if re.fullmatch(rf"(?:{_BAGS}|refunds?|cancell?ations?)\W?", message.lower):
        return True
    if not is_question:
        return False
    if _ABOUT_A_NAME.search(message.text):
        # In lower case every word counts, so Cap Ferrat isn't the cap, and Basic Economy is still a fare.
        return setting.has_policy_on(message.lower[:LONGEST_QUESTION])
    if message.says(_BAGS) and message.says(_MISHAP):
        return setting.has_policy_on("lost luggage")
    if _is_usual_topic(message):
        return True
    return not message.says(_THE_TRIP_ITSELF) and setting.has_policy_on(message.text[:LONGEST_QUESTION])


def _is_order(message: Message) -> bool:
    """As against “what if I need to cancel?”, which only asks."""
    order = re.search(_ORDER, message.lower)
    return order is not None and not message.says(r"if|how|in case|policy|can (?:i|we) (?:cancel|change)")


def _is_usual_topic(message: Message) -> bool:
    """These are policy questions even where no policy covers them, since the trip's offers may."""
    if message.says(_NOT_ABOUT_BOOKINGS):
        return False
    if message.says(_PETS) and len(message.lower.split()) > 2 and not message.says(_OF_TRAVEL):
        return False
    return message.says(_TOPICS)
