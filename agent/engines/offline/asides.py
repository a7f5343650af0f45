"""Travel questions that change nothing in the trip. Each gets what code knows, or else where to ask."""

import re
from collections.abc import Callable
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from babel import Locale

from agent.engines.offline import currencies, names
from agent.engines.offline.reading import Call, Setting, Step
from agent.engines.offline.text import Message
from providers.places import Place
from trips.planning import words
from trips.planning.compare import describe_item
from trips.planning.plan import Kind

_LANGUAGE = "|".join(
    name.lower() for code, name in Locale("en").languages.items() if len(code) == 2 and name.isalpha()
)
_BAGS = r"(?:luggage|baggage|suitcases?|bags?)"
_MISHAP = r"(?:lost|loses?|missing|damaged|delayed|stolen|locate|track|never|didn't|did not|not here)"
_VEHICLE = r"(?:car|vehicle|van|minivan|suv|truck|convertible|sedan|limo|jeep|automobile)s?"
_DANGER = r"(?:(?:un)?safe(?:r|ly|ty)?|danger(?:s|ous)?|hazardous|risky)"
_GOING = r"(?:travel\w{0,4}|go|going|visit\w{0,3}|tourists?|country|countries)"
_SKY = r"(?:rain\w{0,3}|snow\w{0,3}|hot|cold|warm|sunny|cloudy|windy|humid|storm\w{0,3}|degrees)"
_PRICING = r"budget|prices?|trip|nights?|days?|weeks?|weekend|hotels?|flights?|spend|under"
_QUESTION_WORD = r"\b(?:do|does|will|what|what's|how|is|are|can|should|tell)\b"


def _near(one: str, other: str) -> str:
    """Both in one clause, in either order."""
    gap = r"\b[^,;.!?\0]{1,40}?\b"
    return rf"{one}{gap}{other}|{other}{gap}{one}"


def _time_zone(message: Message, setting: Setting) -> Step:
    named = names.take_names(message, setting, names.take_long_names(message))
    wanted = [name.place for name in named] or [each.place for each in setting.brief.destinations]
    told = [_clocks(place, setting) for place in wanted[:4] if place]
    return " ".join(told) or "Name a town and I'll tell you its time zone, as in “time zone in Lisbon”."


def _clocks(place: Place, setting: Setting) -> str:
    on_the_trip = place in [stop.place for stop in setting.plan.stops]
    day = max(setting.today, setting.start) if on_the_trip and setting.start else setting.today
    noon = datetime.combine(day, time(12), ZoneInfo(place.zone))
    told = f"{place.full_name} is on {place.zone.replace('_', ' ')} time, "
    told += f"UTC{noon.isoformat()[-6:]} on {words.day(day)}"
    if isinstance(home := setting.brief.origin, Place) and home != place:
        minutes = (noon.replace(tzinfo=ZoneInfo(home.zone)) - noon) // timedelta(minutes=1)
        gap = f"{words.duration(abs(minutes))} {'ahead of' if minutes > 0 else 'behind'}"
        told += f": {gap if minutes else 'the same as'} {home.name}"
    return f"{told}." if place.is_base else f"{told}. Parts of it may differ, so name a town to be sure."


def _flight_status(message: Message, setting: Setting) -> Step:
    told = (
        "I can't see live flight status, gates or boarding times. The airline's app or the airport has them."
    )
    flights = words.listing(map(describe_item, setting.plan.of_kind(Kind.FLIGHT)))
    return f"{told} Your plan has {flights}." if flights else told


def _guides(question: str) -> Step:
    return Call("search_guides", {"question": question})


_SUBJECTS: dict[str, Step | Callable[[Message, Setting], Step]] = {
    r"visas?|passports?|esta|entry requirements": _guides("Do I need a visa?"),
    r"vaccin\w{1,7}|shots|immuni[sz]\w{1,7}|jabs": _guides("Do I need vaccinations?"),
    (
        r"(?<!good )(?<!warm )(?<!nice )weather|forecast|temperatures?|umbrellas?|raincoats?|humidity"
        rf"|(?:will it|it will|going to|is it|chance of|next|is there any|how much|how)(?: be| get)? {_SKY}"
    ): Call("get_weather"),
    (
        rf"(?:is|how) (?:[\w']{{1,15}} ){{0,3}}(?:safer?|dangerous)"
        rf"|(?:be|is|it's) {_DANGER}(?= \w{{2,5}} {_GOING})"
        rf"|(?:will|would|can) (?:i|we) (?:be )?{_DANGER}|{_GOING}[\w ]{{1,40}} (?:is|be) {_DANGER}"
        rf"|{_near(_GOING, '(?:alerts?|advisor(?:y|ies)|warnings?)')}(?!.{{0,40}}\bbank)(?<!and alert)"
    ): _guides("Is it safe?"),
    rf"(?:my|our) (?:\w{{1,8}} )?(?:luggage|baggage|suitcases?)|{_near(_BAGS, _MISHAP)}": (
        "I can't trace lost or damaged luggage. Report it to the airline's baggage desk, before you leave "
        "the airport if you can, and keep the bag tag, the report's number and your receipts."
    ),
    (
        rf"{_near('(?:flight|plane)', '(?:status|delayed|on time|board|gate)')}|boarding"
        r"|flight (?:number )?[a-z]{2} ?\d{2,4}(?= is|\W?$)"
        r"|(?:when|what time)\b[\w' ]{0,20} (?:flight|plane)[\w ]{0,20} (?:land|arriv|depart)\w{0,3}"
    ): _flight_status,
    (
        rf"(?:rent|hir(?:e|ing)|reserv|book)\w{{0,3}}(?: \w{{1,10}}){{0,2}} {_VEHICLE}"
        rf"|{_VEHICLE} (?:rentals?|hire|(?:to|for) (?:rent|hire))|(?:rental|hire) {_VEHICLE}"
    ): (
        "I can't search for rental cars, so book one with a rental firm. "
        "I can plan a drive between your stops: say “by car”."
    ),
    _near("(?:exchang(?:e|ing)|conver(?:t|sion)|worth)", rf"(?:rates?|currency|{currencies.UNIT})"): (
        "For an exchange rate, name both currencies, as in “dollars in euros” or “USD to THB”. "
        "I have rates for the main ones only."
    ),
    r"(?:export|download|print)(?= (?:it|this|the (?:trip|plan|itinerary)|as|to)\b|\W?$)|(?:as|a|the) pdf": (
        "Use Export, at the top of the trip: it has a PDF, a calendar file, the costs and an email."
    ),
    r"time ?zones?|what time is it|time difference|(?:local|current) time": _time_zone,
    (
        r"translat\w{1,3}|how (?:\w{1,8} ){1,4}(?:say|pronounce)|(?:way|word|phrase|expression)s? "
        rf"(?:\w{{1,8}} ){{0,4}}(?:say|means?)|(?:{_LANGUAGE}) (?:for(?= [a-z]{{4}})|word|phrase)"
        rf"|(?:what|how|say|word|phrase)\b[^;.!?\0]{{1,60}} in (?:{_LANGUAGE})(?=\W?$)"
    ): "I can't translate. A translation app can, and most work offline if you download the language first.",
    r"plugs?|adapt[eo]rs?|sockets?|converters?|voltage|outlets?(?! mall| shop| store| village)": (
        "I don't have plug types or voltages. The IEC's World Plugs list has them by country. "
        "A universal adapter fits most sockets, but doesn't change the voltage."
    ),
    r"insurance": "I can't compare or sell travel insurance. An insurer or your card's issuer can.",
    (
        r"(?:my|our) (?:bank|(?:credit )?card (?:company|issuer))(?! holiday)|travel noti\w{2,9}"
        rf"|{_near('bank(?! holiday)', '(?:tell|know|notif(?:y|ied)|inform|alert)')}"
    ): (
        "I can't notify your bank. If it wants a travel notice, use its app or the number on your card, "
        "and give it your countries and dates."
    ),
}


def read(message: Message, setting: Setting) -> list[Step]:
    """Answer each, and take its clause out: the places and dates in it are not the trip's."""
    if not message.says(_PRICING) and (conversion := currencies.conversion(message, setting)):
        message.blank(0, len(message.rest))
        return [Call("convert_money", conversion)]
    answers = []
    for pattern, answer in _SUBJECTS.items():
        found = list(message.find(pattern))
        if not found:
            continue
        answers.append(answer(Message(message.text), setting) if callable(answer) else answer)
        for match in found:
            head = re.split(
                r"[,;.!?] | and | but ", message.lower[max(0, match.start() - 80) : match.start()]
            )[-1]
            tail = re.split(r"[,;.!?] ", message.lower[match.end() : match.end() + 80])[0]
            question = re.search(_QUESTION_WORD, head)
            start = match.start() - len(head) + (question.start() if question else len(head))
            message.blank(start, match.end() + len(tail))
    return answers
