import io
import os
import shutil
import unicodedata
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from pypdf import PdfReader

from tests.servers import run_voyager
from tests.trips.exports.files import bare, encoded, with_item
from tests.trips.exports.test_formats import document
from tests.trips.planning.builders import BARCELONA, barcelona_week, visit
from trips.exports import fonts
from trips.exports.formats import FORMATS
from trips.exports.pdf import pdf_of
from voyager import doctor


@pytest.fixture
def noto():
    if not {"Noto Sans CJK JP", "Noto Sans Thai"} <= set(fonts.installed().families()):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("This needs fonts-noto-core and fonts-noto-cjk.")


@pytest.fixture
def no_system_fonts(settings):
    settings.VOYAGER_IGNORE_SYSTEM_FONTS = True


def pages(source, **options):
    return PdfReader(io.BytesIO(pdf_of(document(source, **options)))).pages


def text(source):
    """With no spaces, which a PDF only implies."""
    found = "".join(page.extract_text() for page in pages(source))
    return "".join(unicodedata.normalize("NFKC", found).split())


def in_order(parts, printed):
    position = 0
    for part in parts:
        position = printed.index(part.replace(" ", ""), position)
    return True


def test_it_has_every_part_in_order():
    source = bare(notes="Passports\nAdapters")
    source["items"][1] |= {"note": "Bring a hat", "reference": "XK42"}
    parts = [
        "Barcelona",
        "on sample prices",
        "is made up",
        "Sample data",
        "Flights and travel",
        "$2,140, sample",
    ]
    parts += ["Passports", "Adapters"]
    parts += ["Tuesday 11 May", "Museu Picasso", "XK42", "Bring a hat", "Budget", "No stay for 10 to 17 May"]
    printed = text(source)
    assert in_order([*parts, "Confirm before you go"], printed)
    assert f"Page1of{len(pages(source))}" in printed


@pytest.mark.parametrize(("locale", "width"), [("en_US", 612), ("fr_CA", 612), ("en_GB", 595)])
def test_the_paper_follows_the_locale(locale, width):
    assert round(pages(bare(), locale=locale)[0].mediabox.width) == width


def test_text_stays_text():
    words = '#panic("x") *a* $b$ <c> @d // e'
    assert text(with_item(title=words, note=words, start="2027-05-11")).count(words.replace(" ", "")) >= 2


def test_a_full_day_and_a_long_note_run_over_pages():
    visits = [visit(f"Sight{n}.", BARCELONA, "05-11 10:00") for n in range(50)]
    visits[0] = replace(visits[0], note="line\n" * 90 + "The end")
    listed = pages(barcelona_week(*visits))
    lowest = []
    for page in listed:
        page.extract_text(visitor_text=lambda said, cm, tm, *_: said.strip() and lowest.append(cm[5]))
    assert min(lowest) >= 0
    assert in_order(["The end", "Sight49."], text(barcelona_week(*visits)))


@pytest.mark.usefixtures("noto")
@pytest.mark.parametrize(
    "name", ["Świnoujście", "Ακρόπολη", "Эрмитаж", "東京の旅", "광장시장", "مراكش", "กระบ"]
)
def test_names_in_every_script(name):
    printed = text(with_item(title=name, start="2027-05-11") | {"title": name})
    assert name in printed or name[::-1] in printed  # right-to-left text may be read back in drawing order


@pytest.mark.usefixtures("no_system_fonts")
def test_a_missing_font_is_named_with_its_remedy():
    assert "Ακρόπολη" in text(bare(title="Ακρόπολη Эрмитаж مراكش"))
    with pytest.raises(fonts.MissingFont, match=r"Thai letters.*Japanese.*fonts-noto-cjk.*VOYAGER_FONT_DIR"):
        pdf_of(document(with_item(note="東京 กระบี่")))
    assert "fonts-noto-cjk" in doctor._fonts().detail


@pytest.mark.usefixtures("noto")
def test_a_font_put_in_the_folder_is_found_with_no_restart(settings, tmp_path):
    thai = next(font.path for font in fonts.installed().fonts() if font.family == "Noto Sans Thai")
    settings.VOYAGER_IGNORE_SYSTEM_FONTS, settings.VOYAGER_FONT_DIR = True, str(tmp_path)
    with pytest.raises(fonts.MissingFont):
        text(bare(title="กระบ"))
    shutil.copy(thai, tmp_path)
    assert "กระบ" in text(bare(title="กระบ"))


@pytest.mark.usefixtures("no_system_fonts")
def test_an_emoji_with_no_font_is_left_out():
    assert "Partytime" in text(bare(title="Party 🎉👨‍👩‍👧🇪🇸🏖️ time"))


@pytest.fixture
def export(tmp_path):
    def export(source, extension, output="out"):
        (tmp_path / "trip.json").write_bytes(encoded(source))
        arguments = (tmp_path / "trip.json", "--format", extension, "--output", tmp_path / output)
        call_command("export", *arguments, stderr=io.StringIO())
        return (tmp_path / output).read_bytes()

    return export


NOWHERE = [{"name": "Nowhereville", "arrive": "2027-05-10", "depart": "2027-05-12"}]
LOOSE = [
    {"kind": kind, "title": "Thing"} | when
    for kind in ("flight", "ground", "stay", "visit", "meal", "other")
    for when in ({}, {"start": "2027-05-10"}, {"start": "2027-05-10T10:00:00+05:45", "end": "2027-05-11"})
]


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize(("stops", "items"), [([], []), (NOWHERE, []), ([], LOOSE), (NOWHERE, LOOSE)])
def test_the_barest_files_export(export, extension, stops, items):
    content = export({"format": 1, "stops": stops, "items": items}, extension)
    if extension == "pdf":
        content = "".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).encode()
    assert (b"Thing" if items else b"unknown") in content


@pytest.mark.usefixtures("no_system_fonts")
@pytest.mark.parametrize(
    ("source", "output", "status", "message"),
    [
        ({"format": 1}, "out", 2, "Can't read.*stops"),
        (bare(), "no/folder", 1, "Can't write"),
        (bare(), "trip.json", 1, "overwrite the trip file"),
        (bare(title="東京"), "out", 1, "fonts-noto-cjk"),
    ],
)
def test_the_command_says_why_it_cannot(export, tmp_path, source, output, status, message):
    with pytest.raises(CommandError, match=message) as raised:
        export(source, "pdf", output)
    assert raised.value.returncode == status
    assert [path.name for path in tmp_path.iterdir()] == ["trip.json"]


def test_the_command_needs_no_database(tmp_path):
    (tmp_path / "trip.json").write_bytes(encoded(bare()))
    result = run_voyager(
        "export", tmp_path / "trip.json", "--format=md", "--output=-", VOYAGER_DATA_DIR=tmp_path
    )
    assert result.stdout.startswith("# Barcelona")
    assert not list(tmp_path.glob("*.sqlite3"))
