"""What the sellers of stays have in common: amenities, desk hours, and which properties answer a query."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import time

from providers.atlas.spelling import name_key
from providers.facts import Remark
from providers.offers import RoomType, StayOffer
from providers.places import PlaceKind
from providers.queries import Amenity, StayQuery
from providers.sources.inventory import text

# Whole labels, so that "Pool table", "Breakfast ($)" and "Kitchen in some rooms" promise nothing.
# Nor does a bare "Breakfast", which Google writes where it doesn't know that it is free.
_LABELS = {
    Amenity.BEACHFRONT: r"beach ?front|beach access|private beach",
    Amenity.POOL: r"(indoor |outdoor |swimming )*pools?",
    Amenity.BREAKFAST: r"free breakfast( buffet)?|breakfast( buffet)? (free|included)",
    Amenity.WIFI: r"(free )?wi ?fi( free)?",
    Amenity.AIR_CONDITIONING: r"air condition(ing|ed)",
    Amenity.KITCHEN: r"kitchen(ette)?( in (all )?rooms)?",
    Amenity.GYM: r"gym|fitness cent(re|er)",
    Amenity.SPA: r"spa",
    Amenity.PARKING: r"(free |paid |self |valet )*parking( \$| free)?",
}
_HOSTEL = re.compile(r"\b(hostels?|dorms?|dormitor\w+|capsules?|backpackers?)\b", re.I)
_FILLER = {"the", "hotel", "and"}
_NAMESAKE_KM = {PlaceKind.TOWN: 60, PlaceKind.ISLAND: 250}  # any further, and it is another town's


def labels(values: Iterable[object]) -> set[str]:
    return {" ".join(re.findall(r"[^\W_]+|\$", text(value).casefold())) for value in values}


def amenities(found: set[str]) -> tuple[Amenity, ...]:
    return tuple(kind for kind, form in _LABELS.items() if any(re.fullmatch(form, label) for label in found))


def as_hotel(offer: StayOffer) -> StayOffer:
    """A hotel's lowest price is for a private room, but a hostel's may not be."""
    if _HOSTEL.search(f"{offer.name} {offer.description}"):
        return replace(offer, remarks=(*offer.remarks, "This price may be for beds in a shared room."))
    return replace(offer, room_type=RoomType.PRIVATE_ROOM)


def desk_time(value: object, usual: time) -> time:
    """Reads "3:00 PM" and "15:00". Listings give midnight by mistake for noon, so it isn't believed."""
    match = re.fullmatch(r"(\d\d?)(?::([0-5]\d))?(?::\d\d)? ?([AP]M)?", text(value).upper())
    if not match:
        return usual
    hour = int(match[1]) % 12 + 12 * (match[3] == "PM") if match[3] else int(match[1])
    return time(hour, int(match[2] or 0)) if 0 < hour < 24 else usual


def answering(query: StayQuery, offers: Sequence[StayOffer]) -> list[StayOffer | Remark]:
    """The property that was named, whatever it has; or else those with the amenities that were asked for."""
    offers = list({offer.id: offer for offer in offers}.values())
    if query.name:
        return [*_named(query, offers)]
    suited: list[StayOffer | Remark] = [
        offer for offer in offers if set(query.amenities) <= set(offer.amenities)
    ]
    if offers and not suited:
        return [Remark(text=f"None of the {len(offers)} places found lists everything that was asked for.")]
    return suited


def _named(query: StayQuery, offers: Sequence[StayOffer]) -> list[StayOffer]:
    place, asked = query.place, name_key(query.name).split()
    town = set(name_key(place.full_name).split())
    reach = _NAMESAKE_KM.get(place.kind)
    nearby = [
        (offer, name_key(offer.name).split())
        for offer in offers
        if not (reach and offer.position and offer.position.km_to(place.position) > reach)
    ]

    def own(words: list[str]) -> set[str]:
        return set(words) - _FILLER - town or set(words)

    if exact := [offer for offer, words in nearby if own(words) == own(asked)]:
        return exact
    if not set(asked) - _FILLER - town:
        return []
    remark = f"Its name is longer than “{text(query.name)}”. Check that it is the one you mean."
    return [
        replace(offer, remarks=(*offer.remarks, remark))
        for offer, words in nearby
        if _runs_in(asked, words) or _runs_in(asked, [word for word in words if word not in town])
    ]


def _runs_in(phrase: list[str], words: list[str]) -> bool:
    return f" {' '.join(phrase)} " in f" {' '.join(words)} "
