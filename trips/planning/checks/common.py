"""What every rule needs: an item's length, and ways to word and repair a finding."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta

from trips.planning import words
from trips.planning.findings import Remedy, Repair
from trips.planning.matching import name_key
from trips.planning.plan import Item, Kind

DAY = timedelta(days=1)
NIGHT_ENDS = timedelta(hours=5)
NAMES_SHOWN = 4
_MEAL_NAMES = frozenset({"breakfast", "brunch", "lunch", "dinner", "supper"})


def night_of(instant: datetime) -> date:
    """The night that comes next, or is under way: 01:00 on the 11th belongs to the night of the 10th."""
    return (instant - NIGHT_ENDS).date()


def minutes_between(start: datetime, end: datetime) -> int:
    return (end - start) // timedelta(minutes=1)


def finish(item: Item) -> datetime | None:
    """When it ends, as stated or as follows from its length."""
    if item.ends_at is None and item.starts_at and item.minutes:
        return item.starts_at + timedelta(minutes=item.minutes)
    return item.ends_at


def length(item: Item) -> int | None:
    """In minutes."""
    return minutes_between(item.starts_at, item.ends_at) if item.starts_at and item.ends_at else item.minutes


def is_open_meal(item: Item) -> bool:
    """A meal with no venue. Other people's files don't mark these, and just say "Lunch"."""
    if item.kind is not Kind.MEAL:
        return False
    return item.placeholder or not (item.position or item.opening_hours or name_key(item.title) - _MEAL_NAMES)


def ids(items: Iterable[Item]) -> tuple[str, ...]:
    return tuple(item.id for item in items)


def titles(items: Sequence[Item]) -> str:
    names = list(dict.fromkeys(item.title for item in items))
    if len(names) > NAMES_SHOWN + 1:
        names[NAMES_SHOWN:] = [f"{len(names) - NAMES_SHOWN} more"]
    return words.listing(names)


def have(items: Sequence[Item]) -> str:
    """Such as "A has" or "A and B have"."""
    return f"{titles(items)} {'has' if len({item.title for item in items}) == 1 else 'have'}"


def distance(km: float) -> str:
    return f"{km:.1f} km" if km < 10 else f"{round(km, -1 if km > 100 else 0):,.0f} km"


def move(*items: Item) -> Repair | None:
    """Moves the first of these that isn't pinned, or else the first that isn't booked."""
    movable = [item for item in items if item.is_activity and not item.booked]
    if (item := min(movable, key=lambda item: item.pinned, default=None)) is None:
        return None
    return Repair(
        Remedy.MOVE, f"{'Unpin and find' if item.pinned else 'Find'} another time for {item.title}", item.id
    )


def shelve(*items: Item) -> Repair | None:
    free = next((item for item in items if item.is_activity and not item.is_fixed), None)
    return Repair(Remedy.SHELVE, f"Keep {free.title} as an idea", free.id) if free else None


def remove(*items: Item) -> Repair | None:
    free = next((item for item in items if not item.is_fixed), None)
    return Repair(Remedy.REMOVE, f"Remove {free.title}", free.id) if free else None


def search_again(item: Item, label: str) -> Repair | None:
    """Only what came from a search can be replaced by one."""
    return Repair(Remedy.REDRAFT, label, item.id) if item.offer and not item.is_fixed else None
