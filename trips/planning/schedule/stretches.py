"""The free time of a trip, cut into one stretch for each day at each stop."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from providers.geo import Position
from providers.places import Place
from trips.planning.brief import Brief
from trips.planning.plan import Plan, days_between
from trips.planning.schedule.clock import DAY, HOUR, down, of_clock, on_day, up
from trips.planning.schedule.hours import daylight
from trips.planning.schedule.transit import Presence, base, presences

_MORNING, _EVENING, _NIGHT = 9 * HOUR, 19 * HOUR, 23 * HOUR + 30
_DROPPING_BAGS = 15
_SLEEP = 8 * HOUR
_LATE_DINERS = frozenset({"AR", "ES", "GR", "IT", "PT", "UY"})


@dataclass(frozen=True, kw_only=True)
class Mealtime:
    id: str
    title: str
    earliest: int
    ideal: int
    latest: int
    minutes: int


@dataclass(frozen=True, kw_only=True)
class Stretch:
    """Times are minutes after local midnight."""

    day: date
    place: Place
    start: Position
    end: Position
    opens: int  # free from, as far as transport goes
    closes: int
    rises: int  # the traveller sets out no sooner, and is back no later
    retires: int
    dusk: int
    energy: float  # the part of a full day's sightseeing that suits it
    shared: bool = False  # the same day also has free time at another stop
    meals: tuple[Mealtime, ...] = ()  # those to plan

    @property
    def leaving(self) -> bool:
        return self.closes < DAY + 3 * HOUR


def stretches(plan: Plan) -> list[Stretch]:
    found = [stretch for presence in presences(plan) for stretch in _days(plan, presence)]
    per_day = Counter(stretch.day for stretch in found)
    taken = {*plan.declined, *(item.id for item in plan.ideas)}
    taken |= {item.id for item in plan.items if item.is_fixed or item.chosen}
    for index, stretch in enumerate(found):
        meals = tuple(meal for meal in _possible_meals(plan.brief, stretch) if meal.id not in taken)
        taken |= {meal.id for meal in meals}
        found[index] = replace(stretch, meals=meals, shared=per_day[stretch.day] > 1)
    return found


def mealtimes(brief: Brief, place: Place, day: date) -> tuple[Mealtime, Mealtime]:
    late = 30 * (place.country in _LATE_DINERS)
    early = 60 * bool(brief.party.children or brief.requirements.day_end)
    return (
        Mealtime(
            id=f"lunch-{day}",
            title="Lunch",
            earliest=12 * HOUR,
            ideal=12 * HOUR + 30 + late,
            latest=14 * HOUR + late,
            minutes=60,
        ),
        Mealtime(
            id=f"dinner-{day}",
            title="Dinner",
            earliest=18 * HOUR + 30 + late - early,
            ideal=19 * HOUR + 30 + 2 * late - early,
            latest=21 * HOUR + late - early // 2,
            minutes=75,
        ),
    )


def _possible_meals(brief: Brief, stretch: Stretch) -> Iterator[Mealtime]:
    for meal in mealtimes(brief, stretch.place, stretch.day):
        earliest, latest = max(meal.earliest, stretch.rises), min(meal.latest, stretch.retires - meal.minutes)
        if earliest <= latest:
            yield replace(meal, earliest=earliest, latest=latest)


def _days(plan: Plan, presence: Presence) -> Iterator[Stretch]:
    stop, place, needs = presence.stop, presence.place, plan.brief.requirements
    morning = up(of_clock(needs.day_start)) if needs.day_start else _MORNING
    night = down(of_clock(needs.day_end)) if needs.day_end else _NIGHT
    night = min(night, _NIGHT) if night > morning else _NIGHT  # "until 01:00"
    for day in days_between(stop.arrive, stop.depart):
        arrived = up(on_day(presence.begins, day, place.zone)) + _DROPPING_BAGS
        leaves = down(on_day(presence.ends, day, place.zone))
        rises = max(morning, arrived, arrived + _SLEEP if arrived < 4 * HOUR else 0)
        retires = min(night, leaves)
        if retires - rises < HOUR or day in presence.away:
            continue
        energy = min(1, max(0.2, (min(retires, _EVENING) - rises) / (9 * HOUR)))
        if presence.tired and arrived > -8 * HOUR:
            energy = min(energy, 0.45 if arrived > 4 * HOUR else 0.7)
        yield Stretch(
            day=day,
            place=place,
            start=base(plan, stop, place, day - timedelta(days=1)),
            end=base(plan, stop, place, day),
            opens=max(0, arrived),
            closes=min(2 * DAY, leaves),
            rises=rises,
            retires=retires,
            dusk=max(16 * HOUR + 30, min(daylight(place, day)[1], _EVENING + 30)),
            energy=energy,
        )
