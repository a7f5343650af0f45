"""Things to do with no key and no network: the starter sights, and generic activities for any town."""

from collections.abc import Sequence

from providers.atlas.sights import RECEIPT, starter_sights
from providers.offers import Experience
from providers.queries import ExperienceQuery
from providers.sources.activities import activities
from providers.sources.sight_matching import named, of_kind


class StarterSights:
    name = RECEIPT.source
    synthetic = False

    def search(self, query: ExperienceQuery) -> Sequence[Experience]:
        """Best match first. A name that isn't known finds nothing, rather than something like it."""
        place, text = query.place, query.text.strip()
        sights = starter_sights(place)
        if not text:
            return sights
        return named(sights, text, place) or [*of_kind(sights, text, place), *activities(text, place)]
