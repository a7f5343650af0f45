"""The checker. It shares no feasibility logic with the scheduler, so that each tests the other."""

from datetime import datetime

from trips.planning.checks import costs, crowding, hours, nights, timing, transport, whereabouts, wishes
from trips.planning.checks.confirm import Confirmation, to_confirm
from trips.planning.checks.course import course_of
from trips.planning.findings import Finding, Level, Rule
from trips.planning.plan import Plan

__all__ = ["Confirmation", "check", "to_confirm"]

_LEVELS, _RULES = list(Level), list(Rule)


def check(plan: Plan, *, now: datetime) -> tuple[Finding, ...]:
    """Errors first, then warnings, then what couldn't be checked; within each, by rule and then by time."""
    course = course_of(plan)
    findings = (
        *hours.closed(course),
        *timing.clashes(course),
        *timing.unknowns(course),
        *whereabouts.misplaced_activities(course),
        *whereabouts.misplaced_stays(course),
        *transport.missing_or_astray(course),
        *nights.without_bed(course),
        *nights.unused(course),
        *nights.doubled(course),
        *crowding.duplicates(course),
        *crowding.full_days(course),
        *costs.against_budget(plan),
        *costs.expired(plan, now),
        *wishes.unmet(course),
        *wishes.open_meals(course),
    )
    return tuple(
        sorted(dict.fromkeys(findings), key=lambda f: (_LEVELS.index(f.level), _RULES.index(f.rule)))
    )
