import pytest

from tests.page_kit import Page, planned


@pytest.fixture
def page(client, user):
    return Page(client, planned(user, budget={"amount": 3000}))
