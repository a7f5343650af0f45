"""What the traveller likes, and what they require."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from agent.engines.offline.days import CLOCK, clock
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.stance import Stance, stance
from agent.engines.offline.text import NUMBER, Message, number
from trips.planning.updates import RequirementsUpdate


@dataclass(frozen=True)
class _Wish:
    """The fields that a phrase sets when it is wanted, and when it is refused. Waiving it clears them."""

    pattern: str
    wanted: dict[str, Any]
    refused: dict[str, Any] | None = None


_FLIGHTS = r"(?: flights?| tickets?| seats?)?"
_BOOKED = r"(?:booked|arranged|sorted|reserved|taken care of|covered|paid for|bought)(?: already)?"
_TRANSPORT = r"(?:flights?|(?:plane |train )?tickets|transport(?:ation)?|trains?)"
_STAY = r"(?:hotels?|accommodations?|lodgings?|airbnb|apartment|(?:a )?place to stay|somewhere to stay)"
_HAVE = r"(?:(?:already )?(?:booked|bought|arranged|sorted)|already (?:have|got)|have (?=our|my|flights|tickets))"
_OWN = r"(?: ?(?:our|my|the|an?|own)\b){0,2} ?"
_ARE = r"(?:'s|(?: (?:are|is|were|have|has|been|already|all|both)){0,3}) "
_NEEDS = (
    (rf"{_TRANSPORT}(?=(?: and {_OWN}{_STAY})?{_ARE}{_BOOKED})|{_HAVE}{_OWN}{_TRANSPORT}", "transport", "arranged"),
    (rf"{_STAY}(?=(?: and {_OWN}{_TRANSPORT})?{_ARE}{_BOOKED})|{_HAVE}{_OWN}(?:{_TRANSPORT} and {_OWN})?{_STAY}", "lodging", "arranged"),
    (rf"(?:don't need|no need for|won't need){_OWN}(?:any )?{_TRANSPORT}(?! to be)|{_TRANSPORT} (?:is |are )?not needed"
     r"|no (?:flights?|transport) (?:needed|required)|(?:make|making) (?:our|my) own way|staycation"
     r"|(?:we're|we are|i'm|i am|we'll|i'll) already (?:be )?there", "transport", "not_needed"),
    (rf"(?:don't need|no need for|won't need){_OWN}(?:any )?(?:flights or {_OWN})?{_STAY}(?! with| to| that)"
     rf"|no {_STAY}(?: needed| required| necessary|(?=[,.;]|$))|{_STAY} (?:is )?not needed"
     r"|(?:stay|staying|crashing) (?:with|at) (?:a |my |our )?(?:friend|family|relative|parent|sister|brother|mum|mom)[\w']{0,3}",
     "lodging", "not_needed"),
)  # fmt: skip
_WISHES = (
    _Wish(rf"(?:non-? ?stop|direct){_FLIGHTS}", {"nonstop": True}),
    _Wish(r"(?:(?:one|1|a) )?(?:layovers?|stopovers?|connections?|connecting flights?)|(?<![\d-] )stops(?! in| at)"
          r"|(?:(?<=allow )|(?<=mind )|(?<=with ))(?:one|1|a) stop|(?:one|1|a) stop(?= is (?:fine|ok))",
          {"nonstop": False}, {"nonstop": True}),
    _Wish(rf"red[ -]?eyes?{_FLIGHTS}|(?:over)?night flights?|fly(?:ing)? (?:overnight|at night)",
          {"no_overnight_flights": False}, {"no_overnight_flights": True}),
    _Wish(r"early(?:[ -]morning)? (?:flights?|departures?)", {"latest_departure": "09:00"}, {"earliest_departure": "09:00"}),
    _Wish(r"morning (?:flights?|departures?)", {"latest_departure": "12:00"}, {"earliest_departure": "12:00"}),
    _Wish(r"(?:afternoon|evening) (?:flights?|departures?)", {"earliest_departure": "12:00"}, {"latest_departure": "12:00"}),
    _Wish(r"early (?:starts?|mornings?|risers?)|morning (?:people|person)", {"day_start": "08:00"}, {"day_start": "10:30"}),
    _Wish(r"late (?:starts?|risers?)|sleep(?:ing)? (?:in(?! an?\b)|late)|lie-ins?", {"day_start": "10:30"}),
    _Wish(rf"premium[ -]economy(?: class)?{_FLIGHTS}", {"cabin": "premium_economy"}),
    _Wish(rf"(?:business|biz)[ -]class{_FLIGHTS}|(?:(?<=fly )|(?<=flying )|(?<=in )|(?<=upgrade to ))(?:business|biz)"
          r"|business (?:flights?|seats?|tickets?|cabin)", {"cabin": "business"}),
    _Wish(rf"(?:first|1st)[ -]class(?! hotel){_FLIGHTS}", {"cabin": "first"}),
    _Wish(rf"economy(?: class)?{_FLIGHTS}|(?<!by )(?<!a )coach(?: class)?", {"cabin": "economy"}),
    _Wish(r"one[ -]?way", {"one_way": True}),
    _Wish(r"(?:pet|dog)[ -]friendly|pets?|dogs?|puppy|cats?", {"pets": True}),
    _Wish(r"(?:children|kids) (?:under|below|younger than) (?:the age of )?\w{1,8}(?: years(?: old| of age)?)?"
          r"|(?:child|kid|children|family)[ -]friendly(?= (?:hotel|accomm|lodg|stay|place to stay|room))"
          r"|(?:allows?|accepts?|suitable for|welcomes?) (?:young )?(?:children|kids)(?! under)", {"children": True}),
    _Wish(r"wheel ?chair(?:[ -]accessible| access| users?)?|step[ -]free(?: access)?|accessible|limited mobility"
          r"|mobility (?:issues|problems|scooter)", {"step_free": True}),
    _Wish(r"stairs|steps", {}, {"step_free": True}),
    _Wish(r"relax(?:ed|ing)?(?: pace)?|slow(?:er)?(?:[ -]paced?| down)?|leisurely|laid[ -]back|easy[ -]?going|chill(?:ed)?"
          r"|take it easy|unhurried|(?:more )?(?:free time|downtime)|too (?:busy|packed|full|much)", {"pace": "relaxed"}),
    _Wish(r"(?:action[ -]|jam[ -])?packed|busy|busier|fast[ -]paced?|rush(?:ed|ing)?|hectic|as much as (?:possible|we can|i can)",
          {"pace": "packed"}, {"pace": "relaxed"}),
    _Wish(r"(?:balanced|moderate|normal) pace", {"pace": "balanced"}),
    _Wish(r"luxur(?:y|ious)|splurge|high[ -]end|lavish", {"comfort": "luxury"}, {"comfort": "standard"}),
    _Wish(r"upscale|upmarket|posh|boutique|(?<!i )(?<!we )fancy(?! a\b| going)", {"comfort": "upscale"}, {"comfort": "standard"}),
    _Wish(r"mid[ -]?range", {"comfort": "standard"}),
    _Wish(r"cheap(?:ly)?|affordable|inexpensive|shoestring|backpack(?:ing|ers?)|(?:tight|low|small) budget(?! of)|low[ -]cost"
          r"|on a budget(?! of)|budget[ -](?:friendly|trip|hotel|travel|holiday)|hostels?", {"comfort": "budget"}),
    _Wish(r"expensive|pricey", {}, {"comfort": "budget"}),
)  # fmt: skip
# Read after the places, which take any mode that belongs to one leg.
_MODES = (
    _Wish(r"(?:self[ -]?)?driv(?:e|ing)(?: ourselves| myself)?|road ?trip|(?:by|a|our|my|own) car", {"mode": "car", "no_driving": False}, {"no_driving": True}),
    _Wish(r"(?:by )?(?:trains?|rail)|interrail(?:ing)?", {"mode": "train"}),
    _Wish(r"(?:by )?bus(?:es)?(?! tour)|(?:by|a) coach", {"mode": "bus"}),
    _Wish(r"(?:by )?ferry|by boat", {"mode": "ferry"}),
    _Wish(r"overland|flight[ -]free", {"no_flying": True}),
    _Wish(r"(?:fly(?:ing)?|flights?|(?:air)?planes?|air travel|by air)(?! (?:out|before|after|until|on|from|back|home|with))", {}, {"no_flying": True}),
)  # fmt: skip
_LISTS = {
    "room_types": {
        "entire_place": r"(?:entire|whole) (?:rooms?|place|homes?|house|apartments?|flat)|apartment|airbnb|villa",
        "private_room": r"private rooms?|(?:our|my) own rooms?|non-?shared(?: rooms?)?",
        "shared_room": r"shared(?: rooms?)?|shar(?:e|ing) (?:a |our )?rooms?|dorm(?:itory|s)?",
    },
    "amenities": {
        "beachfront": r"(?:beach|sea|ocean|water)[ -]?front|(?:on|by|near|next to|close to) the (?:beach|sea|ocean)"
        r"|beach (?:hotel|resort)|beachside",
        "pool": r"(?:swimming )?pool",
        "breakfast": r"(?:free )?breakfast",
        "wifi": r"(?:free )?wi-?fi",
        "air_conditioning": r"air[ -]?con(?:ditioning|ditioned)?|a/c",
        "kitchen": r"kitchen(?:ette)?|self[ -]catering",
        "gym": r"gym|fitness cent(?:re|er)",
        "spa": r"(?<=with a )spa|(?<=and a )spa|spa (?:hotel|resort)",
        "parking": r"(?:free )?parking",
    },
    "diets": {
        "vegetarian": r"vegetarians?|veggie|(?:don't eat|no) meat",
        "vegan": r"vegans?|plant[ -]based",
        "gluten_free": r"gluten[ -]free|co?eliac|(?:can't eat|no) gluten",
        "halal": r"halal",
        "kosher": r"kosher",
    },
    "interests": {
        "food": r"(?:street )?food|foodies?|gastronomy|restaurants|wine|tapas|eating out|eat well",
        "architecture": r"architectur(?:e|al)|buildings|gaud[ií]",
        "art": r"(?:modern |street )?arts?(?: galleries)?|galleries",
        "history": r"histor(?:y|ic|ical)(?: sites| buffs?)?|cultur(?:e|al)|ruins|heritage|castles|temples",
        "museums": r"museums?",
        "nature": r"nature|hik(?:e|es|ing)|outdoors?|(?:national )?parks|gardens|mountains|wildlife",
        "beaches": r"beach(?:es)?|swimming|seaside",
        "views": r"views|viewpoints|scenery|scenic|photography|sunsets",
        "shopping": r"shopping|markets|shops",
        "nightlife": r"night ?life|bars|clubs|clubbing|partying|pubs",
        "music": r"(?:live )?music|concerts|jazz|opera",
        "sport": r"sports?|football|soccer|cycling|surfing|skiing",
        "family": r"(?:child|kid|children|family)[ -]friendly|theme parks|for (?:the )?(?:kids|children)",
        "wellness": r"wellness|spas?|yoga|massages",
    },
}
_AVOIDABLE = r"church(?:es)?|cathedrals|religious sites|zoos?|aquariums?|tours|palaces|mosques|shrines"
_CUISINES = (
    r"american|chinese|french|indian|italian|japanese|mexican|mediterranean|thai|greek|spanish|korean|turkish"
    r"|vietnamese|lebanese|middle eastern|catalan|portuguese|german|moroccan|peruvian|seafood|sushi|bbq|barbecue"
)
_FOOD_TALK = r"foods?|cuisines?|dining|dine|meals?|dish(?:es)?|eat(?:ing)?|restaurants?|culinary|flavou?rs|seafood|sushi"
_UNCHECKABLE = {
    r"(?:non-?)?smok(?:e|ing|ers?)(?:[ -]friendly| is permissible)?": "a stay's rules on smoking",
    r"parties|party[ -]friendly": "a stay's rules on parties",
    r"visitors?(?:[ -]friendly)?": "a stay's rules on visitors",
    r"(?!(?:an?|the|any|which|what|no|cheap|budget)\b)[a-z]{3,12} (?:airlines|airways)|ryanair|easyjet|lufthansa|jetblue": "a choice of airline",
    r"(?:non-?)?refundable": "whether a fare is refundable",
}
_NOT = r"(?:no|not|nothing|never|avoid|\w{2,5}n't)"
_HOUR = rf"{CLOCK}|\d\d?(?![\d/]| ?[a-z]{{3}}|st|nd|rd|th)"


def read(message: Message, setting: Setting, reading: Reading) -> None:
    needs = [(match, field, need) for pattern, field, need in _NEEDS for match in message.find(pattern)]
    for match, field, need in needs:
        if not message.before(match.start(), r"(?:\w{2,5}n't|not|no)(?: yet)?"):
            reading.brief[field] = need
            message.blank(*match.span())
            message.take(_BOOKED)
    _read_times(message, reading)
    for match in message.take(rf"(?:at least )?({NUMBER})(?:(?: ?- ?| or | to ){NUMBER})?[ -]?(?:\+ ?)?(?:stars?|\*)(?: or (?:more|better|above))?"):
        if 1 <= number(match[1]) <= 5 and stance(message, *match.span()) is Stance.WANTED:
            reading.requirements["min_stars"] = number(match[1])
    for pattern, subject in _UNCHECKABLE.items():
        if message.take(pattern):
            reading.note(f"I can't search by {subject}, so check that before you book.")
    _read_wishes(message, _WISHES, reading)
    _read_lists(message, setting, reading)


def read_modes(message: Message, setting: Setting, reading: Reading) -> None:
    _read_wishes(message, _MODES, reading)
    requirements = setting.brief.requirements
    if (requirements.no_flying or requirements.mode) and message.says(r"fly instead|(?:let's|rather|can) fly|flying is (?:fine|ok)"):
        reading.requirements |= {"no_flying": False, "mode": None}
    if setting.brief.one_way and message.says(r"round[ -]?trip|return (?:flight|ticket)"):
        reading.brief["one_way"] = False


def extend(field: str, value: str, setting: Setting, reading: Reading, *, keep: bool = True) -> None:
    """Add to one of the brief's lists, or take from it. An update has to hold the whole list."""
    held = setting.brief if field == "interests" else setting.brief.requirements
    target = _home_of(field, reading)
    values = target.get(field, [str(entry) for entry in getattr(held, field)])
    if keep != (value in values):
        target[field] = [*values, value] if keep else [other for other in values if other != value]
    elif keep:
        target[field] = values


def _home_of(field: str, reading: Reading) -> dict[str, Any]:
    return reading.requirements if field in RequirementsUpdate.model_fields else reading.brief


def _stances(message: Message, pattern: str) -> Iterator[tuple[re.Match[str], Stance]]:
    for match in message.take(pattern):
        yield match, stance(message, *match.span())


def _read_wishes(message: Message, wishes: tuple[_Wish, ...], reading: Reading) -> None:
    for wish in wishes:
        for match, felt in _stances(message, wish.pattern):
            fields = wish.wanted if felt is Stance.WANTED else wish.refused if felt is Stance.REFUSED else None
            for field, value in (fields or {}).items():
                _home_of(field, reading)[field] = value
                if isinstance(value, str) and ":" in value:
                    reading.note(f"I set the {field.replace('_', ' ')} to {value} for “{message.typed(match)}”.")
            if fields is None:
                if felt is Stance.REFUSED and "mode" in wish.wanted:
                    reading.note(f"I can't rule out the {wish.wanted['mode']} alone. Tell me how you'd like to travel.")
                for field in wish.refused or wish.wanted:
                    _home_of(field, reading).setdefault(field, None)


def _read_lists(message: Message, setting: Setting, reading: Reading) -> None:
    if message.says(_FOOD_TALK):
        for match, felt in _stances(message, rf"({_CUISINES})(?: food| restaurants?)?"):
            extend("cuisines", match[1], setting, reading, keep=felt is Stance.WANTED)
            if felt is Stance.REFUSED:
                extend("avoid", match[1], setting, reading)
    for field, table in _LISTS.items():
        for value, pattern in table.items():
            for match, felt in _stances(message, pattern + (r"(?: (?:food|restaurants?|options?))?" * (field == "diets"))):
                if field == "interests" and message.before(match.start(), r"terms of|as for|regarding|comes to|no (?:specific|particular)"):
                    continue
                extend(field, value, setting, reading, keep=felt is Stance.WANTED)
                if felt is Stance.REFUSED and value == "shared_room":
                    extend(field, "private_room", setting, reading)
                    extend(field, "entire_place", setting, reading)
                elif field == "interests" and value != "food" and felt is not Stance.WAIVED:
                    extend("avoid", match[0], setting, reading, keep=felt is Stance.REFUSED)
    for match in message.find(_AVOIDABLE):
        if stance(message, *match.span()) is Stance.REFUSED:
            message.blank(*match.span())
            extend("avoid", match[0], setting, reading)


def _read_times(message: Message, reading: Reading) -> None:
    for match in message.find(rf"(?P<bound>before|after|by|until|earlier than|later than|at|from|around) (?P<time>{_HOUR})"):
        lead = re.split(r"[,;.]| and | but |\0", message.rest[max(0, match.start() - 60) : match.start()])[-1]
        negated = bool(re.search(rf"\b{_NOT}\b", lead))
        upper = (match["bound"] in ("before", "by", "until", "earlier than")) != negated
        if re.search(r"\b(?:land|arriv)", lead):
            field = "latest_arrival" if upper else ""
        elif re.search(r"\b(?:fl[iy]|depart|take.?off)|\bleav(?!\w{0,3} the hotel)", lead):
            field = "latest_departure" if upper else "earliest_departure"
        elif re.search(r"\b(?:start|begin|mornings?|get up|leave)\b", lead):
            field = "day_start"
        elif re.search(r"\b(?:end|finish|done|back|bed|wrap)", lead):
            field = "day_end"
        else:
            field = ("day_end" if upper else "day_start") if re.search(r"\b(?:nothing|anything|plans|activities)\b", lead) else ""
        when = clock(match["time"], afternoon=field in ("day_end", "latest_arrival", "latest_departure") and match["time"].isdigit())
        if field and when:
            reading.requirements[field] = f"{when:%H:%M}"
            cue = re.search(rf"\b(?:{_NOT}|land|arriv|fl[iy]|depart|leav|start|begin|end|finish|done|back|bed)", lead)
            message.blank(match.start() - len(lead) + (cue.start() if cue else 0), match.end())
