"""Questions about a place, as against requests to plan it or to search it."""

import re

from agent.engines.offline import names
from agent.engines.offline.placeholders import in_words
from agent.engines.offline.reading import Call, Setting, Step
from agent.engines.offline.text import COUNT, Message
from providers.knowledge import official

LONGEST_QUESTION = 300

_QUESTION = re.compile(
    r"(?:^|[,;.!?:] |\b(?:and|but|so|also|hi|hey|ok|okay|please) )(?:what|which|when|where|how|is|are|am|do"
    r"|does|will|would|can|should|must|any|tell me|i (?:want|need) to know|i(?:'m| was)? wonder\w{0,3})\b|\?"
)
_REQUEST = (
    rf"(?<!for ){COUNT}[ -](?:days?|nights?|weeks?|weekend) (?:in|at|trip)|weekend in|adults|budget"
    r"|(?:^|(?<=[,;.!?] )|(?<=you )|(?<=please )|(?<=and ))(?:plan|find|search|show|make|change|put|take us)"
    r"|book(?! ahead| in advance)|reserve|add|remove|move|swap|replace|cancel"
    r"|what if|instead|look(?:ing)? for"
    r"|(?:want|like) to (?:go|visit|fly)|itinerary|cheape(?:r|st) (?:hotels?|flights?)|(?:my|our) bank"
    r"|(?:lost|stolen|missing) (?:\w{1,3} )?(?:bags?|luggage|cards?)"
    r"|how (?:\w{1,8} ){1,3}(?:say|ask)|translate"
)
_SEARCH = (
    r"flights?|fly|(?:an?|any|which|what|some|good|best|cheap) (?:\w{1,10} )?(?:hotel|hostel|restaurant)s?"
    r"|(?:hotels|restaurants|attractions|things to (?:do|see)) (?:in|near)"
    r"|rent(?:al)? (?:a )?car|car (?:rental|hire)"
)
_HOLIDAYS = r"(?:public|bank|national) holidays?|(?:any|what|which) holidays"
_LOCAL_KNOWLEDGE = (
    r"(?:from|to) the (?:\w{1,10} )?(?:airport|station|port|cent(?:re|er))"
    r"|get(?:ting)? (?:around|about|downtown)"
    r"|public trans\w{3,9}|metro|subway|underground|trams?|buses|taxis?|cabs?"
    r"|uber|walkable|parking|cycl\w{1,3}"
    r"|(?:travel|transit|transport|day|rail) (?:pass|card)\w{0,2}|(?:rent"
    r"|hire) (?:a )?(?:bike|bicycle|scooter)"
    r"|(?:need|worth having) a car|driving(?! range| test| lesson| school)"
    r"|drinkable|tips?|tipping|gratuit\w{1,3}|haggl\w{1,3}|bargaining"
    r"|neighbou?rhoods?|districts?(?! of columbia)|(?:which|what|best) (?:areas?|parts?)"
    r"|cash|atms?|what currency"
    r"|(?:take|accept|use|pay by) (?:credit )?cards?|cards accepted"
    r"|e?sim(?: cards?)?|languages?|speak \w{4,10}|(?:english|french|spanish) (?:widely )?spoken|etiquette"
    r"|customs|dress code|rude|scams?|pickpocket\w{0,3}|toilets?|emergency number|drinking age|smok(?:e|ing)"
    r"|(?:known|famous) for|local (?:food|dish\w{0,2}|special\w{3,6})|(?:food"
    r"|dish\w{0,2}) (?:\w{1,6} ){1,3}try"
    r"|best (?:time|season|month) (?:of (?:the )?year )?to (?:go|visit)|souvenirs?|nightlife like|history of"
    r"|(?:when|what time|how late) (?:do|does|are) (?:the |most )?(?:people|shops|stores|bars|restaurants)"
    r"|locals|meal ?times|siestas?|(?:where|somewhere|anywhere|is there|are there) (?:[\w']{1,10} ){0,5}"
    r"(?:laund\w{2,7}|wash (?:\w{1,4} )?clothes|pharmac(?:y|ies)|chemists?|post office|lockers)"
)
_ASKS_THE_GUIDE = r"(?:guide(?:book)?s?|wikivoyage) says?|according to the guide"
_INTRODUCTION = r"(?:tell me (?:more )?about (?:the )?\0+|what(?:'s| is) (?:the )?\0+ like)\W{0,2}"
_A_HOME = r"(?:i'm|i am|we're|we are|citizens?|resident) (?:from|of)|(?:live|living|based) in"
_ABROAD = r"travel\w{0,4}|trip|abroad|visit\w{0,3}|tourists?|country|enter|entry|need|required?|there"
_OF_THE_PLAN = r"(?:my|our|the|this) (?:hotel|room|stay|booking|plan|total|price|data|details)|included"


def read(message: Message, setting: Setting) -> list[Step]:
    message = Message(in_words(message.text, setting))
    topics = official.topics_of(message.lower)
    is_question = _QUESTION.search(message.lower) or message.says(r"(?:visa|entry) (?:requirements|rules)")
    if len(message.text) > LONGEST_QUESTION or not is_question or message.says(_REQUEST):
        return []
    is_holidays = message.says(_HOLIDAYS)
    is_local = message.says(_LOCAL_KNOWLEDGE) and not message.says(_SEARCH)
    if not (topics or is_holidays or is_local or message.says(f"{_ASKS_THE_GUIDE}|tell me|like")):
        return []
    if message.says(_OF_THE_PLAN) and not message.says(r"(?:to|from|near|around|at) (?:my|our|the) hotel"):
        return []
    places = _places(message, setting)
    has_place = bool(places or setting.brief.destinations or setting.plan.stops)
    arguments = {"place": places[-1]} if places else {}
    if is_holidays:
        return [Call("get_holidays", arguments)] if has_place else []
    is_asked_for = message.says(_ASKS_THE_GUIDE) or re.fullmatch(_INTRODUCTION, message.rest)
    is_ours = (topics or is_local or is_asked_for) if has_place else (topics and message.says(_ABROAD))
    return [Call("search_guides", {"question": message.text, **arguments})] if is_ours else []


def _places(message: Message, setting: Setting) -> list[str]:
    """A trip's own stop if one is named. A district or a sight may share its name with a distant town."""
    found = names.take_names(message, setting, names.take_long_names(message))
    ours = {stop.place.name.casefold() for stop in setting.plan.stops}
    return [name.text for name in found if name.text.casefold() in ours] or [
        name.text
        for name in found
        if name.place
        and not message.before(name.start, _A_HOME)
        and not message.after(name.end, "passports?|citizens?")
        and (names.is_famous(name.place) or not ours or message.before(name.start, "in|about"))
    ]
