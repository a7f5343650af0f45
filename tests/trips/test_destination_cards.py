from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from providers import atlas
from providers.money import Money
from trips import changes
from trips.destinations.estimates import Idea
from trips.destinations.ranking import Wish
from trips.destinations.stored import Suggested


def test_a_card_plans_its_place_and_no_other(client, user, stranger):
    access, faro, cost = changes.create(user), atlas.find("Faro, Portugal").place, Money.of(900, "USD")
    start = timezone.now().date() + timedelta(days=60)
    idea = Idea(place=faro, start=start, low=cost, high=cost, fits=True, minutes=170, mode="flight")
    said = {"origin": "London", "start": str(start), "nights": 2}
    document = Suggested(wish=Wish(), ideas=[idea], basis="", pending=said).model_dump(mode="json")
    row = access.trip.suggestions.create(revision=0, document=document)
    card = reverse("trips:destinations", args=[access.trip.pk, row.pk])
    button = reverse("trips:plan_destination", args=[access.trip.pk])

    client.force_login(stranger)
    assert client.post(button, {"suggestion": row.pk, "place": faro.id}).status_code == 404
    client.force_login(user)
    assert "About 3 h nonstop" in client.get(card).text
    assert "no longer applies" in client.post(button, {"suggestion": row.pk, "place": "1"}).text
    assert "Planned Faro" in client.post(button, {"suggestion": row.pk, "place": faro.id}).text
    assert [stop.place for stop in access.refreshed().trip.plan.stops] == [faro]
    assert "Plan this" not in client.get(card).text
