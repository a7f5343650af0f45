from collections.abc import Sequence

from trips.planning import words
from trips.planning.plan import Item


def heading_of(items: Sequence[Item]) -> str:
    """A ticket's or a stay's short name, for a place that shows its dates and times apart."""
    first, last = items[0], items[-1]
    if len(items) == 2 and (first.origin, first.destination) == (last.destination, last.origin):
        return f"{first.title}, and back"
    return words.listing(item.title for item in items)
