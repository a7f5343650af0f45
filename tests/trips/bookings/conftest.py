import pytest

from tests.standins.duffel import TEST_TOKEN, DuffelStandIn
from tests.trips.bookings.kit import is_changeable, trip_with
from trips.planning.plan import Kind


@pytest.fixture
def duffel(settings):
    with DuffelStandIn(TEST_TOKEN) as standin:
        standin.configure(settings)
        yield standin


@pytest.fixture
def flying(user, duffel):
    """A trip on a Duffel fare that can be changed."""
    return trip_with(user, Kind.FLIGHT, is_changeable)
