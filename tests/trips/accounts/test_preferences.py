import pytest
from django.urls import reverse


@pytest.fixture
def save(client, user):
    def post(**fields):
        response = client.post(reverse("account"), {"currency": "EUR", "locale": "pt_PT", **fields})
        user.refresh_from_db()
        return response

    client.force_login(user)
    return post


def test_the_home_city_is_stored_by_its_full_name(save, user):
    save(home_city="lisboa")
    assert (user.home_city, user.currency, user.locale) == ("Lisbon, Portugal", "EUR", "pt_PT")


def test_the_home_city_may_be_left_out(save, user):
    save(home_city="")
    assert user.currency == "EUR"


@pytest.mark.parametrize("field", ["home_city", "currency", "locale"])
def test_an_unknown_value_is_named_and_nothing_is_saved(save, user, field):
    (error,) = save(**{field: "Qqxzzyk"}).context["form"].errors[field]
    assert "Qqxzzyk" in error
    assert (user.home_city, user.currency, user.locale) == ("", "USD", "en_US")


def test_a_country_is_not_a_home_city(save):
    assert "Name a town in France." in save(home_city="France").text
