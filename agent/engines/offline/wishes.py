"""The phrases for likes and requirements, and the fields of the brief that they set."""

from dataclasses import dataclass
from typing import Any

from agent.engines.offline.text import NUMBER


@dataclass(frozen=True)
class Wish:
    """The fields that a phrase sets when it is wanted, and when it is refused. Waiving it clears them."""

    pattern: str
    wanted: dict[str, Any]
    refused: dict[str, Any] | None = None


_FLIGHTS = r"(?: flights?| tickets?| seats?)?"
WISHES = (
    Wish(rf"(?:non-? ?stop|direct){_FLIGHTS}", {"nonstop": True}),
    Wish(
        r"(?:(?:one|1|a) )?(?:layovers?|stopovers?|connections?|connecting flights?)"
        r"|(?<![\d-] )stops(?! in| at)|(?:(?<=allow )|(?<=mind )|(?<=with ))(?:one|1|a) stop"
        r"|(?:one|1|a) stop(?= is (?:fine|ok))",
        {"nonstop": False},
        {"nonstop": True},
    ),
    Wish(
        rf"red[ -]?eyes?{_FLIGHTS}|(?:over)?night flights?|fly(?:ing)? (?:overnight|at night)",
        {"no_overnight_flights": False},
        {"no_overnight_flights": True},
    ),
    Wish(
        r"early(?:[ -]morning)? (?:flights?|departures?)",
        {"latest_departure": "09:00"},
        {"earliest_departure": "09:00"},
    ),
    Wish(r"morning (?:flights?|departures?)", {"latest_departure": "12:00"}, {"earliest_departure": "12:00"}),
    Wish(
        r"(?:afternoon|evening) (?:flights?|departures?)",
        {"earliest_departure": "12:00"},
        {"latest_departure": "12:00"},
    ),
    Wish(
        r"early (?:starts?|mornings?|risers?)|morning (?:people|person)",
        {"day_start": "08:00"},
        {"day_start": "10:30"},
    ),
    Wish(r"late (?:starts?|risers?)|sleep(?:ing)? (?:in(?! an?\b)|late)|lie-ins?", {"day_start": "10:30"}),
    Wish(rf"premium[ -]economy(?: class)?{_FLIGHTS}", {"cabin": "premium_economy"}),
    Wish(
        rf"(?:business|biz)[ -]class{_FLIGHTS}|(?:(?<=fly )|(?<=flying )|(?<=in )|(?<=upgrade to )"
        rf"|(?<=upgrade us to )|(?<=upgrade me to ))(?:business|biz)"
        r"|business (?:flights?|seats?|tickets?|cabin)",
        {"cabin": "business"},
    ),
    Wish(rf"(?:first|1st)[ -]class(?! hotel){_FLIGHTS}", {"cabin": "first"}),
    Wish(rf"economy(?: class)?{_FLIGHTS}|(?<!by )(?<!a )coach(?: class)?", {"cabin": "economy"}),
    Wish(r"one[ -]?way", {"one_way": True}),
    Wish(rf"(?:pet|dog)[ -]friendly|(?:{NUMBER} )?(?:pets?|dogs?|puppy|cats?)", {"pets": True}),
    Wish(
        r"(?:children|kids) (?:under|below|younger than) (?:the age of )?\w{1,8}(?: years(?: old| of age)?)?"
        r"|(?:child|kid|children|family)[ -]friendly(?= (?:hotel|accomm|lodg|stay|place to stay|room))"
        r"|(?:allows?|accepts?|suitable for|welcomes?) (?:young )?(?:children|kids)(?! under)",
        {"children": True},
    ),
    Wish(
        r"wheel ?chair(?:[ -]accessible| access| users?)?|step[ -]free(?: access)?|accessible"
        r"|limited mobility|mobility (?:issues|problems|scooter)",
        {"step_free": True},
    ),
    Wish(r"stairs|steps", {}, {"step_free": True}),
    Wish(
        r"relax(?:ed|ing)?(?: pace)?|slow(?:er)?(?:[ -]paced?| down)?|leisurely|laid[ -]back|easy[ -]?going"
        r"|chill(?:ed)?|take it easy|unhurried|fewer (?:activities|things|sights)"
        r"|(?:more )?(?:free time|downtime)"
        r"|too (?:busy|packed|full|much)",
        {"pace": "relaxed"},
    ),
    Wish(
        r"(?:action[ -]|jam[ -])?packed|busy|busier|fast[ -]paced?|rush(?:ed|ing)?|hectic"
        r"|as much as (?:possible|we can|i can)",
        {"pace": "packed"},
        {"pace": "relaxed"},
    ),
    Wish(r"(?:balanced|moderate|normal) pace", {"pace": "balanced"}),
    Wish(r"luxur(?:y|ious)|splurge|high[ -]end|lavish", {"comfort": "luxury"}, {"comfort": "standard"}),
    Wish(
        r"upscale|upmarket|posh|boutique|(?<!i )(?<!we )fancy(?! a\b| going)",
        {"comfort": "upscale"},
        {"comfort": "standard"},
    ),
    Wish(r"mid[ -]?range", {"comfort": "standard"}),
    Wish(
        r"cheap(?:ly)?|affordable|inexpensive|shoestring|backpack(?:ing|ers?)"
        r"|(?:tight|low|small) budget(?! of)|low[ -]cost"
        r"|on a budget(?! of)|budget[ -](?:friendly|trip|hotel|travel|holiday)"
        r"|(?<!no )(?<!not a )(?<!n't want a )hostels?",
        {"comfort": "budget"},
    ),
    Wish(r"expensive|pricey", {}, {"comfort": "budget"}),
)
# Read after the places, which take any mode that belongs to one leg.
MODES = (
    Wish(
        r"(?:self[ -]?)?driv(?:e|ing)(?: ourselves| myself)?|road ?trip|(?:by|a|our|my|own) car",
        {"mode": "car", "no_driving": False},
        {"no_driving": True},
    ),
    Wish(r"(?:by )?(?:trains?|rail|eurostar|shinkansen)|interrail(?:ing)?", {"mode": "train"}),
    Wish(r"(?:by )?bus(?:es)?(?! tour)|(?:by|a) coach", {"mode": "bus"}),
    Wish(r"(?:by )?ferry|by boat", {"mode": "ferry"}),
    Wish(r"overland|flight[ -]free", {"no_flying": True}),
    Wish(
        r"(?:fly(?:ing)?|flights?|(?:air)?planes?|air travel|by air)"
        r"(?! (?:out|before|after|until|on|from|back|home|with))",
        {},
        {"no_flying": True},
    ),
)
LISTS = {
    "room_types": {
        "entire_place": (
            r"(?:entire|whole) (?:rooms?|place|homes?|house|apartments?|flat)|apartment"
            r"|airbnb|villa"
        ),
        "private_room": r"private rooms?|(?:our|my) own rooms?|non-?shared(?: rooms?)?",
        "shared_room": (
            r"shared(?: rooms?)?|shar(?:e|ing) (?:a |our )?rooms?|dorm(?:itory|s)?"
            r"|(?:(?<=no )|(?<=not a )|(?<=n't want a ))hostels?"
        ),
    },
    "amenities": {
        "beachfront": (
            r"(?:beach|sea|ocean|water)[ -]?front|beach (?:hotel|resort)|beachside"
            r"|(?:on|by|near|next to|close to) the (?:beach|sea|ocean)"
        ),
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
        "food": r"(?:street )?food|foodies?|gastronomy|restaurants|wine|beer|tapas|eating out|eat well",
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
AVOIDABLE = r"church(?:es)?|cathedrals|religious sites|zoos?|aquariums?|tours|palaces|mosques|shrines"
CUISINES = (
    r"american|chinese|french|indian|italian|japanese|mexican|mediterranean|thai|greek|spanish|korean|turkish"
    r"|vietnamese|lebanese|middle eastern|catalan|portuguese|german|moroccan|peruvian|seafood|sushi|bbq"
    r"|barbecue"
)
FOOD_TALK = (
    r"foods?|cuisines?|dining|dine|meals?|dish(?:es)?|eat(?:ing)?|restaurants?|culinary|flavou?rs"
    r"|seafood|sushi"
)
UNCHECKABLE = {
    r"(?:non-?)?smok(?:e|ing|ers?)(?:[ -]friendly| is permissible)?": "a stay's rules on smoking",
    r"parties|party[ -]friendly": "a stay's rules on parties",
    r"visitors?(?:[ -]friendly)?": "a stay's rules on visitors",
    (
        r"(?!(?:an?|the|any|which|what|no|cheap|budget)\b)[a-z]{3,12} (?:airlines|airways)|ryanair|easyjet"
        r"|lufthansa|jetblue"
    ): "a choice of airline",
    r"(?:non-?)?refundable": "whether a fare is refundable",
}
