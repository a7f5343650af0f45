"""Policies: cut into passages, seeded, retrieved, edited and shown."""

import pytest
from django.core.exceptions import ValidationError
from django.core.management.sql import emit_post_migrate_signal

from providers.knowledge import models, sections
from providers.knowledge.models import Collection, Document, Policy
from providers.knowledge.retrieval import search
from providers.money import Money

pytestmark = pytest.mark.django_db
ADD = "/admin/knowledge/policy/add/"


def found(question, collection=Collection.POLICIES, **options):
    return [hit.passage.get_absolute_url() for hit in search(question, collection, **options)]


def test_passages_are_bounded_plain_text_with_their_own_anchors():
    body = (
        "Intro.\n\n# Fees\n\n## Main\n\n**Bold** [link](https://example.com)\n\n```\n# no heading\n```\n\n"
        f"## Fees\n\n| Bag | Fee |\n|---|---|\n| First | Free |\n\n# Long\n\n{'word ' * 600}"
    )
    intro, main, table, *long = Policy.objects.create(slug="mine", title="Mine", body=body).passages.all()
    assert [(each.anchor, each.text) for each in (intro, main, table)] == [
        ("text", "Intro."),
        ("main-2", "Bold link\n# no heading"),
        ("fees-2", "Bag · Fee\nFirst · Free"),
    ]
    assert all(len(each.text) <= sections.LONGEST_PASSAGE for each in long)
    assert sum(each.text.count("word") for each in long) == 600


@pytest.mark.parametrize("question", ["CAFES", "a child’s scooter", "東京", "서울", "hopital", "strasse"])
def test_spelling_and_script_do_not_hide_a_passage(question):
    body = "The Café by l'hôpital on the Straße lends scooters to a child. 私は東京駅へ。서울역에서"
    Policy.objects.create(slug="mine", title="Mine", body=body)
    assert found(question) == ["/policies/mine/#text"]


@pytest.mark.parametrize("question", ["what is your policy?", "may I pack fireworks in a bag?", "%_'\\", ""])
def test_a_shared_word_is_not_an_answer(question):
    assert found(question) == []


def test_guides_keep_to_their_place_and_cite_their_source(client, user):
    for place in ("1", "2"):
        Document.objects.create(
            collection=Collection.GUIDES,
            place_id=place,
            slug="guide",
            title="Guide",
            body="## Get around\n\nTrams run all night.",
            source_url=f"https://example.com/{place}",
            licence="CC BY-SA 4.0",
        )
    assert found("is there a tram?", Collection.GUIDES, places=["2"]) == ["https://example.com/2"]
    assert found("is there a tram?") == []
    client.force_login(user)
    assert client.get("/policies/guide/").status_code == 404


def test_examples_are_seeded_once():
    assert [each.is_example for each in Policy.objects.all()] == [True] * 5
    Policy.objects.all().delete()
    emit_post_migrate_signal(0, False, "default")
    assert not Policy.objects.exists()
    assert found("bags") == []


def test_an_edit_in_the_admin_holds_at_once(client, django_user_model):
    client.force_login(django_user_model.objects.create_superuser("admin@example.com", "unused"))
    form = {"title": "Lounges", "slug": "lounges", "body": "## Access\n\nAsk for a voucher."}
    assert "already has this slug" in client.post(ADD, form | {"slug": "bags"}).text
    assert "no text to quote" in client.post(ADD, form | {"body": "# Only a heading"}).text
    assert "the limit is" in client.post(ADD, form | {"body": "x" * (models.LONGEST_DOCUMENT + 1)}).text
    client.post(ADD, form)
    assert found("vouchers") == ["/policies/lounges/#access"]
    change = ADD.replace("add", f"{Policy.objects.get(slug='lounges').pk}/change")
    client.post(change, form | {"body": "## Access\n\nShow a wristband."})
    assert (found("vouchers"), found("wristbands")) == ([], ["/policies/lounges/#access"])


def test_a_refused_save_keeps_the_old_text():
    policy = Policy.objects.get(slug="pets")
    policy.body = "# A\n\nb\n\n" * (models.MAX_PASSAGES + 1)
    with pytest.raises(ValidationError, match="passages"):
        policy.save()
    assert found("rabies") == ["/policies/pets/#taking-a-pet-abroad"]


def test_pages_need_a_sign_in_and_are_sanitised(client, user, settings):
    body = "## <i>Odd</i>\n\n<script>1</script> ![x](https://example.com/x.png) [y](javascript:alert(1))"
    Policy.objects.create(slug="odd", title="<b>Odd</b>", body=body)
    assert [client.get(url).status_code for url in ("/policies/", "/policies/odd/")] == [302, 302]
    client.force_login(user)
    page = client.get("/policies/odd/").text + client.get("/policies/").text
    assert not [bad for bad in ("<script>1", "x.png", 'href="javascript', "<i>", "<b>") if bad in page]
    assert 'id="ioddi"' in page
    assert 'href="/policies/odd/#ioddi"' in page
    settings.VOYAGER_SPENDING_CAP = Money.of(2500, "EUR")
    page = client.get("/policies/spending-cap/").text
    assert "€2,500" in page
    assert "This is an example policy" in page
