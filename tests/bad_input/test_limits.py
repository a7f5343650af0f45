"""Past a limit, the refusal names it. What once took minutes is here at that size, with no clock on it."""

from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from rapidfuzz import process

from providers import atlas
from providers.knowledge import files, sections
from providers.money import Money
from tests.trips.exports.files import bare, encoded, with_item
from trips.exports import tripfile


def with_number(number):
    return encoded(with_item(minutes=1234)).replace(b"1234", number)


def nested(levels):
    return {"in": nested(levels - 1)} if levels else 0


@pytest.mark.parametrize(
    ("content", "refusal"),
    [
        (with_number(b"1e999999999"), "1e999999999 has more than the limit of 400 digits"),
        (with_number(b"1e-9999999"), "limit of 400 digits"),
        (with_number(b"1." + b"0" * 500), "limit of 400 digits"),
        (with_number(b"9" * 5000), "a number too long"),
        (encoded(bare(extra=nested(21))), "extra.in.in: nested too deeply. The limit is 20 levels"),
        (
            encoded(bare(brief={"interests": [0] * 10_001})),
            "brief.interests: holds more than the limit of 10,000",
        ),
        (encoded(with_item(offer={"journeys": [[0] * 100] * 100})), "journeys: holds more than the limit"),
        (encoded(bare(travellers={"adults": 20, "children": [7]})), "travellers: the limit is 20 people"),
        (encoded(with_item(note="x" * 5001)), "items[0].note: String should have at most 5000 characters"),
        (
            encoded(with_item(offer={"kind": "x" * 5000})),
            "items[0].offer: its 'kind' should be one of 'flight'",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_trip_file_past_a_limit_is_refused_in_a_line(content, refusal):
    with pytest.raises(tripfile.TripFileError) as raised:
        tripfile.read(content)
    assert refusal in str(raised.value)
    assert len(str(raised.value)) < 200


def test_a_long_list_of_faults_is_given_up_at_the_first():
    with pytest.raises(tripfile.TripFileError, match=r"items\[0\]") as raised:
        tripfile.read(encoded(bare(items=[{"kind": "visit"}] * 2000)))
    assert raised.value.__context__.error_count() == 1


def test_money_with_a_huge_exponent_is_a_value_error():
    with pytest.raises(ValueError, match="not a usable number"):
        Money.of("1e99999999", "USD")


@pytest.mark.parametrize(
    ("form", "limit"),
    [
        (lambda: {"login": "x" * 2_700_000}, "2.5 MiB of text"),
        (lambda: {"login": ["x"] * 1001}, "1,000 fields"),
        (lambda: {"login": [SimpleUploadedFile("x", b"x") for _ in range(101)]}, "100 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_form_past_a_limit_is_told_which(db, client, form, limit):
    response = client.post(reverse("account_login"), form())
    assert response.status_code == 400
    assert f"A form can hold up to {limit}." in response.text


def test_a_guides_title_is_found_among_any_amount_of_space(tmp_path):
    gap = " " * 140_000
    (path := tmp_path / "lisbon.md").write_text(f"{gap}# Our{gap}notes ##\nTram 28 is slow.")
    _, guide = files.read(path)
    assert (guide.title.split(), guide.body) == (["Our", "notes"], "Tram 28 is slow.")


def test_like_headings_get_anchors_of_their_own():
    anchors = [section.anchor for section in sections.split("# Eat 3\n" + "# Eat\n" * 3000)]
    assert anchors[:5] == ["eat-3", "eat", "eat-2", "eat-4", "eat-5"]
    assert len(set(anchors)) == 3001


def test_a_typo_is_compared_only_with_names_that_begin_alike():
    with patch.object(process, "extract", wraps=process.extract) as extract:
        assert atlas.find("Barcelonna").place.name == "Barcelona"
    assert {name[0] for name in extract.call_args.args[1]} == {"b"}
