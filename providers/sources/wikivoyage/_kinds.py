"""What sort of place a listing is, going by its words, and whether it is one to send anybody to."""

import re

from providers.money import Money
from providers.offers import Diet
from providers.queries import Interest
from providers.sources.open_places import KINDS, RESTAURANT, Kind
from providers.sources.wikivoyage._wikitext import Listing


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})(?:e?s)?\b", re.IGNORECASE)


# The first that fits wins, so the Palace Museum is a museum and Castle Park a park.
_KIND_WORDS = {
    "gallery": _any(
        r"galler(?:y|ie)|art (?:museum|cent(?:er|re))|museum of (?:\w+ )?art"
        r"|(?:modern|contemporary|fine) art|pinacoteca|kunst\w+"
    ),
    "museum": _any(r"\w*museum|muse[oue]|musée|planetarium|exhibition|science cent(?:er|re)"),
    "aquarium": _any("aquarium|oceanarium"),
    "zoo": _any("zoo|safari park|wildlife park"),
    "theme park": _any("(?:theme|amusement|water) ?park|disneyland|legoland"),
    "market": _any(r"market(?:place)?|merca[td]o?|marché|bazaar|souk"),
    "garden": _any(r"garden|jard[ií][nm]|giardino|arboretum|\w+garten"),
    "nature": _any("national park|nature reserve|waterfall|falls|cave|gorge|forest|volcano"),
    "park": _any("park|parc|parque|parco|(?-i:Common)|cemetery|burying ground|greenway"),
    "square": _any(r"square|pla[zç]a|praça|piazza|\w*platz|crossing"),
    "church": _any(
        r"church|cath[eé]dral|catedral|bas[ií]li(?:ca|que)|chapel|abbey|minster|monastery|convent|duomo"
        r"|iglesia|igreja|chiesa|[eé]glise|\w*kirche|\w*kerk"
    ),
    "mosque": _any("mosque|masjid|camii"),
    "synagogue": _any("synagogue"),
    "temple": _any(r"temple|shrine|pagoda|wat|jinja|\w+-(?:ji|dera)"),
    "palace": _any("pala(?:ce|is|zzo|cio|u)|palácio|schloss|mansion"),
    "castle": _any("castle|castel(?:lo|o|l)?|castillo|château|fort|fortress|citadel|alc[aá]zar"),
    "ruins": _any("ruin|archa?eological|amphitheat(?:re|er)|roman theat(?:re|er)"),
    "beach": _any("beach|playa|praia|platja|plage"),
    "viewpoint": _any(
        "view|viewpoint|lookout|mirador|miradouro|(?:observation|viewing) (?:deck|platform|tower)"
    ),
    "baths": _any("(?:thermal|public|turkish) bath|hot spring|onsen|hamm?am|therme"),
    "stadium": _any("stadium|ballpark|arena"),
    "monument": _any("monument|memorial|statue|fountain|sculpture|obelisk|column|bridge|gate|arch"),
    "neighbourhood": _any("old town|quarter|district|neighbou?rhood|promenade|boardwalk|street|waterfront"),
    "shop": _any("mall|shopping|department store"),
}
_WORTH_DOING = {"gallery", "museum", "aquarium", "zoo", "theme park", "market", "garden", "nature", "park"}
_WORTH_DOING |= {"beach", "viewpoint", "baths", "castle", "ruins", "palace"}
_MISNAMED = {"museum", "gallery", "shop", "stadium", "zoo", "theme park"}  # Fenway Park is no park
_SAYS_WHAT_IT_IS = re.compile(
    r"^(?:[^.]{0,50}?\b(?:is|was) )?(?:an?|the|this|one of)?[^.,;]{0,60}?"
    r"(?= (?:in|on|at|with|of|near|next|by|that|which|from|to|for|where|opposite|behind)\b|[.,;]|$)",
    re.IGNORECASE,
)
_NOT_A_SIGHT = _any(
    r"festival|festa|fest|event|carnival|parade|marathon|matsuri|biennale|cinema|movie|cruise|rental"
    r"|tour(?!(?-i: (?:de|du|des|[A-Z])))|karaoke|casino|golf|club|fitness|gym|class|course|bowling|nightlife"
    r"|annual|christmas|airport|(?:tourist|visitors?'?) (?:information|office|cent(?:er|re))|spectator"
    r"|car park|parking|ski|skating|(?:language|cooking|surf|dive|diving) school"
)
_STAGES = _any("theat(?:re|er)|concert|performing|music|sport|arena")
_DATED = re.compile(r"\b(?:every year|annual(?:ly)?|once a year|by appointment|match days)\b", re.I)
_CLOSED = re.compile(
    r"\b(?:(?:permanently|temporarily|currently|now|indefinitely|has|has been|remains) closed"
    r"(?! (?:on|to (?:cars|traffic|vehicles)))"
    r"|closed (?:permanently|temporarily|indefinitely|down|until|since|as of|in 20\d\d"
    r"|for (?:\w+ )?(?:renovation|refurbishment|restoration|reconstruction|repair|good))"
    r"|(?:closed|not open|no longer open) to (?:the public|visitors)|out of business)",
    re.IGNORECASE,
)
_REOPENED = re.compile(r"\bre-?opened\b", re.IGNORECASE)
_NO_MEAL = _any(
    "supermarket|grocer(?:y|ie)|convenience store|self-catering|ice[- ]cream|gelat(?:o|eria)|dessert|sweet"
    "|bakery|bakerie|patisserie|shaved ice|donut|doughnut|chocolate|food truck|imported food|coffee|snack"
)
_GROCERIES = re.compile(r"(?i)(?:supermarkets|grocery stores|groceries)[^.]*:$")
_CUISINES = _any(
    "italian|french|spanish|greek|turkish|lebanese|moroccan|ethiopian|indian|nepalese|thai|vietnamese|chinese"
    "|japanese|korean|indonesian|mexican|peruvian|brazilian|portuguese|german|mediterranean|seafood|sushi"
    "|ramen|udon|soba|pizza|tapas|burger|steak|barbecue|dim sum|curry"
)
_DIETS = {diet: _any(diet.value.replace("_", "[- ]")) for diet in Diet}
_DENIAL = re.compile(
    r"\b(?:no|not|non|nothing|never|few|little|limited|without|avoid|unless|beware)\b|n['’]t", re.I
)
_INTERESTS = {
    Interest.ART: _any("art|painting|photography"),
    Interest.HISTORY: _any("history|historical|medieval|ancient|archa?eolog(?:y|ical)"),
    Interest.VIEWS: _any("panoram(?:a|ic)|(?:great|good|best|stunning|spectacular|fine) view"),
    Interest.FAMILY: _any("(?:for|with) (?:kid|children|familie)|children's museum|hands-on"),
    Interest.MUSIC: _any("music"),
}


def is_closed(listing: Listing) -> bool:
    if (
        re.search(r"(?i)\(closed\b|^closed\W*$", listing.name)
        or listing.hours.lower().strip(". ") == "closed"
    ):
        return True
    said = f"{listing.alt}. {listing.hours}. {listing.price}. {listing.content}"
    return bool(_CLOSED.search(said)) and not _REOPENED.search(said)


def kind_of(listing: Listing) -> Kind | None:
    """None for what can't be put in a day unasked: events, shows, agencies, shops."""
    opening = match[0] if (match := _SAYS_WHAT_IT_IS.match(listing.content)) else ""
    if listing.type == "eat":
        no_meal = _NO_MEAL.search(f"{listing.name}. {listing.heading}. {opening}")
        unnamed = listing.name.islower() and " " in listing.name  # "kebab shops"
        return None if no_meal or unnamed or _GROCERIES.search(listing.preamble) else KINDS[RESTAURANT]
    by_name = _kind_in(listing.name) or _kind_in(listing.alt)
    kind = by_name or _kind_in(opening) or _kind_in(listing.heading)
    if kind in ("square", "park", "garden") and _kind_in(opening) in _MISNAMED:
        kind = _kind_in(opening)
    if _DATED.search(listing.hours) or re.search(r"(?i)\b(events?|festivals?)\b", listing.heading):
        return None
    if _NOT_A_SIGHT.search(listing.name) and by_name not in ("museum", "gallery", "church"):
        return None
    match listing.type:
        case "see":
            return KINDS[kind or "landmark"]
        case "do" if kind in _WORTH_DOING:
            about = f"{listing.name}. {listing.heading}. {opening}"
            return None if _NOT_A_SIGHT.search(about) or _STAGES.search(about) else KINDS[kind]
        case "buy" if by_name == "market" and not _NO_MEAL.search(opening):
            return KINDS["market"]
    return None


def is_everyday(listing: Listing, price: Money | None) -> bool:
    """Whether a restaurant is safe to suggest: not a splurge at an unknown price, nor only for breakfast."""
    if re.search(r"(?i)breakfast|brunch", f"{listing.name} {listing.heading}"):
        return False
    return price is not None or not re.search(r"(?i)splurge|expensive|fine dining", listing.heading)


def _kind_in(text: str) -> str:
    return next((kind for kind, words in _KIND_WORDS.items() if words.search(text)), "") if text else ""


def interests_of(listing: Listing, kind: Kind) -> tuple[Interest, ...]:
    said = f"{listing.name}. {listing.content[:300]}"
    more = (
        []
        if kind.category == RESTAURANT
        else [each for each, words in _INTERESTS.items() if words.search(said)]
    )
    for_children = [Interest.FAMILY] if re.search(r"(?i)\b(?:children|kids)", listing.name) else []
    return tuple(dict.fromkeys((*for_children, *kind.interests, *more)))


def cuisines_of(listing: Listing) -> tuple[str, ...]:
    said = _affirmed(listing, listing.content[:160])
    return tuple(dict.fromkeys(match[0].lower() for match in _CUISINES.finditer(said)))[:3]


def diets_of(listing: Listing) -> tuple[Diet, ...]:
    said = _affirmed(listing, listing.content)
    found = {diet for diet, words in _DIETS.items() if words.search(said)}
    return tuple(diet for diet in Diet if diet in found or (diet is Diet.VEGETARIAN and Diet.VEGAN in found))


def _affirmed(listing: Listing, content: str) -> str:
    """Without any sentence that might be saying what the place is not, or speaking of another."""
    sentences = (listing.name, *re.split(r"[.!?;]", content))
    elsewhere = re.compile(r"(?i)elsewhere|next door|nearby|instead|opposite|struggle|hard time|difficult")
    return ". ".join(each for each in sentences if not _DENIAL.search(each) and not elsewhere.search(each))
