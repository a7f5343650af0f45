"""What Google's place types mean for a visit. Lengths are Voyager's own typical ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from providers.queries import Interest


@dataclass(frozen=True)
class Visit:
    category: str
    minutes: int
    indoor: bool | None
    interests: tuple[Interest, ...] = ()


RESTAURANT = Visit("restaurant", 75, True, (Interest.FOOD,))
_OTHER = Visit("sight", 60, None)
_OLD_BUILDING = (Interest.ARCHITECTURE, Interest.HISTORY)
# The more telling come first, for a place whose primary type isn't among them.
_VISITS = {
    "art_museum art_gallery": Visit("museum", 120, True, (Interest.ART, Interest.MUSEUMS)),
    "history_museum": Visit("museum", 120, True, (Interest.HISTORY, Interest.MUSEUMS)),
    "museum planetarium": Visit("museum", 120, True, (Interest.MUSEUMS,)),
    "castle": Visit("castle", 120, None, _OLD_BUILDING),
    "church": Visit("church", 60, True, _OLD_BUILDING),
    "mosque": Visit("mosque", 45, True, _OLD_BUILDING),
    "synagogue": Visit("synagogue", 45, True, _OLD_BUILDING),
    "hindu_temple buddhist_temple shinto_shrine place_of_worship": Visit("temple", 60, None, _OLD_BUILDING),
    "amusement_park water_park": Visit("theme park", 300, False, (Interest.FAMILY,)),
    "aquarium": Visit("aquarium", 120, True, (Interest.FAMILY,)),
    "zoo wildlife_park": Visit("zoo", 180, False, (Interest.FAMILY, Interest.NATURE)),
    "beach": Visit("beach", 150, False, (Interest.BEACHES,)),
    "observation_deck scenic_spot": Visit("viewpoint", 45, None, (Interest.VIEWS,)),
    "botanical_garden garden": Visit("garden", 75, False, (Interest.NATURE,)),
    "national_park state_park hiking_area": Visit("park", 180, False, (Interest.NATURE,)),
    "park city_park": Visit("park", 75, False, (Interest.NATURE,)),
    "market farmers_market flea_market": Visit("market", 60, None, (Interest.FOOD, Interest.SHOPPING)),
    "plaza": Visit("square", 30, False, (Interest.ARCHITECTURE,)),
    "historical_landmark historical_place cultural_landmark": Visit("landmark", 60, None, _OLD_BUILDING),
    "monument sculpture fountain bridge": Visit("landmark", 30, False, _OLD_BUILDING),
    "stadium arena": Visit("stadium", 90, None, (Interest.SPORT,)),
    "concert_hall opera_house performing_arts_theater": Visit("theatre", 120, True, (Interest.MUSIC,)),
    "spa public_bath sauna": Visit("bath", 120, True, (Interest.WELLNESS,)),
    "restaurant steak_house bar_and_grill diner bistro meal_takeaway food_court": RESTAURANT,
    "cafe coffee_shop bakery tea_house ice_cream_shop": Visit("cafe", 45, True, (Interest.FOOD,)),
    "bar pub wine_bar cocktail_bar night_club": Visit("bar", 90, True, (Interest.NIGHTLIFE,)),
    "shopping_mall department_store store": Visit("shop", 60, True, (Interest.SHOPPING,)),
}
BY_TYPE = {name: visit for names, visit in _VISITS.items() for name in names.split()}


def visit_for(primary: str, types: Sequence[str]) -> Visit:
    if primary.endswith("_restaurant"):
        return RESTAURANT
    return next(
        (BY_TYPE[name] for name in (primary, *BY_TYPE) if name in BY_TYPE.keys() & {primary, *types}), _OTHER
    )


def interests_of(visit: Visit, types: Sequence[str]) -> tuple[Interest, ...]:
    """A church that is also a museum suits both tastes; a museum with a shop is no place to go shopping."""
    others = (BY_TYPE[name] for name in types if name in BY_TYPE and visit is not RESTAURANT)
    sights = (other for other in others if other.category not in ("restaurant", "cafe", "bar", "shop"))
    return tuple(dict.fromkeys(interest for each in (visit, *sights) for interest in each.interests))
