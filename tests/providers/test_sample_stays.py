import csv
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from importlib.resources import files
from urllib.parse import parse_qs, urlsplit

import pytest

from providers import atlas
from providers.atlas.costs import DEFAULT_LEVEL, price_level
from providers.offers import RoomType
from providers.places import country_name
from providers.queries import Amenity, Party, StayQuery
from providers.sources.base import SourceError
from providers.sources.sample import SampleStays

MAY = date(2027, 5, 10)
COUPLE = Party(2)
AREAS = list(
    csv.DictReader(files("providers.sources.sample").joinpath("areas.csv").read_text("utf-8").splitlines())
)


def search(place="Barcelona", day=MAY, nights=7, party=COUPLE, currency="USD", **wishes):
    place = atlas.find(place).place if isinstance(place, str) else place
    dates = {"check_in": day, "check_out": day + timedelta(nights)}
    return SampleStays().search(StayQuery(place=place, party=party, currency=currency, **dates, **wishes))


def three_star(*args, **kwargs):
    return [float(offer.nightly.amount) for offer in search(*args, **kwargs) if offer.stars == 3]


def test_there_is_every_kind_of_stay():
    offers = search()
    assert len({offer.name for offer in offers}) == len({offer.id for offer in offers}) == 24
    assert {offer.stars for offer in offers} == {None, 1, 2, 3, 4, 5}
    assert {offer.room_type for offer in offers} == set(RoomType)
    assert {amenity for offer in offers for amenity in offer.amenities} == set(Amenity)
    assert (
        {offer.step_free for offer in offers}
        == {offer.allows_pets for offer in offers}
        == {True, False, None}
    )
    assert all(offer.receipt.synthetic and not offer.receipt.estimated for offer in offers)


def test_properties_are_the_same_on_any_dates():
    for spring, winter in zip(search(), search(day=date(2028, 1, 10), nights=2), strict=True):
        dated = ("id", "link", "check_in", "check_out", "price", "free_cancellation_until")
        varying = {field: getattr(spring, field) for field in dated}
        assert replace(winter, **varying) == spring
        assert winter.id != spring.id


def test_prices_are_plausible():
    assert 120 <= min(three_star()) < max(three_star()) <= 160
    assert all(
        offer.nightly.amount < 40 for offer in search(party=Party(1)) if offer.room_type == "shared_room"
    )


def test_prices_follow_place_season_and_weekday():
    assert max(three_star("Hanoi")) < min(three_star()) < max(three_star()) < min(three_star("New York"))
    assert sum(three_star(day=date(2028, 1, 10))) < sum(three_star()) < sum(three_star(day=date(2027, 7, 12)))
    assert sum(three_star("Sydney", day=date(2027, 7, 12))) < sum(three_star("Sydney", day=date(2028, 1, 10)))
    assert sum(three_star(nights=2)) < sum(three_star(day=date(2027, 5, 14), nights=2))


def test_the_price_is_for_all_rooms_and_beds():
    for couple, four in zip(search(), search(party=Party(4), rooms=2), strict=True):
        assert four.price == couple.price * 2


def test_a_family_is_not_offered_a_place_that_bars_children():
    assert {offer.allows_children for offer in search(party=Party(2, (7,)))} == {True, None}


def test_amenities_filter():
    wanted = {Amenity.POOL, Amenity.BREAKFAST}
    assert search(amenities=tuple(wanted)) == [one for one in search() if wanted <= set(one.amenities)] != []


def test_only_stays_by_a_real_beach_are_beachfront():
    assert {offer.area for offer in search(amenities=(Amenity.BEACHFRONT,))} == {"Barceloneta"}
    assert search("Madrid", amenities=(Amenity.BEACHFRONT,)) == []


def test_a_name_finds_that_property_alone():
    for offer in search():
        assert search(name=offer.name.upper()) == [offer]


@pytest.mark.parametrize("name", ["Hotel Arts", "Hotel", "Barcelona", "Specimen Hilton", "?"])
def test_another_name_finds_no_substitute(name):
    assert search(name=name) == []


@pytest.mark.parametrize("name", ["Ghent", "Barcelona, Venezuela"])
def test_elsewhere_stays_are_in_the_town_centre(name):
    place = atlas.find(name).place
    for offer in search(place):
        assert offer.area == "Town centre"
        assert offer.position.km_to(place.position) < 0.3
        assert Amenity.BEACHFRONT not in offer.amenities


@pytest.mark.parametrize(("names", "country"), sorted({(row["place"], row["country"]) for row in AREAS}))
def test_every_listed_place_is_one_that_the_atlas_gives(names, country):
    name = names.split("/")[0]
    found = (atlas.find(text).place for text in (name, f"{name}, {country_name(country)}"))
    place = next(place for place in found if place and place.country == country)
    for offer in search(place):
        assert offer.area != "Town centre"
        assert offer.position.km_to(place.position) < (100 if place.kind == "island" else 25)


def test_the_link_makes_the_same_search():
    offer = search(party=Party(2, (7, 12)), rooms=2, currency="EUR")[0]
    asked = parse_qs(urlsplit(offer.link).query)
    assert (asked["checkout"], asked["age"], asked["no_rooms"]) == (["2027-05-17"], ["7", "12"], ["2"])
    assert offer.price.currency == "EUR"


def test_a_stay_needs_a_night():
    with pytest.raises(SourceError, match="Check-out must be"):
        search(nights=0)


def test_price_levels_go_by_city_then_country_then_default():
    barcelona, paris, lille = (atlas.find(name).place for name in ("Barcelona", "Paris", "Lille"))
    assert price_level(barcelona) == Decimal(1)
    assert price_level(paris) > price_level(lille) > DEFAULT_LEVEL
    assert price_level(replace(lille, country="AQ")) == DEFAULT_LEVEL


def test_most_stays_cancel_for_free_until_a_local_evening_before():
    offers = search("Tokyo")
    deadlines = [offer.free_cancellation_until for offer in offers if offer.refundable]
    assert len(offers) / 2 < len(deadlines) < len(offers)
    assert {deadline.isoformat()[10:] for deadline in deadlines} == {"T18:00:00+09:00"}
    assert {(MAY - deadline.date()).days for deadline in deadlines} == {1, 2, 3, 7}
    assert {offer.free_cancellation_until for offer in offers if offer.refundable is False} == {None}
