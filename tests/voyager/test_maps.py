import pytest
from django.core.exceptions import ImproperlyConfigured

from voyager.pages.maps import tiles


def test_tiles_are_openstreetmaps_unless_offline_or_turned_off():
    default = tiles("", "", "", offline=False)
    assert (default.origin, default.credit) == (
        "https://tile.openstreetmap.org",
        "© OpenStreetMap contributors",
    )
    assert tiles("", "", "", offline=True) is None
    assert tiles("None", "", "", offline=False) is None


def test_an_operators_own_tiles_are_used_even_offline():
    own = tiles("https://{s}.example.com:8443/{z}/{x}/{y}{r}.png?key=1", "© Us", "", offline=True)
    assert (own.origin, own.credit, own.credit_url) == ("https://*.example.com:8443", "© Us", "")


@pytest.mark.parametrize(
    "url", ["example.com/{z}/{x}/{y}", "https://example.com/", "https://a.b/{z}/{x}/{y}/{key}"]
)
def test_an_address_that_cannot_work_is_named(url):
    with pytest.raises(ImproperlyConfigured, match="VOYAGER_MAP_TILES"):
        tiles(url, "", "", offline=False)
