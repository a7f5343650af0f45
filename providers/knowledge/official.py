"""Where to check what no guide can be trusted for: entry rules, health and safety."""

import re
from dataclasses import dataclass

ENTRY, HEALTH, SAFETY = "entry rules", "health", "safety"
TOPICS = {
    ENTRY: r"(?:e-?)?visas?(?! cards?| credit| debit| or master| accepted)|passports?|esta|etias"
    r"|entry (?:requirements?|rules)|customs (?:rules|allowances?)|(?:documents|papers) (?:\w+ ){0,4}enter",
    HEALTH: r"vaccin\w{1,7}|shots|immuni[sz]\w{1,7}|inoculat\w{1,5}|jabs|malaria|dengue|zika|yellow fever"
    r"|health (?:risks?|advice|requirements?)|tap water|drink the water",
    SAFETY: r"(?:un)?safe(?! to (?:drink|eat))|safety|dangerous|crime|terroris\w{1,2}|unrest"
    r"|travel (?:alerts?|advisor\w{1,3}|warnings?|advice)",
}


@dataclass(frozen=True)
class Authority:
    name: str
    url: str


# Front pages and indexes, which outlive a site's reorganisations.
_GOVERNMENTS = {
    "AU": Authority("Smartraveller", "https://www.smartraveller.gov.au/destinations"),
    "CA": Authority("Government of Canada travel advice", "https://travel.gc.ca/travelling/advisories"),
    "CH": Authority("Swiss Department of Foreign Affairs", "https://www.eda.admin.ch/"),
    "DE": Authority("Auswärtiges Amt", "https://www.auswaertiges-amt.de/"),
    "ES": Authority("Ministerio de Asuntos Exteriores", "https://www.exteriores.gob.es/"),
    "FR": Authority("France Diplomatie", "https://www.diplomatie.gouv.fr/"),
    "GB": Authority("UK foreign travel advice", "https://www.gov.uk/foreign-travel-advice"),
    "IE": Authority("Irish travel advice", "https://www.ireland.ie/en/dfa/overseas-travel/advice/"),
    "IN": Authority("India's Ministry of External Affairs", "https://www.mea.gov.in/"),
    "IT": Authority("Viaggiare Sicuri", "https://www.viaggiaresicuri.it/"),
    "JP": Authority("Japan's overseas safety site", "https://www.anzen.mofa.go.jp/"),
    "NL": Authority("Nederland Wereldwijd", "https://www.nederlandwereldwijd.nl/"),
    "NZ": Authority("SafeTravel", "https://www.safetravel.govt.nz/destinations"),
    "SG": Authority("Singapore's Ministry of Foreign Affairs", "https://www.mfa.gov.sg/"),
    "US": Authority("US Department of State", "https://travel.state.gov/"),
}
_NATIONALS = {
    "AU": "australians?|aussies?",
    "CA": "canadians?",
    "CH": "swiss",
    "DE": "germans?",
    "ES": "spanish|spaniards?",
    "FR": "french",
    "GB": "british|brits?|english|scottish|welsh|uk",
    "IE": "irish",
    "IN": "indians?",
    "IT": "italians?",
    "JP": "japanese",
    "NL": "dutch",
    "NZ": "new zealand(?:ers?)?|kiwis?",
    "SG": "singaporeans?",
    "US": r"americans?|us|u\.s\.",
}
_HEALTH = {
    "GB": Authority("TravelHealthPro", "https://travelhealthpro.org.uk/countries"),
    "US": Authority("CDC Travelers' Health", "https://wwwnc.cdc.gov/travel/destinations/list"),
}
_WHO = Authority("World Health Organization", "https://www.who.int/travel-advice")
_IATA = Authority("IATA Travel Centre", "https://www.iatatravelcentre.com/")


def topics_of(question: str) -> list[str]:
    return [topic for topic, pattern in TOPICS.items() if re.search(rf"(?i)\b(?:{pattern})\b", question)]


def nationality_in(question: str) -> str:
    """The code of the country that the asker says is theirs, or else nothing."""
    for code, called in _NATIONALS.items():
        said = (
            rf"(?:i['’]?m|i am|we['’]re|we are|as)(?: both| all| an?)? (?:{called})"
            rf"|(?<!not )(?<!not a )(?<!not an )(?:{called}) (?:citizen|national|passport)s?"
        )
        if re.search(rf"(?i)\b(?:{said})\b", question):
            return code
    return ""


def is_known(home: str) -> bool:
    return home in _GOVERNMENTS


def authorities(topic: str, home: str) -> list[Authority]:
    """For someone who lives in the country with this code, which may be blank."""
    own = [_GOVERNMENTS[home]] if is_known(home) else []
    if topic == ENTRY:
        return [*own, _IATA]
    if topic == HEALTH:
        return [_HEALTH[home], _WHO] if home in _HEALTH else [*own, _WHO]
    return own or [_GOVERNMENTS["GB"], _GOVERNMENTS["US"]]
