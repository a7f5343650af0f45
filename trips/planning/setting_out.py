"""When to leave a stay for a flight. "Check out by 11:00" alone would miss one at noon."""

from datetime import date, time, timedelta

from providers.geo import in_zone
from trips.planning.plan import Kind, Plan
from trips.planning.schedule.transit import presences

_LATEST_CHECK_OUT = time(12)
_ROUNDED_TO = 5  # minutes


def early_starts(plan: Plan) -> dict[date, str]:
    """By the day of checking out, where the scheduler's margins have the traveller on the way before noon."""
    flown = {flight.first_day for flight in plan.of_kind(Kind.FLIGHT) if flight.starts_at}
    starts = {}
    for presence in presences(plan) if flown else ():
        day, leaves = presence.stop.depart, in_zone(presence.ends, presence.place.zone)
        leaves -= timedelta(minutes=leaves.minute % _ROUNDED_TO)
        if (
            presence.stop.nights
            and day in flown
            and (leaves.date(), leaves.time()) < (day, _LATEST_CHECK_OUT)
        ):
            eve = " the night before" if leaves.date() < day else ""
            starts[day] = f"leave by about {leaves:%H:%M}{eve} for your flight"
    return starts
