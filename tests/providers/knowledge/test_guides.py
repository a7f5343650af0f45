"""Taking guides in: from files, from Wikivoyage by name, and unattended for a trip's stops."""

import os
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from providers import atlas
from providers.knowledge import embeddings, fetching, guides
from providers.knowledge.models import Guide, GuideFetch
from tests.standins.base import Response
from tests.standins.wikivoyage import WikivoyageStandIn, article, listing

pytestmark = pytest.mark.django_db(transaction=True)
MODELS = os.environ.get("VOYAGER_TEST_MODELS")  # a data folder's `models`, since tests download nothing
NOTES = "# Eating in Rome\n\n## Coffee\n\nA caffè at the bar costs €1.20.\n"


def town(name):
    return atlas.find(name).place


def ingest(*arguments):
    """The exit code, and all that was printed."""
    out = StringIO()
    try:
        call_command("ingest_guides", *map(str, arguments), stdout=out, stderr=out)
    except CommandError as error:
        return error.returncode, f"{out.getvalue()}{error}"
    return 0, out.getvalue()


@pytest.fixture
def wiki(settings):
    with WikivoyageStandIn() as standin:
        standin.configure(settings)
        standin.pages = {
            "Ghent": article(
                town("Ghent"),
                "'''Ghent''' has [[Canal|canals]].[[File:A.jpg|thumb|Caption]]\n==Districts==\n"
                "{{Regionlist|region1name=[[Ghent/Docks|Docks]]|region1description=Cranes and lofts.}}\n"
                "==Get around==\n===By tram===\nA ride is {{EUR|3}}.<ref>Old</ref>\n",
            ),
            "Ghent/Docks": "==Drink==\n"
            + listing("drink", "The Bollard", hours="Daily", content="Forty kinds of cider, by a stove."),
            "Belgium": "==Buy==\n===Tipping===\nService is included.\n{{usablecountry}}",
            "Portland": "{{disamb}}\n* [[Portland (Maine)]]\n* [[Portland (Oregon)]]",
            "Portland (Maine)": article(town("Portland, Maine"), "Lighthouses."),
        }
        yield standin


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_can_be_taken_in_again(tmp_path, encoding):
    path = tmp_path / "food.md"
    path.write_text(f"---\nLicense: 'CC0'\n---\n{NOTES}", encoding=encoding, newline="\r\n")
    assert "added, as “Eating in Rome” for Rome, Lazio, Italy" in ingest(path)[1]
    assert "unchanged" in ingest(tmp_path)[1]
    assert "updated" in ingest(path, "--source", "Travel desk")[1]
    (passage,) = guides.answers("how much is coffee in rome?", town("Rome"))
    assert passage.text == "A caffè at the bar costs €1.20."
    assert (passage.document.source, passage.document.licence) == ("Travel desk", "CC0")
    assert not guides.answers("how much is coffee?", town("Milan"))


def test_bad_files_are_named_and_cost_no_others(tmp_path):
    contents = {
        "lisbon-tips.txt": b"Wear flat shoes.",
        "more/lisbon-tips.md": b"A second file of that name.",
        "stated.md": b"---\nplace: Portland, Maine\n---\nLighthouses.",
        "typo.md": b"---\nplace: Barcelna\n---\nText.",
        "link.md": b"---\nplace: Rome\nurl: javascript:alert(1)\n---\nText.",
        "food.md": b"Somewhere.",
        "empty.md": b"# Rome\n",
        "windows.md": NOTES.encode("cp1252"),
    }
    for name, content in contents.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    code, said = ingest(tmp_path, "missing.md")
    assert code == 1
    for cause in (
        "would replace",
        "mean Barcelona",
        "valid URL",
        "Which place",
        "no text",
        "UTF-8",
        "no such",
    ):
        assert cause in said
    assert {guide.place_id for guide in Guide.objects.all()} == {
        town("Lisbon").id,
        town("Portland, Maine").id,
    }
    assert ingest(tmp_path / "windows.md", "--encoding", "cp1252")[0] == 0
    assert ingest(tmp_path / "food.md", "--place", "Xqzzy")[0] == 2


def test_a_page_comes_with_its_districts_prose_and_listings(wiki):
    assert "Ghent, Flanders, Belgium: 2 added" in ingest("ghent")[1]
    assert "2 unchanged" in ingest("Ghent")[1]
    expected = {
        "tell me about Ghent": "Ghent has canals.",
        "which neighbourhood is best?": "Docks: Cranes and lofts.",
        "where can I get cider?": "The Bollard. Forty kinds of cider, by a stove. Hours: Daily.",
        "what does the tram cost?": "A ride is EUR 3.",
    }
    found = {question: guides.answers(question, town("Ghent"))[0] for question in expected}
    assert {question: passage.text for question, passage in found.items()} == expected
    assert found["what does the tram cost?"].get_absolute_url().endswith(".org/wiki/Ghent#Get_around")
    code, said = ingest("Nowhere", "Portland", "Portland (Maine)", "Belgium")
    assert code == 1
    for line in (
        "no page with this name",
        "Choose one: Portland (Maine)",
        "Maine, United States: 1",
        "Belgium: 1",
    ):
        assert line in said


def test_a_place_is_fetched_once_until_it_is_old(wiki):
    fetching.fetch_due([town("Ghent")])
    assert guides.answers("do I tip in Ghent?", town("Ghent"))[0].text == "Service is included."
    wiki.pages["Belgium"] = wiki.pages["Belgium"].replace("included", "extra")
    asked = len(wiki.requests)
    fetching.fetch_due([town("Ghent")])
    assert len(wiki.requests) == asked
    GuideFetch.objects.update(due_at=timezone.now())
    fetching.fetch_due([town("Ghent")])
    assert guides.answers("do I tip in Ghent?", town("Ghent"))[0].text == "Service is extra."


def test_a_failure_keeps_the_guide_and_is_tried_ever_less_often(wiki):
    fetching.fetch_due([town("Ghent")])
    wiki.answer = lambda request: Response({"error": {"code": "readonly"}})
    fetch = GuideFetch.objects.filter(pk=town("Ghent").id)
    for minutes in (15, 30):
        fetch.update(due_at=timezone.now())
        fetching.fetch_due([town("Ghent")])
        assert round((fetch.get().due_at - timezone.now()) / timedelta(minutes=1)) == minutes
    assert fetch.get().outcome == "Wikivoyage refused the request."
    assert Guide.objects.count() == 3


def test_staff_write_their_own_guides_and_only_read_wikivoyages(wiki, admin_client):
    ingest("Ghent")
    fetched = reverse("admin:knowledge_guide_change", args=[Guide.objects.first().pk])
    form = {"place": "Rome", "title": "Rome", "slug": "rome", "body": "Fountains."}
    assert admin_client.get(fetched).status_code == 200
    assert admin_client.post(fetched, form).status_code == 403
    add = reverse("admin:knowledge_guide_add")
    assert admin_client.post(add, form).status_code == 302
    assert "already has this slug" in admin_client.post(add, form).text
    assert "no place called" in admin_client.post(add, form | {"place": "Xqzzy"}).text
    assert guides.answers("any fountains?", town("Rome"))
    for model in ("guide", "guidefetch"):
        assert "Ghent, Flanders" in admin_client.get(reverse(f"admin:knowledge_{model}_changelist")).text


@pytest.mark.skipif(not embeddings.is_installed(), reason="The embeddings extra isn't installed.")
def test_offline_a_missing_model_is_not_downloaded(tmp_path, settings, monkeypatch):
    library, loads = embeddings._library(), []
    monkeypatch.setattr(embeddings, "_library", lambda: lambda *a, **k: loads.append(k) or library(*a, **k))
    settings.VOYAGER_DATA_DIR, settings.VOYAGER_OFFLINE = tmp_path, True
    (tmp_path / "food.md").write_text(NOTES)
    code, said = ingest(tmp_path / "food.md")
    assert (code, "VOYAGER_OFFLINE forbids" in said) == (0, True)
    assert [load.get("local_files_only") for load in loads] == [True]
    assert guides.answers("coffee", town("Rome"))


@pytest.mark.skipif(
    not (embeddings.is_installed() and MODELS), reason="Needs the embeddings extra and model."
)
def test_embeddings_find_a_passage_that_shares_no_word(tmp_path, settings):
    settings.VOYAGER_DATA_DIR = tmp_path
    (tmp_path / "models").symlink_to(MODELS)
    (tmp_path / "rome.md").write_text(
        "## Coffee\n\nItalians like it strong, at a café bar.\n\n## Buses\n\nStamp a ticket."
    )
    assert "Passages embedded" in ingest(tmp_path / "rome.md")[1]
    question = "where do Romans drink espresso?"
    assert not guides.answers(question, town("Rome"), hybrid=False)
    assert [passage.heading for passage in guides.answers(question, town("Rome"))] == ["Coffee"]
    assert not guides.answers("is there a dentist?", town("Rome"))
