"""Filters for a trip's values. Django's `time` and `date` would move an instant out of its place's zone."""

from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import accumulate, pairwise

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince

from providers.money import Money
from providers.offers import Experience, FlightOffer, Journey, Receipt
from providers.web_pages import site_of
from trips.planning import words
from trips.planning.budget import Budget, Line
from trips.planning.plan import Item, Kind
from trips.planning.provenance import source_name, terms
from trips.planning.search_words import name_of

register = template.Library()
register.filter("duration", words.duration)
register.filter("label", words.label)
register.filter("name", name_of)
register.filter("party", words.party)
register.filter("source", source_name)
register.filter("terms", terms)

_MINUTE = timedelta(minutes=1)
_SYMBOLS = {
    name: symbol
    for symbol, names in {
        "plane": ["flight", "flights", "travel"],
        "train-front": ["train", "ground"],
        "bus": ["bus"],
        "car": ["car", "taxi"],
        "ship": ["ferry"],
        "tram-front": ["transit", "local_transport"],
        "footprints": ["walk", "neighbourhood", "tour"],
        "bed-double": ["stay", "stays"],
        "utensils": ["meal", "food", "restaurant"],
        "coffee": ["cafe"],
        "compass": ["experiences"],
        "ticket": ["activities", "theme park", "stadium"],
        "landmark": ["museum", "temple", "ruins", "mosque", "synagogue"],
        "camera": ["landmark", "square"],
        "church": ["church"],
        "castle": ["castle", "palace"],
        "binoculars": ["viewpoint"],
        "store": ["market", "shop"],
        "trees": ["park", "garden"],
        "moon-star": ["evening"],
        "sun": ["beach"],
        "paw-print": ["zoo"],
        "fish": ["aquarium"],
        "sparkles": ["class", "baths"],
    }.items()
    for name in names
}


@register.simple_tag
@lru_cache(maxsize=4096)
def trip_url(name: str, trip_id: str, *arguments: str) -> str:
    """`{% url %}` for a trip's routes, remembered: a week of days asks for the same few hundreds of times."""
    return reverse(f"trips:{name}", args=[trip_id, *arguments])


@register.filter
def money(amount: Money | None, locale: str) -> str:
    return amount.format(locale) if amount else "Price unknown"


@register.filter
def whole(amount: Money | None) -> Money | None:
    """Without the minor unit, for a figure that is only rough."""
    return Money(amount.amount.to_integral_value(), amount.currency) if amount else None


@register.filter
def unsigned(amount: Money) -> Money:
    return abs(amount)


@register.filter
def clock(moment: datetime | time) -> str:
    return f"{moment:%H:%M}"


@register.filter
def day(when: date) -> str:
    """Such as "Mon 10 May"."""
    return f"{when:%a} {when.day} {when:%b}"


@register.filter
def until(first: date, last: date) -> str:
    return words.span(first, last)


@register.filter
def dates(days: tuple[date, ...]) -> str:
    return words.span(days[0], days[-1], year=True) if days else "Dates open"


@register.filter
def seconds(milliseconds: int) -> str:
    return f"{milliseconds} ms" if milliseconds < 1000 else f"{milliseconds / 1000:.1f} s"


@register.filter
def layovers(journey: Journey) -> list[str]:
    return [
        f"{words.duration((after.departs - before.arrives) // _MINUTE)} in {after.origin.code}"
        for before, after in pairwise(journey.segments)
    ]


@register.filter
def fare(offer: FlightOffer, cabin: str) -> str:
    """The cabin and the fare's name, which often includes it."""
    seat = "Mixed cabins" if cabin == "mixed" else words.label(cabin).capitalize()
    if seat.casefold() in offer.fare.casefold():
        return offer.fare
    return f"{seat} · {offer.fare} fare" if offer.fare else seat


@register.filter
def hours(opening_hours: str) -> str:
    """OpenStreetMap's syntax, a little closer to a sign on a door."""
    if opening_hours == "24/7":
        return "Always open"
    return (
        opening_hours.replace("-", "–")
        .replace(",", ", ")
        .replace(" off", " closed")
        .replace("PH", "holidays")
    )


register.filter("site", site_of)


@register.filter
def web_link(link: str | None) -> str:
    """A source's link, if it leads to a web page."""
    return link if link and link.startswith(("https://", "http://")) else ""


@register.filter
def symbol(thing: Item | str) -> str:
    """The icon for an item, a mode or a category."""
    if isinstance(thing, Item):
        if thing.kind is Kind.VISIT and isinstance(thing.offer, Experience):
            thing = thing.offer.category
        else:
            thing = thing.mode or thing.kind
    return _SYMBOLS.get(thing, "map-pin")


@register.filter
def stars(count: int) -> str:
    return "★" * min(count, 5)


@register.filter
def ago(moment: datetime) -> str:
    recent = timezone.now() - moment < _MINUTE
    return "just now" if recent else f"{timesince(moment, depth=1)} ago"


@register.filter
def expired(receipt: Receipt) -> bool:
    return receipt.expires_at is not None and receipt.expires_at <= timezone.now()


@register.filter
def shares(budget: Budget) -> list[tuple[Line, str, str]]:
    """Where each category starts on a bar, and how wide it is, in percent."""
    full = max(budget.total.amount, budget.ceiling.amount if budget.ceiling else 0) or 1
    widths = [float(line.total.amount / full * 100) for line in budget.lines]
    starts = accumulate(widths, initial=0.0)
    return [
        (line, f"{x:.2f}", f"{width:.2f}")
        for line, x, width in zip(budget.lines, starts, widths, strict=False)
    ]
