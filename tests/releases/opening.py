"""Upgrades a release's data folder as a start does, uses it, and pickles what it found: `VERSION FILE`."""

import pickle
import sys
from datetime import datetime
from pathlib import Path

import time_machine

from tests.releases import Release, lost_from, rows_by_table, start_voyager


def main():
    version, report = sys.argv[1:]
    facts = Release(version).facts
    start_voyager()
    # Or the session and the invitation would have run out, and the trips be over.
    with time_machine.travel(datetime.fromisoformat(facts["made_at"])):
        Path(report).write_bytes(pickle.dumps(look(facts)))


def look(facts):
    from tests.releases import seeing
    from trips.models import Preview, Revision, Trip, dump_plan

    found = {"rows": rows_by_table(), "meaning": seeing.meaning()}
    plans = [row for model in (Trip, Revision, Preview) for row in model.objects.all()]
    found["lost"] = [place for row in plans for place in lost_from(row.document, dump_plan(row.stored_plan))]

    owner, visitor = seeing.browser(), seeing.browser()
    owner.cookies.load(facts["cookies"])
    found["broken"] = seeing.missing_from(facts["pages"], owner) + seeing.missing_from(
        facts["links"], visitor
    )
    found["signs_in"] = visitor.login(email=facts["email"], password=facts["password"])

    trip = Trip.objects.get(pk=facts["trip"])
    owner.post(f"/trips/{trip.pk}/undo/", {"number": trip.revision})
    found["undoes"] = Trip.objects.get(pk=trip.pk).revision == trip.revision + 1
    return found
