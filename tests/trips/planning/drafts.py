"""Short ways to brief and draft a trip on sample data, with no database."""

from dataclasses import replace

from benchmarks.random_trips import NOW, sample_search
from providers.results import Status
from trips.planning.briefing import first_plan, update_brief
from trips.planning.checks import check
from trips.planning.draft import draft
from trips.planning.findings import Level
from trips.planning.updates import BriefUpdate

BARCELONA_WEEK = {
    "origin": "San Francisco",
    "to": ["Barcelona"],
    "start": "2027-05-09",
    "nights": 7,
    "adults": 2,
    "budget": {"amount": 4000, "currency": "USD"},
}


def update(to=None, **fields):
    if to is not None:
        fields["destinations"] = [{"place": place} if isinstance(place, str) else place for place in to]
    return BriefUpdate.model_validate(fields)


def briefed(plan=None, **fields):
    return update_brief(plan or first_plan("", "USD"), update(**fields), NOW.date())


def drafted(plan=None, *, search=sample_search, **fields):
    brief = briefed(plan, **fields)
    assert not brief.problem
    return draft(brief.plan, search, NOW)


def errors(plan):
    return [finding for finding in check(plan, now=NOW) if finding.level is Level.ERROR]


def nights(plan):
    return [(stop.place.name, stop.nights) for stop in plan.stops]


class Recording:
    """A search that notes its queries, and can have some kinds of them fail."""

    def __init__(self, *failing):
        self.failing, self.queries = failing, []

    def __call__(self, queries, *, listed=True):
        self.queries += queries
        down = {"status": Status.FAILED, "offers": (), "problem": "It timed out."}
        return [replace(r, **down) if r.query.kind in self.failing else r for r in sample_search(queries)]

    @property
    def kinds(self):
        return {query.kind for query in self.queries} - {"rates", "forecast"}
