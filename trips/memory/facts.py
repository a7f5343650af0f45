"""The kinds of fact, and the values that each may take."""

import re
from dataclasses import dataclass

from django.db import models

from providers import atlas
from providers.offers import Diet
from providers.queries import Cabin, Interest
from trips.planning import words
from trips.planning.brief import Pace
from trips.planning.matching import name_key
from trips.planning.plan import PlanError

LONGEST_TASTE = 60
STEP_FREE = "step_free"


class Kind(models.TextChoices):
    HOME = "home", "Home airport or town"
    CABIN = "cabin"
    DIET = "diet"
    MOBILITY = "mobility"
    PACE = "pace"
    LIKE = "like", "Likes"
    DISLIKE = "dislike", "Dislikes"


TASTES = (Kind.LIKE, Kind.DISLIKE)
CHOICES: dict[Kind, dict[str, str]] = {
    Kind.CABIN: {cabin: f"Flies {words.label(cabin)} class" for cabin in Cabin},
    Kind.DIET: {diet: diet.replace("_", "-").capitalize() for diet in Diet},
    Kind.MOBILITY: {STEP_FREE: "Needs step-free access"},
    Kind.PACE: {pace: f"Prefers a {pace} pace" for pace in Pace},
}
_INTERESTS = {
    Interest.FOOD: r"(?:good |local |street )?food|wine|restaurants|eating out",
    Interest.ARCHITECTURE: r"(?:modern )?architecture",
    Interest.ART: r"(?:modern |street |contemporary )?art|(?:art )?galleries",
    Interest.HISTORY: r"history|ruins|castles|historic(?:al)? sites",
    Interest.MUSEUMS: r"(?:art |science )?museums?",
    Interest.NATURE: r"nature|hiking|outdoors|(?:national )?parks|gardens|mountains|wildlife",
    Interest.BEACHES: r"beach(?:es)?|swimming|seaside",
    Interest.VIEWS: r"views|viewpoints|scenery|photography",
    Interest.SHOPPING: r"shopping|markets",
    Interest.NIGHTLIFE: r"night ?life|bars|(?:night)?clubs|clubbing|pubs",
    Interest.MUSIC: r"(?:live )?music|concerts|jazz|opera",
    Interest.SPORT: r"sports?|football|cycling|surfing|skiing",
    Interest.FAMILY: r"theme parks",
    Interest.WELLNESS: r"wellness|spas|yoga",
}


@dataclass(frozen=True)
class Trait:
    """What a fact says, apart from whose it is and where it came from. Make one with `trait`."""

    kind: Kind
    value: str
    airport: str = ""  # of a home: the one that they leave from, if they named one

    @property
    def slot(self) -> str:
        """Two traits with one slot can't both hold, so the newer replaces the older."""
        if self.kind in TASTES:
            return "taste:" + " ".join(sorted(word.removesuffix("s") for word in name_key(self.value)))
        if self.kind is Kind.DIET:
            return f"diet:{Diet.VEGETARIAN if self.value == Diet.VEGAN else self.value}"
        return self.kind.value

    @property
    def label(self) -> str:
        if self.kind in TASTES:
            return f"{self.kind.label} {self.value}"
        if self.kind is Kind.HOME:
            airport = atlas.airport(self.airport) if self.airport else None
            return f"Flies from {airport.name} ({airport.code})" if airport else f"Leaves from {self.value}"
        return CHOICES[self.kind][self.value]


def trait(kind: Kind, text: str) -> Trait:
    """Raises `PlanError` for a value that this kind can't take."""
    text = " ".join(text.split())
    if kind is Kind.HOME:
        return _home(text)
    if kind in TASTES:
        if len(text) > LONGEST_TASTE or not text.isprintable() or not name_key(text):
            raise PlanError(f"Name it in a few words, of up to {LONGEST_TASTE} characters.")
        return Trait(kind, text)
    value = re.sub(r"[ -]", "_", text.lower()).removesuffix("_class")
    if value not in CHOICES[kind]:
        raise PlanError(f"For {kind}, I can keep {words.listing(map(words.label, CHOICES[kind]), 'or')}.")
    return Trait(kind, value)


def interest_in(taste: str) -> Interest | None:
    return next((each for each, said in _INTERESTS.items() if re.fullmatch(said, taste.lower())), None)


def _home(text: str) -> Trait:
    text, is_airport = re.subn(r"(?i)(?: international)? airport$", "", text)
    match = atlas.find(text) or (atlas.find(text.upper()) if len(text) == 3 else None)  # "lgw"
    if match is None:
        raise PlanError("Voyager doesn't know that place. Try an airport's code, or the nearest larger town.")
    if not match.place.is_base:
        raise PlanError("Name a town or an airport, rather than a region or a country.")
    named = atlas.airport_named(text)
    code = named.code if named else text.upper()
    served = [airport.code for airport in atlas.airports_for(match.place)]
    if code not in served:
        code = served[0] if is_airport else ""  # "Dublin airport" is its main one
    return Trait(Kind.HOME, match.place.full_name, code)
