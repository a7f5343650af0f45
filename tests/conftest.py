from pathlib import Path

import pytest
from django.core.cache import cache

PASSWORD = "lighthouse-at-dusk"
SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()


@pytest.fixture
def user(django_user_model):
    return django_user_model.objects.create_user("traveller@example.com", PASSWORD)


@pytest.fixture
def stranger(django_user_model):
    return django_user_model.objects.create_user("stranger@example.com", PASSWORD)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("The recorded data is not beside the checkout, in ../shared/data.")
    return SHARED_DATA
