import pytest
from django.urls import reverse

from providers.queries import Cabin
from trips import changes
from trips.access import Access, Role
from trips.memory import cards, profile
from trips.memory.facts import Kind, trait
from trips.models import Trip
from trips.planning.plan import PlanError
from trips.views.reading import Reading


def labels(user):
    return [fact.trait.label for fact in profile.facts_of(user)]


@pytest.fixture
def client(client, user):
    client.force_login(user)
    return client


def test_the_page_adds_edits_and_deletes(client, user):
    page = client.post(reverse("memory:add", args=["like"]), {"value": "<b>trams"}, follow=True).text
    assert "Likes &lt;b&gt;trams" in page
    assert "Added by you" in page
    client.post(reverse("memory:edit", args=[profile.facts_of(user).get().pk]), {"value": "jazz"})
    assert labels(user) == ["Likes jazz"]
    assert "Name a town" in client.post(reverse("memory:add", args=["home"]), {"value": "France"}).text
    client.post(reverse("memory:delete", args=[profile.facts_of(user).get().pk]))
    assert labels(user) == []


def test_nobody_else_can_see_or_change_a_fact(client, user, stranger):
    theirs = changes.create(stranger)
    fact = profile.remember(stranger, trait(Kind.DIET, "kosher"), quote="I keep kosher", during=theirs.trip)
    assert "osher" not in client.get(reverse("memory:list")).text
    assert client.get(reverse("memory:edit", args=[fact.pk])).status_code == 404
    assert client.post(reverse("memory:delete", args=[fact.pk])).status_code == 404
    client.post(reverse("memory:undo", args=[fact.pk]))
    companion = Reading(Access(theirs.trip, user, Role.EDITOR))
    for card_id in (cards.id_for(stranger, fact), cards.id_for(stranger)):
        assert "Kosher" in cards.draw(Reading(theirs), card_id)
        assert cards.draw(companion, card_id) == ""
    assert "Kosher" not in cards.draw(companion, cards.id_for(user, fact))
    assert not changes.create(user).trip.plan.brief.requirements.diets


def test_home_is_the_account_s_home_city_and_undo_brings_the_old_one_back(client, user):
    def save_account(home_city):
        client.post(reverse("account"), {"currency": "EUR", "locale": "pt_PT", "home_city": home_city})

    save_account("lisboa")
    assert labels(user) == ["Leaves from Lisbon, Portugal"]
    fact = profile.remember(user, trait(Kind.HOME, "Gatwick"), during=changes.create(user).trip)
    user.refresh_from_db()
    save_account(user.home_city)
    assert (user.home_city, profile.facts_of(user).get().airport) == (
        "London, England, United Kingdom",
        "LGW",
    )
    client.post(reverse("memory:undo", args=[fact.pk]))
    user.refresh_from_db()
    assert (user.home_city, labels(user)) == ("Lisbon, Portugal", ["Leaves from Lisbon, Portugal"])
    save_account("")
    assert labels(user) == []


def test_a_full_profile_says_so_and_can_still_be_corrected(user, monkeypatch):
    monkeypatch.setattr(profile, "MOST_FACTS", 1)
    profile.remember(user, trait(Kind.LIKE, "museums"))
    with pytest.raises(PlanError, match="Delete one"):
        profile.remember(user, trait(Kind.LIKE, "jazz"))
    profile.remember(user, trait(Kind.DISLIKE, "Museum"))
    assert labels(user) == ["Dislikes Museum"]


def test_the_form_starts_from_the_profile_and_what_it_says_wins(client, user):
    for kind, value in ((Kind.DIET, "vegan"), (Kind.CABIN, "business"), (Kind.MOBILITY, "step-free")):
        profile.remember(user, trait(kind, value))
    page = client.get(reverse("new_trip"))
    assert all(f'name="{name}"' in page.text for name in ("diets", "cabin", "step_free"))
    shown = {name: value for name, value in page.context["form"].initial.items() if value}
    client.post(reverse("new_trip"), shown | {"cabin": "economy", "step_free": ""})
    brief = Trip.objects.get().plan.brief
    needs = brief.requirements
    assert (needs.diets, needs.cabin, needs.step_free) == (("vegan",), Cabin.ECONOMY, False)
    assert brief.assumptions == {"diets": "Places to eat with vegan food."}
