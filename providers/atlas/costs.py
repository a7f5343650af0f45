"""How dear a place is for a visitor. The figures are model-written, and only good for estimates."""

from decimal import Decimal

from providers.geo import Position
from providers.places import Place

DEFAULT_LEVEL = Decimal("0.6")
# Wide enough to take in a city's boroughs, whatever the atlas calls them.
CITY_RADIUS_KM = 15

_COUNTRIES_BY_LEVEL = {
    "2.0": "BL BM MC",
    "1.7": "AI KY TC VG",
    "1.55": "BS CH IS LI MV PF SC VI",
    "1.35": "AG AW BB DK IL KN LU NO SG",
    "1.2": "FO GL IE LC NL SX US",
    "1.1": "AE AT AU BE CA FI GB GG HK IM JE MO NC NZ PR QA SE",
    "1.0": "AD CK CW DE FR GD GI GP GU IT KW MQ RE SM VA",
    "0.9": "BH CY ES JM JP MT MU SA",
    "0.8": "BZ CR EE FJ GR HR KR OM PT SI TT UY",
    "0.7": "BW CL CZ DO JO LB LT LV ME PA SK TW",
    "0.6": "AR CN HU KE MX NA PL RU TZ",
    "0.5": "AL AM AZ BA BG BR CU EC GE GT MA PE RO RS SV TR ZA",
    "0.42": "BY CO HN ID KZ MD MK MN MY NI PH PY TH TN UA UZ XK",
    "0.33": "BD BO DZ EG ET IN IR KG KH LA LK MG MM NP PK TJ VN",
}
_COUNTRIES = {code: Decimal(level) for level, codes in _COUNTRIES_BY_LEVEL.items() for code in codes.split()}

# Places well above their country's level: country, latitude, longitude, level.
_DEAR_PLACES = {
    "Amsterdam": ("NL", 52.37, 4.89, "1.4"),
    "Aspen": ("US", 39.19, -106.82, "2.2"),
    "Banff": ("CA", 51.18, -115.57, "1.5"),
    "Barcelona": ("ES", 41.39, 2.16, "1"),
    "Beijing": ("CN", 39.91, 116.40, "0.7"),
    "Boston": ("US", 42.36, -71.06, "1.65"),
    "Cancún": ("MX", 21.16, -86.83, "0.85"),
    "Cannes": ("FR", 43.55, 7.01, "1.3"),
    "Cape Town": ("ZA", -33.93, 18.42, "0.65"),
    "Capri": ("IT", 40.55, 14.24, "1.8"),
    "Chicago": ("US", 41.88, -87.63, "1.35"),
    "Dubai": ("AE", 25.15, 55.25, "1.2"),
    "Dubrovnik": ("HR", 42.64, 18.11, "1.1"),
    "Edinburgh": ("GB", 55.95, -3.19, "1.25"),
    "Florence": ("IT", 43.77, 11.25, "1.15"),
    "Geneva": ("CH", 46.20, 6.15, "1.7"),
    "Honolulu": ("US", 21.31, -157.86, "1.6"),
    "Ibiza": ("ES", 38.95, 1.42, "1.3"),
    "Istanbul": ("TR", 41.01, 28.96, "0.65"),
    "Key West": ("US", 24.56, -81.78, "1.7"),
    "Lisbon": ("PT", 38.72, -9.14, "0.9"),
    "London": ("GB", 51.51, -0.13, "1.5"),
    "Los Angeles": ("US", 34.05, -118.30, "1.45"),
    "Los Cabos": ("MX", 22.89, -109.91, "1.15"),
    "Madrid": ("ES", 40.42, -3.70, "0.95"),
    "Maui": ("US", 20.83, -156.40, "2"),
    "Miami": ("US", 25.77, -80.19, "1.4"),
    "Milan": ("IT", 45.46, 9.19, "1.2"),
    "Mumbai": ("IN", 19.07, 72.88, "0.5"),
    "Munich": ("DE", 48.14, 11.58, "1.15"),
    "Mykonos": ("GR", 37.45, 25.35, "1.5"),
    "New York": ("US", 40.73, -73.99, "1.9"),
    "Nice": ("FR", 43.70, 7.27, "1.15"),
    "Paris": ("FR", 48.86, 2.35, "1.35"),
    "Positano": ("IT", 40.63, 14.52, "1.6"),
    "Rio de Janeiro": ("BR", -22.93, -43.19, "0.6"),
    "Rome": ("IT", 41.89, 12.49, "1.1"),
    "San Diego": ("US", 32.72, -117.16, "1.4"),
    "San Francisco": ("US", 37.77, -122.42, "1.6"),
    "Santorini": ("GR", 36.41, 25.43, "1.3"),
    "Seattle": ("US", 47.61, -122.33, "1.4"),
    "Shanghai": ("CN", 31.22, 121.46, "0.75"),
    "Sydney": ("AU", -33.87, 151.21, "1.25"),
    "Tokyo": ("JP", 35.69, 139.72, "1"),
    "Toronto": ("CA", 43.68, -79.39, "1.3"),
    "Tulum": ("MX", 20.21, -87.46, "0.9"),
    "Vancouver": ("CA", 49.26, -123.12, "1.35"),
    "Venice": ("IT", 45.44, 12.33, "1.35"),
    "Washington": ("US", 38.90, -77.04, "1.5"),
    "Zurich": ("CH", 47.37, 8.54, "1.75"),
}


def price_level(place: Place) -> Decimal:
    """Beds, meals and local transport here, where 1 is a typical Western European city such as Barcelona."""
    if place.is_base:
        for country, lat, lon, level in _DEAR_PLACES.values():
            if country == place.country and place.position.km_to(Position(lat, lon)) <= CITY_RADIUS_KM:
                return Decimal(level)
    return _COUNTRIES.get(place.country, DEFAULT_LEVEL)
