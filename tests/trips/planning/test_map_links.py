import pytest

from trips.planning.map_links import is_link, read_link
from trips.planning.plan import PlanError

GOOGLE = "https://www.google.com/maps"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"{GOOGLE}/place/Caf%C3%A9+Sol/@41.3,2.1,15z/data=!4m6!3m5!8m2!3d41.4!4d-2.25!16s", "Café Sol"),
        ("Look: google.co.uk/maps/@41.4,-2.25,17z", ""),
        (f"{GOOGLE}/search/?api=1&query=41.4%2C-2.25", ""),
        (f"{GOOGLE}/search/41.4,+-2.25?entry=tts", ""),
        (f"{GOOGLE}/place/41%C2%B024'00.0%22N+2%C2%B015'00.0%22W/@41.3,2.1,17z", ""),
        ("https://maps.google.com/?q=loc:41.4,-2.25", ""),
        ("https://maps.apple.com/?ll=41.4,-2.25&q=Bar%20Sol", "Bar Sol"),
        ("https://maps.apple.com/place?address=Carrer%201&coordinate=41.4%2C-2.25&name=東京", "東京"),
        ("https://www.openstreetmap.org/?mlat=41.4&mlon=-2.25#map=12/41.0/2.0", ""),
        ("https://www.openstreetmap.org/way/9194723#map=19/41.40000/-2.25000&layers=N", ""),
        ("geo:41.4,-2.25,12;u=35", ""),
        ("geo:0,0?q=41.4,-2.25(Bar+Sol)", "Bar Sol"),
        (" (41.4, −2.25) ", ""),
        ("41,4; -2,25", ""),
        ("41.4° N, 2.25° W", ""),
        ("41°24'00.0\"N 2°15'00.0\"W", ""),
    ],
)
def test_a_link_gives_the_places_own_position(text, name):
    marked = read_link(text)
    assert (marked.name, marked.position.lat, marked.position.lon) == (name, 41.4, -2.25)
    assert is_link(text.strip())


def test_a_link_with_only_a_name_gives_that():
    marked = read_link(f"{GOOGLE}/search/?api=1&query=Park+G%C3%BCell")
    assert (marked.name, marked.position) == ("Park Güell", None)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("https://maps.app.goo.gl/AbC123", "short link"),
        ("https://maps.apple/p/AbC123", "short link"),
        ("https://osm.org/go/xUbTs8", "short link"),
        ("https://www.openstreetmap.org/node/1", "no place"),
        ("https://example.com/?q=41.4,2.2", "no place"),
        ("https://[broken", "no place"),
        ("139.7, 35.6", "Latitude comes first"),
    ],
)
def test_a_link_with_no_place_says_why(text, reason):
    with pytest.raises(PlanError, match=reason):
        read_link(text)


@pytest.mark.parametrize("name", ["St. Paul's", "7 Portes", "9 11", "Bar 41.4"])
def test_a_name_is_not_a_link(name):
    assert not is_link(name)
