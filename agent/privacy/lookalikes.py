"""Names that are also places, months or words, and so say nothing by themselves."""

from functools import lru_cache

from agent.engines.offline.vocabulary import ORDINARY
from providers import atlas
from providers.atlas import tables
from providers.atlas.spelling import name_key

TOWN_POPULATION = 50_000
FAMOUS = 7


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MONTHS = _words("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
""")
_WORDS = _words("""
    mon tue wed thu fri sat sun easter christmas noel amber angel baker banks bell berry best bill bishop bond
    booker brook brooks brown bush butler camp carol case chase chip christian clay cliff cook cross crystal
    dale dawn day days dean drew early faith field fields fish ford forest fox frank french german english
    grace grant gray grey guest guy hall hill hills holly honey hunt hunter ivy jade jet joy june key king
    knight lane law lily lodge love major mark marina max meadow miles mills moon noble olive page parks pat
    pearl penny pier pope port porter price prince queen ray reed rice rob rock rose ruby rush sage sand sands
    sky small spa stone storm strong sue swift villa violet walker wall ward waters way weeks wells wild wise
    wolf wood woods young van von der den del della dos das los las bin ben abu san santa saint mac
    hilton marriott hyatt ritz sheraton radisson disney hertz avis passenger passport card email
""")
# Beside one of these, a name is that of a sight, a street or a hotel.
BEFORE_A_PLACE = _words("""
    hotel hostel casa villa cafe chez museo museu musee fundacio fondation palazzo parc park plaza piazza
    place praca rue via calle avenida avenue st saint sant san santa sao fort lake mount port cape air
""")
AFTER_A_PLACE = _words("""
    hotel hostel inn suites resort lodge museum gallery house park square street st road avenue bridge tower
    palace castle cathedral church chapel garden gardens market beach bay island falls station airport center
    centre hall memorial theatre theater air airlines airways
""")


@lru_cache(maxsize=4096)
def is_mistakable(word: str) -> bool:
    """Whether a word, in lower case and without accents, is more than a name to a traveller."""
    if len(word) < 3 or word in ORDINARY or word in MONTHS or word in _WORDS:
        return True
    match = atlas.find(word, typos=False) if is_place(word) else None
    if not (entry := tables.entry(match.place.id) if match else None):
        return False
    if word in name_key(entry.place.name).split():
        return entry.known or entry.place.population >= TOWN_POPULATION
    return entry.fame >= FAMOUS  # under another name, such as Roma


def is_place(words: str) -> bool:
    """Any at all, however small."""
    return tables.row("names", name_key(words)) is not None
