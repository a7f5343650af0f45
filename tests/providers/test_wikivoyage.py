from datetime import date

import pytest

from providers import atlas
from providers.money import Money
from providers.offers import Diet
from providers.queries import ExperienceQuery, Party, StayQuery
from providers.sources.base import SourceError
from providers.sources.open_places import MAX_RESTAURANTS, MAX_SIGHTS
from providers.sources.wikivoyage import WikivoyageSights, WikivoyageStays
from tests.standins.base import FAULTS
from tests.standins.wikivoyage import WikivoyageStandIn, article, listing

pytestmark = pytest.mark.django_db(transaction=True)


def town(name):
    return atlas.find(name).place


def sights(name, text=""):
    found = WikivoyageSights().search(ExperienceQuery(place=town(name), text=text))
    return {each.name: each for each in found}


def stays(place, name=""):
    dates = {"check_in": date(2027, 5, 10), "check_out": date(2027, 5, 13)}
    query = StayQuery(place=town(place), party=Party(2), name=name, unquoted=True, currency="USD", **dates)
    return WikivoyageStays().search(query)


def seeing(place, *names, more=""):
    return article(town(place), f"{more}\n==See==\n" + "".join(listing("see", name) for name in names))


@pytest.fixture
def wiki(settings):
    with WikivoyageStandIn() as standin:
        standin.configure(settings)
        yield standin


@pytest.fixture
def ghent(wiki):
    def read(body, text=""):
        wiki.pages = {"Ghent": article(town("Ghent"), body)}
        return sights("Ghent", text)

    return read


@pytest.fixture
def roppongi(wiki, shared_data):
    wiki.pages = {
        "Tokyo": article(town("Tokyo"), "[[Tokyo/Roppongi#See|Roppongi]]"),
        "Tokyo/Roppongi": (shared_data / "replies/wikivoyage/tokyo_roppongi.wikitext").read_text(),
    }


def test_a_namesake_elsewhere_is_not_the_town(wiki):
    wiki.pages = {
        "Portland": "{{disamb}}\n* [[Portland (Maine)]]\n* [[Portland (Oregon)]]",
        "Portland (Maine)": seeing("Portland, Maine", "Head Light"),
        "Portland (Oregon)": seeing("Portland, Oregon", "Rose Garden"),
        "Paris": seeing("Paris", "Louvre"),
    }
    assert list(sights("Portland, Oregon")) == ["Rose Garden"]
    assert list(sights("Portland, Maine")) == ["Head Light"]
    assert not sights("Paris, Texas")


def test_disambiguation_pages_and_redirects_are_followed(wiki):
    wiki.redirects = {"Ghent": "Gent"}
    wiki.pages = {
        "Washington": "* [[Washington (state)]]\n* [[Washington, D.C.]]\n{{disamb}}",
        "Washington, D.C.": seeing("Washington DC", "Capitol"),
        "Gent": seeing("Ghent", "Belfry"),
    }
    assert list(sights("Washington DC")) == ["Capitol"]
    assert sights("Ghent")["Belfry"].link == "https://en.wikivoyage.org/wiki/Gent#See"


def test_a_page_with_no_geo_is_known_by_its_listings_or_not_at_all(wiki):
    wiki.pages = {
        "Ghent": "==See==\n" + listing("see", "Belfry", lat=51.0537, long=3.7248),
        "Bruges": "==See==\n" + listing("see", "Belfry"),
    }
    assert sights("Ghent")
    assert not sights("Bruges")


def test_districts_of_districts_are_read(wiki):
    boroughs = "{{Regionlist\n| region1name=[[Manhattan]]\n| region2name=[[Chicago]]\n}}"
    wiki.pages = {
        "New York City": seeing("New York", more=boroughs),
        "Manhattan": seeing("New York", more="[[Manhattan/Upper_East_Side|uptown]]"),
        "Manhattan/Upper East Side": seeing("New York", "Frick Collection"),
        "Chicago": seeing("Chicago", "Navy Pier"),
    }
    assert list(sights("New York")) == ["Frick Collection"]


def test_an_island_takes_in_its_towns(wiki):
    wiki.pages = {
        "Bali": "==Cities==\n* [[Ubud]], inland\n{{geo|-8.4|115.2}}{{guideregion}}",
        "Ubud": seeing("Ubud", "Monkey Forest"),
    }
    assert list(sights("Bali")) == ["Monkey Forest"]


def test_a_huge_city_is_bounded_in_requests_and_results(wiki):
    wiki.delay = 0.03
    wiki.pages = {"Tokyo": seeing("Tokyo", more=" ".join(f"[[Tokyo/Ward {n}]]" for n in range(200)))}
    for n in range(200):
        eat = "==Eat==\n" + listing("eat", f"Diner {n}")
        wiki.pages[f"Tokyo/Ward {n}"] = seeing("Tokyo", f"Tower {n}", f"Shrine {n}", more=eat)
    found = sights("Tokyo").values()
    assert len(found) == MAX_SIGHTS + MAX_RESTAURANTS
    assert len(wiki.requests) <= 6
    assert wiki.most_at_once == 3
    assert sum(each.prominence == 5 for each in found) <= 4


def test_later_searches_fetch_nothing_again(wiki):
    everything = sights("Ghent")
    asked = len(wiki.requests)
    assert list(sights("Ghent", "the maritme museum")) == ["Maritime Museum"]
    assert set(sights("Ghent", "museums")) == {"Maritime Museum", "Museum of Fine Art"}
    assert list(sights("Ghent", "a vegan restaurant")) == ["Green Table"]
    assert not sights("Ghent", "Eiffel Tower")
    assert stays("Ghent")
    assert sights("Ghent") == everything
    assert len(wiki.requests) == asked


def test_a_failure_is_not_kept(wiki):
    wiki.fault = "misshapen"
    with pytest.raises(SourceError):
        sights("Ghent")
    wiki.fault = None
    assert sights("Ghent")


def test_markup_becomes_plain_text(ghent):
    content = "A '''tall''' [[Belfries|tower]] of {{m|91}}&nbsp;[http://example.org high].<ref>x</ref>\x07"
    found = ghent(
        "==See==\n"
        + listing("listing", "[[Belfry]]", price="{{EUR|10}}", content=content)
        + "<!-- {{see|name=Hidden}} -->\n* {{marker|type=see|name=Graslei}} is a quay.\n"
        + "==Get in==\n{{listing|name=Bus station}}\n"
    )
    assert {name: each.description for name, each in found.items()} == {
        "Belfry": "A tall tower of 91 m high.",
        "Graslei": "Graslei is a quay.",
    }
    assert found["Belfry"].price == Money.of(10, "EUR")
    assert found["Belfry"].receipt.estimated


@pytest.mark.parametrize(
    ("lat", "lon"), [("", ""), ("0", "0"), ("3.72", "51.05"), ("nan", "3.7"), ("NA", "NA")]
)
def test_a_missing_or_implausible_position_is_unknown(ghent, lat, lon):
    assert ghent("==See==\n" + listing("see", "Belfry", lat=lat, long=lon))["Belfry"].position is None


def test_closed_places_events_and_agencies_are_left_out(ghent):
    found = ghent(
        "==See==\n"
        + listing("see", "Design Museum", content="Closed for renovation until 2028.")
        + listing("see", "Toy Museum (closed)")
        + listing("see", "City Museum", hours="10:00-17:00, closed M")
        + listing("see", "Tour Saint-Jacques")
        + listing("see", "Light Festival")
        + "==Do==\n"
        + "".join(listing("do", name) for name in ("Park Cinema", "Castle Tours", "Opera", "Citadel Park"))
    )
    assert set(found) == {"City Museum", "Tour Saint-Jacques", "Citadel Park"}


def test_a_diet_must_be_affirmed(ghent):
    found = ghent(
        "==Eat==\n"
        + listing("eat", "Leaf", content="Vegan and gluten-free Thai food.")
        + listing("eat", "Grill", content="Not for vegetarians. Vegans should go elsewhere.")
    )
    assert found["Leaf"].diets == (Diet.VEGETARIAN, Diet.VEGAN, Diet.GLUTEN_FREE)
    assert found["Leaf"].cuisines == ("thai",)
    assert found["Grill"].diets == ()


def test_a_photo_needs_its_credit(wiki):
    wiki.metadata["File:Old Citadel.jpg"] = {"LicenseShortName": {"value": "CC BY 4.0"}}
    found = sights("Ghent")
    assert found["Ghent Cathedral"].photo.credit == "Example, CC BY-SA 4.0"
    assert found["Old Citadel"].photo is None


@pytest.mark.parametrize("fault", ["down", "malformed"])
def test_places_are_found_when_photos_are_not(wiki, fault):
    wiki.photo_fault = FAULTS[fault]
    assert sights("Ghent")["Ghent Cathedral"].photo is None


def test_the_recorded_district(roppongi):
    found = sights("Tokyo")
    mori = found["Mori Art Museum"]
    assert (mori.category, mori.price, mori.indoor) == ("museum", Money.of(1500, "JPY"), True)
    assert mori.opening_hours == "Mo,We-Su 10:00-22:00; Tu 10:00-17:00"
    assert found["Ippudo"].category == "restaurant"
    assert not {"Virgin Toho Cinemas", "Roppongi Art Night", "Roppongi Marche", "Lincos"} & set(found)
    assert not any(mark in each.name + each.description for each in found.values() for mark in ("{{", "[["))


def test_a_splurge_of_unknown_price_is_found_only_on_request(roppongi):
    assert "Nihonryori RyuGin" not in sights("Tokyo")
    assert list(sights("Tokyo", "Nihonryori Ryugin")) == ["Nihonryori RyuGin"]


def test_the_recorded_main_page_ranks_its_districts_sights(wiki, shared_data):
    wiki.pages = {
        "Boston": (shared_data / "replies/wikivoyage/boston.wikitext").read_text(),
        "Boston/Downtown": seeing("Boston", "Pen Museum", "Custom Hall", "Faneuil Hall"),
    }
    assert list(sights("Boston")) == ["Faneuil Hall", "Pen Museum", "Custom Hall"]
    assert len(wiki.requests) == 3


def test_stays_have_the_guides_words_and_no_price(roppongi):
    found = stays("Tokyo")
    assert len(found) == 8
    assert all(stay.price is None and stay.link and stay.area == "Roppongi" for stay in found)
    (prince,) = stays("Tokyo", "the Prince hotel")
    assert "From ¥13,500" in prince.description
    assert not stays("Tokyo", "Park Hyatt")
    assert not stays("Tokyo", "hotel")
