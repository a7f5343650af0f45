"""A brief's dates: taking in what the traveller said, and filling in what they left open."""

from dataclasses import replace
from datetime import date, timedelta

from trips.planning import words
from trips.planning.brief import MAX_DAYS, Brief
from trips.planning.plan import Plan, PlanError, Question
from trips.planning.stops import TOO_LONG, days_to_first_stop, lay_out
from trips.planning.updates import BriefUpdate

MAX_YEARS_AHEAD = 5
FRIDAY, SATURDAY = 4, 5


def with_dates(brief: Brief, update: BriefUpdate, today: date) -> Brief:
    """Of start, end and length, whichever was said last wins over what it contradicts."""
    said = update.model_fields_set
    first = update.start or update.arrive
    _refuse_impossible(brief, update, today)
    old_start = brief.start
    if first:
        brief = replace(brief, start=first, arrive=update.arrive if not update.start else None)
    elif update.month and not update.end:
        brief = _in_month(brief, update, today)
    elif "start" in said:
        brief = replace(brief, start=None, arrive=None)
    if update.end:
        if not first and (update.nights is not None or (brief.start or date.min) > update.end):
            brief = replace(brief, start=None, arrive=None)  # `dated` counts back from the end
        nights = brief.nights if update.nights is None else update.nights
        return replace(brief, end=update.end, nights=None if brief.start else nights)
    if update.nights is not None:
        return replace(brief, nights=update.nights, end=None if brief.start else brief.end)
    if "end" in said or "nights" in said:
        return replace(
            brief, end=None if "end" in said else brief.end, nights=None if "nights" in said else brief.nights
        )
    if brief.start and old_start and brief.end and not _keeps_end(old_start, brief.start, brief.end, update):
        return replace(brief, end=brief.end + (brief.start - old_start))
    return brief


def dated(plan: Plan, today: date) -> Plan:
    """With its stops laid out, where the brief says enough, and with any guess at dates marked as one."""
    brief = plan.brief
    if not brief.destinations:
        return replace(plan, stops=())
    anchors = sorted(day for wanted in brief.destinations for day in wanted.present_on)
    if not (brief.start or brief.end or anchors):
        return replace(plan, stops=())
    brief = _with_length(brief)
    if brief.start is None and brief.end:
        first = max(today, brief.end - timedelta(days=brief.nights or 0))
        brief = replace(brief, start=first, arrive=first, nights=None)
    if anchors and (brief.start is None or ("dates" in brief.assumptions and brief.end is None)):
        return _around(replace(plan, brief=brief), anchors, today)
    if brief.arrive:
        start = brief.arrive - timedelta(days=days_to_first_stop(replace(plan, brief=brief)))
        brief = replace(brief, start=max(start, today))
    plan = replace(plan, brief=brief)
    return replace(plan, stops=lay_out(plan))


def _refuse_impossible(brief: Brief, update: BriefUpdate, today: date) -> None:
    first = update.start or update.arrive
    anchors = [day for wanted in update.destinations or () for day in wanted.present_on]
    for day in filter(None, (first, update.end, *anchors)):
        if day < today:
            raise Question(f"{words.span(day, day, year=True)} has already passed. Which dates do you mean?")
        if day.year > today.year + MAX_YEARS_AHEAD:
            raise Question(f"Voyager plans up to {MAX_YEARS_AHEAD} years ahead. Which dates do you mean?")
    if (update.nights or 0) >= MAX_DAYS:
        raise PlanError(TOO_LONG)
    leaving = first or (brief.start if update.nights is None and "dates" not in brief.assumptions else None)
    if not (leaving and update.end):
        return
    between = (update.end - leaving).days
    if between < 0:
        back, out = (words.span(day, day, year=True) for day in (update.end, leaving))
        raise Question(f"The return ({back}) is before the departure ({out}). Which dates do you mean?")
    if between >= MAX_DAYS:
        raise PlanError(TOO_LONG)
    if update.nights is not None and abs(between - update.nights) > 1:
        raise Question(
            f"{words.span(leaving, update.end)} is {words.count(between, 'night')}, but you said "
            f"{update.nights}. Shall I keep the dates, or the {words.count(update.nights, 'night')}?"
        )


def _keeps_end(old_start: date, start: date, end: date, update: BriefUpdate) -> bool:
    """Leaving a day or two sooner or later keeps the return. A bigger move takes the whole trip with it."""
    return not update.month and start < end and abs((start - old_start).days) <= 3


def _in_month(brief: Brief, update: BriefUpdate, today: date) -> Brief:
    year, month = map(int, (update.month or "").split("-"))
    if not (today.year, today.month) <= (year, month) < (today.year + MAX_YEARS_AHEAD + 1, 1):
        raise Question(f"Voyager plans from now to {MAX_YEARS_AHEAD} years ahead. Which month do you mean?")
    nights = update.nights if update.nights is not None else brief.nights or 7
    earliest = date(year, month, 8 if nights <= 14 else 1)
    start = earliest + timedelta(days=((SATURDAY if nights > 4 else FRIDAY) - earliest.weekday()) % 7)
    if nights > 21:
        start = earliest
    start = max(start, today + timedelta(days=1))
    return replace(brief, start=start, arrive=None).assuming("dates", f"Leaving on {words.day(start)}.")


def _with_length(brief: Brief) -> Brief:
    stated = [wanted.nights for wanted in brief.destinations]
    if brief.start and brief.end:
        return brief
    if brief.nights is not None and "length" not in brief.assumptions:
        return brief
    if all(stated):
        return replace(brief, nights=sum(filter(None, stated))).confirming("length")
    if brief.nights is not None:
        return brief
    usual = 4 if len(stated) == 1 else 3
    nights = sum(
        wanted.nights
        or (usual if wanted.place.is_base else 3 * wanted.stop_count if wanted.stop_count else 7)
        for wanted in brief.destinations
    )
    return replace(brief, nights=nights).assuming("length", f"Staying {words.count(nights, 'night')}.")


def _around(plan: Plan, anchors: list[date], today: date) -> Plan:
    """Some days are fixed, but not the start: keep it if it works, or else centre the trip on them."""
    brief = plan.brief
    spare = max(0, (brief.nights or 0) - (anchors[-1] - anchors[0]).days)
    leads = sorted(range(spare + 3), key=lambda lead: abs(lead - spare / 2 - 1))[:12]
    starts = [brief.start, *(anchors[0] - timedelta(days=lead) for lead in leads)]
    problem = Question("That day is too soon to plan around. When can you leave?")
    for start in (start for start in starts if start and start >= today):
        moved = replace(brief, start=start, arrive=None).assuming("dates", f"Leaving on {words.day(start)}.")
        try:
            return replace(plan, brief=moved, stops=lay_out(replace(plan, brief=moved)))
        except Question as error:
            problem = error
    raise problem
