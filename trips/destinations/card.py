"""The destination cards."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.safestring import SafeString

from providers.atlas import climate
from providers.places import country_name
from providers.queries import Interest
from trips.destinations import wording
from trips.destinations.estimates import Idea
from trips.destinations.shortlist import lacks_sights
from trips.destinations.stored import Suggested
from trips.views.reading import Reading


def draw(reading: Reading, card_id: str) -> SafeString:
    suggested = Suggested.of(get_object_or_404(reading.trip.suggestions, pk=card_id))
    places = [_shown(idea, reading) for idea in suggested.ideas]
    return reading.draw(
        "trips/cards/destinations.html", card_id=card_id, basis=suggested.basis, places=places
    )


def _shown(idea: Idea, reading: Reading) -> dict[str, Any]:
    locale, plan = reading.access.user.locale, reading.trip.plan
    shown = {
        "idea": idea,
        "country": country_name(idea.place.country),
        "journey": wording.journey(idea),
        "cost": f"{idea.low.format(locale)}–{idea.high.format(locale)}",
        "lacks_sights": lacks_sights(idea.place),
        "planned": bool(plan.items) and [stop.place for stop in plan.stops] == [idea.place],
    }
    profile = next((each for each in climate.profiles() if each.place.id == idea.place.id), None)
    if profile is None:  # a later release may drop a place
        return shown
    month = profile.months[idea.start.month - 1]
    return shown | {
        "tagline": profile.tagline,
        "climate": month,
        "symbol": "cloud-rain" if month.rain >= 100 else "cloud-sun" if month.rain >= 40 else "sun",
        "tone": "cool" if month.high < 21 else "sea" if Interest.BEACHES in profile.interests else "warm",
        "high": climate.degrees(month.high, locale),
        "low": climate.degrees(month.low, locale),
        "rain": climate.rainfall(month.rain, locale),
        # Bars of the year's highs, in a drawing that is 44 units tall.
        "year": [
            {"x": 8 * index, "y": 44 - max(3, each.high + 2), "now": index + 1 == idea.start.month}
            for index, each in enumerate(profile.months)
        ],
    }
