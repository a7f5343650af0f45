"""What to call a booked item, so that one that holds nothing never passes for a real one."""

from trips.planning.plan import Item
from trips.planning.provenance import claimed_source


def booked_as(item: Item) -> str:
    """Empty unless it is booked, or an imported file says so."""
    if not (item.booked or item.booking_claimed):
        return ""
    if not item.is_sample:
        return "Booked"
    source = (item.offer or item).receipt.source
    return "Test order" if claimed_source(source) == "duffel" else "Practice booking"
