"""Where a price came from and on what terms, in a traveller's words."""

from providers.offers import Condition, FlightOffer, Offer, StayOffer
from providers.queries import FlightQuery, Query
from trips.planning import words

_SOURCES = {
    "allowance": "Typical costs",
    "duffel": "Duffel",
    "estimate": "Voyager's estimate",
    "google_places": "Google Maps",
    "overpass": "OpenStreetMap",
    "sample": "Sample data",
    "serpapi": "Google, through SerpApi",
    "starter": "Voyager's starter list",
    "traveller": "Entered by you",
    "unverified": "No source",
    "web": "Found on the web",
    "wikivoyage": "Wikivoyage",
}


_IMPORTED = "imported:"


def as_imported(source: str) -> str:
    """A source as a trip file's word for it, which no code can mistake for the source itself."""
    return _IMPORTED + claimed_source(source)[:100]


def claimed_source(source: str) -> str:
    return source.removeprefix(_IMPORTED)


def source_name(source: str) -> str:
    claimed = claimed_source(source)
    name = _SOURCES.get(claimed, claimed)
    if claimed == source:
        return name
    return "Imported" if claimed == "traveller" else f"Imported; the file says “{name}”"


def terms(offer: Offer | None) -> list[str]:
    """Bags and conditions, or what is due on arrival. An unknown one is said to be unknown."""
    if isinstance(offer, StayOffer) and offer.due_at_property and offer.due_at_property.amount:
        return [f"{offer.due_at_property} more is due at the property"]
    if not isinstance(offer, FlightOffer):
        return []
    known = {
        "checked bags": _bags(offer.checked_bags, "checked bag"),
        "cabin bags": _bags(offer.cabin_bags, "cabin bag"),
        "changes": _condition(offer.changes, "changes"),
        "refunds": _condition(offer.refunds, "refunds"),
    }
    if offer.receipt.synthetic and not any(known.values()):
        return []  # a made-up fare has no terms to know
    unknown = words.listing(name for name, text in known.items() if not text)
    return list(filter(None, [*known.values(), unknown and f"{unknown.capitalize()} unknown"]))


def warnings_on(offer: Offer | None) -> list[str]:
    """What must not be left out wherever its price is told, as sentences."""
    due = [f"{term}." for term in terms(offer)] if isinstance(offer, StayOffer) else []
    return [*due, *(offer.remarks if offer else ())]


def remarks_on(offer: Offer, query: Query) -> list[str]:
    remarks = list(offer.remarks)
    if isinstance(offer, FlightOffer) and isinstance(query, FlightQuery) and offer.cabin != query.cabin:
        came = "a mix of cabins" if offer.cabin == "mixed" else words.label(offer.cabin)
        remarks.insert(0, f"This is {came}, not the {words.label(query.cabin)} that was asked for.")
    return remarks


def _bags(count: int | None, noun: str) -> str:
    return "" if count is None else f"{words.count(count, noun)} each" if count else f"No {noun}"


def _condition(condition: Condition | None, noun: str) -> str:
    if condition is None:
        return ""
    if not condition.allowed:
        return f"No {noun}"
    if condition.penalty is None:
        return f"{noun.capitalize()} allowed, fee unknown"
    return f"{noun.capitalize()} cost {condition.penalty}" if condition.penalty.amount else f"Free {noun}"
