"""What to call a booked item, so that one that holds nothing never passes for a real one."""

from trips.planning.plan import Item
from trips.planning.provenance import claimed_source


def is_rehearsal(item: Item) -> bool:
    """Booked, but only as a sample. With a price that they paid a seller, it is the traveller's real one."""
    is_paid_for = item.has_own_price and not item.receipt.synthetic
    return (item.booked or item.booking_claimed) and item.is_sample and not is_paid_for


def booked_as(item: Item) -> str:
    """Empty unless it is booked, or an imported file says so."""
    if not (item.booked or item.booking_claimed):
        return ""
    if not is_rehearsal(item):
        return "Booked"
    source = (item.offer or item).receipt.source
    return "Test order" if claimed_source(source) == "duffel" else "Practice booking"
