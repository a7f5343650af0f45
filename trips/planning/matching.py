"""Whether a traveller's words mean this place, or this kind of place."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from providers.offers import Experience
from trips.planning.plan import Item, Kind


def _synonyms(table: str) -> dict[str, str]:
    """Each word of a row stands for the row's first."""
    rows = [row.split() for row in table.strip().splitlines()]
    return {word: row[0] for row in rows for word in row}


_PLACE_WORDS = _synonyms("""
    museum museums museu museus museo musei musee muzeum museet muzesi
    gallery galleries galleria gallerie galeria galerie
    church churches iglesia esglesia igreja eglise chiesa kirche kerk
    cathedral cathedrals catedral cathedrale cattedrale duomo dom
    basilica basilicas basilique
    chapel chapels chapelle capilla capella cappella
    temple temples templo tempio wat
    shrine shrines jingu jinja taisha
    mosque mosques mezquita mosquee camii
    palace palaces palau palacio palais palazzo palast
    castle castles castell castillo castelo castello chateau schloss
    park parks parc parque parco
    garden gardens jardin jardins jardines jardim giardino giardini garten
    market markets mercat mercado marche mercato markt
    square squares plaza placa praca piazza platz
    tower towers torre turm
    bridge bridges pont ponte puente brucke
    beach beaches playa platja praia plage spiaggia
    fountain fountains fontana fuente fontaine
    theatre theatres theater theaters teatro teatre
    zoo zoos
    aquarium aquariums
""")
_SPELLINGS = _synonyms("""
    saint st san sant santa santo sainte sao sankt
    mount mt monte mont
    centre center
    national nacional nazionale
""")
_FILLER_WORDS = """the a an of and at to el la le les los las il lo l i y et e de del della dell dei degli di
    du des d da do dos das der die den van visit see guided ticket tickets"""
_FILLER = frozenset(_FILLER_WORDS.split())
_PLACE_KINDS = frozenset(_PLACE_WORDS.values())
_CHURCHES = frozenset({"church", "cathedral", "basilica", "chapel", "abbey", "monastery"})
_RELIGIOUS = _CHURCHES | {"temple", "shrine", "mosque", "synagogue"}
_COVERS = {
    "church": _CHURCHES,
    "religious": _RELIGIOUS,
    "worship": _RELIGIOUS,
    "museum": frozenset({"museum", "gallery"}),
    "park": frozenset({"park", "garden"}),
    "nightlife": frozenset({"nightlife", "bar", "club", "nightclub"}),
    "shop": frozenset({"shop", "shopping", "mall"}),
    "shopping": frozenset({"shop", "shopping", "mall"}),
    "hiking": frozenset({"hike", "hiking", "trail"}),
}
_VAGUE = frozenset({"any", "all", "no", "site", "place", "sight", "thing", "building", "too", "many"})
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def is_named(thing: Item | Experience, text: str) -> bool:
    """Whether the text is this place's name: "the Picasso museum" is Museu Picasso, but not Café Picasso."""
    wanted = name_key(text)
    proper = wanted - _PLACE_KINDS
    for name in _names(thing):
        words = name_key(name)
        if wanted and words == wanted:
            return True
        if proper and words - _PLACE_KINDS == proper:
            # One side leaves out what kind of place it is, as in "the Louvre".
            said, titled = wanted - proper, words - proper
            if not said or (not titled and _could_be(thing, said)):
                return True
    return False


def is_avoided(thing: Item | Experience, avoid: Sequence[str]) -> bool:
    """By name, or by a kind such as "museums"."""
    return any(is_named(thing, text) or _is_of_kind(thing, text) for text in avoid)


@lru_cache(maxsize=4096)
def name_key(name: str) -> frozenset[str]:
    """The words that tell a name from others, whatever their order, accents or language."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_UNACCENTED))
    plain = re.sub(r"[\u0300-\u036f]|['’](?=s\b)", "", letters)
    words = re.findall(r"[^\W_]+", plain)
    telling = [word for word in words if word not in _FILLER] or words
    if len(telling) == 2 and telling[0] == "tour" and "of" not in words:
        telling[0] = "tower"  # French, as in Tour Eiffel
    return frozenset(_PLACE_WORDS.get(word) or _SPELLINGS.get(word, word) for word in telling)


def _experience(thing: Item | Experience) -> Experience | None:
    source = thing.offer if isinstance(thing, Item) else thing
    return source if isinstance(source, Experience) else None


def _title(thing: Item | Experience) -> str:
    return thing.title if isinstance(thing, Item) else thing.name


def _names(thing: Item | Experience) -> set[str]:
    title, experience = _title(thing), _experience(thing)
    known = (experience.name, *experience.aliases) if experience else ()
    return {title, title.partition(" (")[0], *known}


def _could_be(thing: Item | Experience, kinds: frozenset[str]) -> bool:
    if experience := _experience(thing):
        category = name_key(experience.category)
        return bool(kinds & category or (kinds & _CHURCHES and category & _CHURCHES))
    return isinstance(thing, Item) and thing.kind is not Kind.MEAL


@lru_cache(maxsize=4096)
def _singular(word: str) -> str:
    if word.endswith(("ss", "us")):
        return word
    return re.sub(r"(?<=ss)es$|s$", "", re.sub(r"ies$", "y", word))


@lru_cache(maxsize=4096)
def _kind_words(text: str) -> frozenset[str]:
    return frozenset(map(_singular, name_key(text))) - _VAGUE


def _is_of_kind(thing: Item | Experience, text: str) -> bool:
    wanted = _kind_words(text)
    if experience := _experience(thing):
        # A restaurant called "Museum Tavern" is no museum.
        labels = [experience.category]
        if experience.category != "restaurant":
            labels += [*experience.interests, *([experience.name] if experience.generic else [])]
            labels += name_key(experience.name) & _PLACE_KINDS
    elif isinstance(thing, Item) and thing.kind is Kind.MEAL:
        labels = ["restaurant"]
    else:
        labels = [_title(thing)] if len(wanted) == 1 or not wanted & _PLACE_KINDS else []
    known = {word for label in labels for word in _kind_words(label)}
    return bool(wanted) and all(known & _COVERS.get(word, {word}) for word in wanted)
