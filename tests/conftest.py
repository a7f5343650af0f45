import os
from pathlib import Path

import pytest
from django.core.cache import cache
from django.test import TransactionTestCase

from tests.forking import ForkServer
from tests.transactional import NewDatabase
from voyager import collector

PASSWORD = "lighthouse-at-dusk"
SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
THOROUGH = bool(os.environ.get("VOYAGER_TEST_THOROUGH"))  # as `make test-all` sets it
only_if_thorough = pytest.mark.skipif(not THOROUGH, reason="`make test-all` runs this.")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Files that start processes go first, so that no worker is left with a long one at the end."""
    items.sort(
        key=lambda item: not item.nodeid.startswith(("tests/journeys/", "tests/faults/", "tests/test_"))
    )


def pytest_collection_finish():
    collector.settle()
    collector.relax()  # since tests go on loading modules


@pytest.fixture(scope="session", autouse=True)
def _short_cuts():
    with ForkServer() as forks, pytest.MonkeyPatch.context() as patch:
        if not THOROUGH:
            patch.setattr("tests.servers.start_process", forks.start_process)
            patch.setattr("tests.drafted.may_reuse", True)
        yield


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        new = NewDatabase()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda case: new.restore())
        yield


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
