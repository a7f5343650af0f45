import json
from dataclasses import replace
from datetime import time, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers import atlas
from providers.money import Money
from providers.offers import Diet, Receipt
from providers.queries import Amenity, Mode, Party
from providers.rates import Rates
from tests.trips.exports.files import bare, encoded, with_item
from tests.trips.planning.builders import (
    BARCELONA,
    COUPLE,
    MADRID,
    NOW,
    PARIS,
    day,
    meal,
    segment,
    sight,
    stay,
    stop,
    ticket,
    train,
    trip,
    usd,
    visit,
)
from trips.exports.tripfile import MAX_BYTES, TripFileError, dump, read
from trips.planning.brief import Destination, Pace, Requirements, UnlistedPlace
from trips.planning.items import activity, endpoint
from trips.planning.plan import Allowance, Item, Kind, Plan


def full_plan():
    flights = ticket(
        [segment("SFO", "BCN", "05-09 23:30", "05-10 19:30")],
        [segment("BCN", "SFO", "05-17 17:00", "05-17 20:30")],
        receipt=Receipt(source="sample", fetched_at=NOW, expires_at=NOW + timedelta(hours=1), synthetic=True),
    )
    museum = sight("Museu Picasso", aliases=("Picasso Museum",), price=Money.of(15, "EUR"), rating=4.5)
    plan = trip(
        [stop(atlas.find("Barcelona").place, "05-10", "05-17")],
        *flights,
        replace(stay(BARCELONA, "05-10", "05-17", stars=4, amenities=(Amenity.POOL,)), booked=True),
        visit(museum.name, BARCELONA, "05-11 10:00", offer=museum, pinned=True, note="東京の旅\nŚwinoujście"),
        meal("Lunch", BARCELONA, "05-11 13:00"),
        train(BARCELONA, MADRID, "05-12", minutes=160),
        Item(
            id="food", kind=Kind.OTHER, title="Food", price=Money.of("1.234", "JOD"), allowance=Allowance.FOOD
        ),
        party=Party(2, (7, None)),
        budget=Money.of(300_000, "JPY"),
        destinations=(Destination(place=BARCELONA, present_on=(day("05-14"),), arrive_by=Mode.FLIGHT),),
        requirements=Requirements(nightly_ceiling=usd(200), day_end=time(0), diets=(Diet.VEGAN,)),
        assumptions={"dates": "I picked the days."},
        pace=Pace.PACKED,
    )
    ideas = (activity(sight("Park Güell"), COUPLE),)
    return replace(
        plan, ideas=ideas, declined=("x",), home_currency="GBP", rates=Rates().keeping(["EUR", "JPY"])
    )


def test_the_example_in_the_manual_gives_its_findings():
    document = dump(read(encoded(bare(total="ignored", findings=3))), now=NOW)
    assert document["total"] == {"amount": "2140.00", "currency": "USD"}
    assert [(f["rule"], f["level"], f["message"]) for f in document["findings"]] == [
        ("no_bed", "error", "No stay for 10 to 17 May."),
        ("no_transport", "warning", "No way home on 17 May."),
        ("over_budget", "unchecked", "Museu Picasso has no price."),
    ]


@pytest.mark.parametrize(
    "plan",
    [
        full_plan(),
        Plan(),
        trip(
            [],
            destinations=(Destination(place=PARIS, nights=3), Destination(place=atlas.find("Japan").place)),
        ),
        trip(
            [stop(UnlistedPlace(name="Xqzzyville", country="ES"), "05-10", "05-12")],
            origin=UnlistedPlace(name="Qqx"),
        ),
    ],
)
def test_a_plan_comes_back_whole(plan):
    document = dump(plan, now=NOW)
    assert read(encoded(document)) == plan
    assert dump(read(encoded(document)), now=NOW) == document


def test_a_file_saved_in_format_1_still_opens_whole():
    """The fixture is never regenerated: it stands for the files that people have kept."""
    data = (Path(__file__).parent / "format-1.json").read_bytes()

    def kept(old, new):
        if isinstance(old, dict):
            return all(key in new and kept(old[key], new[key]) for key in old)
        return len(old) == len(new) and all(map(kept, old, new)) if isinstance(old, list) else old == new

    assert kept(json.loads(data), dump(read(data), now=NOW))


def test_an_edited_flat_field_wins():
    document = dump(full_plan(), now=NOW)
    document["items"][0] |= {
        "to": "MAD",
        "end": "2027-05-10T20:00",
        "price": {"amount": 5, "currency": "eur"},
    }
    document["stops"][0] |= {"name": "Madrid", "depart": "2027-05-15"}
    document |= {"travellers": {"adults": 3}, "budget": None}
    plan = read(encoded(document))
    leg = plan.items[0]
    assert (leg.destination, leg.price) == (endpoint(atlas.airport("MAD")), Money.of(5, "EUR"))
    assert leg.end.isoformat() == "2027-05-10T20:00:00+02:00"
    assert plan.stops[0].place.position.km_to(MADRID.position) < 5
    assert (plan.brief.party, plan.brief.budget, plan.brief.end) == (Party(3), None, day("05-15"))
    assert [destination.place.name for destination in plan.brief.destinations] == ["Madrid"]


def test_a_minimal_file():
    plan = read(b'{"format": 1, "stops": [], "items": [{"kind": "other", "title": "Tips"}]}')
    assert plan.brief.party == Party(1)
    assert "unknown" in dump(plan, now=NOW)["verdict"]


@pytest.mark.parametrize(
    ("fields", "start", "end"),
    [
        ({"start": "2027-05-11 10:00"}, "2027-05-11T10:00:00+02:00", None),
        ({"start": "2027-05-11T08:00:00.000Z"}, "2027-05-11T10:00:00+02:00", None),
        ({"start": "2027-05-11", "end": "2027-05-11"}, "2027-05-11", "2027-05-11"),
        (
            {"kind": "Stay", "start": "2027-05-10T15:00", "end": "2027-05-17T11:00"},
            "2027-05-10",
            "2027-05-17",
        ),
        (
            {"kind": "stay", "start": "2027-05-11T01:00", "end": "2027-05-17T00:00Z"},
            "2027-05-10",
            "2027-05-17",
        ),
        (
            {"kind": "flight", "title": "HND to LAX", "start": "2027-04-12T00:05", "end": "2027-04-11T18:10"},
            "2027-04-12T00:05:00+09:00",
            "2027-04-11T18:10:00-07:00",
        ),
        (
            {"kind": "flight", "start": "2027-05-17T17:00", "end": "2027-05-17T20:30"},
            "2027-05-17T17:00:00+02:00",
            "2027-05-17T20:30:00-07:00",
        ),
    ],
)
def test_times_are_local_to_their_place(fields, start, end):
    (item,) = dump(read(encoded(with_item(**fields))), now=NOW)["items"]
    assert (item["start"], item["end"]) == (start, end)


@pytest.mark.parametrize(
    ("name", "country", "zone"),
    [
        ("München", "DE", "Europe/Berlin"),
        ("London", "CA", "America/Toronto"),
        ("London", "UK", "Europe/London"),
        ("Lisbon", "Portugal", "Europe/Lisbon"),
        ("Barcelna", "ES", None),
        ("Kyoto", "ES", None),
    ],
)
def test_stops_are_found_by_name_and_never_guessed(name, country, zone):
    stops = [{"name": name, "country": country, "arrive": "2027-05-10", "nights": 2}]
    assert read(encoded(bare(stops=stops))).stops[0].place.zone == zone


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_files_as_editors_save_them(encoding):
    document = bare(title="東京の旅")
    text = json.dumps(document, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    assert read(text.encode(encoding)) == read(encoded(document))
    assert read(f"```json\n{text}\n```\n".encode(encoding)) == read(encoded(document))


@pytest.mark.parametrize("amount", [1150.32, "1150.32", "1,150.32", "1.150,32"])
def test_amounts(amount):
    assert read(encoded(bare(budget={"amount": amount, "currency": "USD"}))).brief.budget == usd("1150.32")


def a_stop(arrive="2027-05-10", depart="2027-05-17", **fields):
    return {"name": "Rome", "arrive": arrive, "depart": depart} | fields


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b'{"format": 1,', "line 1"),
        (b'{"format": 1,}', "remove the comma"),
        (b"// mine\n{}", "no comments"),
        (b"[]", "one JSON object"),
        (b"[" * 100_000, "too deep"),
        (b" " * (MAX_BYTES + 1), "5 MB"),
        (b'{"format": 1, "format": 2}', "format: given twice"),
        ({"stops": []}, "format: is missing"),
        ({"format": 1}, "stops: is missing"),
        (bare(format=2), "format: 2 is newer"),
        (bare(title="a\0b"), "title: has a character"),
        (bare(stops=[a_stop()] * 21), "stops: has 21 entries, and the limit is 20"),
        (bare(stops=[a_stop(depart="2027-09-01")]), "the limit is 90"),
        (bare(stops=[a_stop(depart="2027-05-01")]), "stops[0].depart: is before"),
        (bare(stops=[a_stop(arrive="2027-02-30")]), "stops[0].arrive: “2027-02-30” is not a real date"),
        (bare(stops=[a_stop(arrive="04/05/2027")]), "stops[0].arrive"),
        (bare(stops=[a_stop(zone="Mars/Olympus")]), "stops[0].zone"),
        (bare(items=[{"kind": "other", "title": "x"}] * 2001), "the limit is 2000"),
        (bare(travellers={"adults": 0}), "travellers.adults"),
        (bare(requirements={"non_stop": True}), "requirements.non_stop"),
        (bare(rates=[{"currency": "USD", "per_euro": 0, "as_of": "2026-01-01", "source": ""}]), "rates[0]"),
        (with_item(kind="party"), "items[0].kind"),
        (with_item(lat=95, lon=0), "items[0].lat"),
        (with_item(lat=41), "items[0]: needs both"),
        (with_item(price=12), "items[0].price"),
        (with_item(price={"amount": "1.150", "currency": "EUR"}), "ambiguous"),
        (with_item(price={"amount": -1, "currency": "EUR"}), "items[0].price"),
        (with_item(price={"amount": 1, "currency": "Euros"}), "items[0].price"),
        (with_item(start="2027-05-11T10:00", end="2027-05-11T09:00"), "items[0].end"),
        (with_item(kind="stay", start="2027-05-11", end="2127-05-11"), "items[0].end"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_field_named(content, message):
    with pytest.raises(TripFileError) as refusal:
        read(content if isinstance(content, bytes) else encoded(content))
    assert message in str(refusal.value)


def slots(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from slots(value)


ODD_VALUES = [
    None,
    "",
    "x",
    "NaN",
    -1,
    0,
    10**30,
    1e300,
    True,
    [],
    {},
    [[]],
    "0001-01-01",
    "2027-05-12T10:00",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.data())
def test_a_damaged_file_is_either_checked_or_refused(data):
    document = dump(full_plan(), now=NOW)
    places = list(slots(document))
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = data.draw(st.sampled_from(ODD_VALUES))
    try:
        plan = read(encoded(document))
    except TripFileError:
        return
    assert dump(plan, now=NOW)["format"] == 1


def test_a_leg_with_no_ends_takes_its_zone_from_that_days_flight():
    document = bare()
    document["items"] += [
        {"kind": "ground", "title": "Taxi", "start": "2027-05-09T11:00", "end": "2027-05-09T11:40"},
        {"kind": "ground", "title": "Aerobús", "start": "2027-05-10T12:00", "end": "2027-05-10T12:40"},
    ]
    offsets = [f"{item.start:%z}{item.end:%z}" for item in read(encoded(document)).items[2:]]
    assert offsets == ["-0700-0700", "+0200+0200"]
