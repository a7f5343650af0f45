from tests.trips.planning.builders import NOW
from trips.planning.checks import check


def found(plan, now=NOW):
    """Each finding as "rule level"."""
    return [f"{finding.rule} {finding.level}" for finding in check(plan, now=now)]


def faults(plan):
    return [line for line in found(plan) if not line.endswith("unchecked")]


def said(plan, rule):
    return " ".join(finding.message for finding in check(plan, now=NOW) if finding.rule == rule)
