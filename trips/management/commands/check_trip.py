import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from trips.exports import tripfile
from trips.exports.text import printable
from trips.management.options import add_today, now_from, plan_in
from trips.planning import words
from trips.planning.budget import budget_of
from trips.planning.checks import check, to_confirm
from trips.planning.findings import Finding, Level
from trips.planning.plan import Plan


class Command(BaseCommand):
    help = "Check a trip file. Exits with 1 if the trip has errors, and 2 if the file can't be read."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="TRIP.json", help="The trip file, or - for standard input.")
        parser.add_argument("--json", action="store_true", help="Print the trip with its total and findings.")
        add_today(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        plan, now = plan_in(options["file"]), now_from(options)
        findings = check(plan, now=now)
        if options["json"]:
            self.stdout.write(json.dumps(tripfile.dump(plan, now=now), indent=2))
        else:
            self.stdout.write("\n".join(map(printable, _report(plan, findings))))
        if any(finding.level is Level.ERROR for finding in findings):
            sys.exit(1)


def _report(plan: Plan, findings: Sequence[Finding]) -> Iterator[str]:
    heading = [plan.title or words.listing(stop.place.name for stop in plan.stops) or "Trip"]
    if plan.stops:
        heading.append(words.span(plan.stops[0].arrive, plan.stops[-1].depart, year=True))
    yield ", ".join([*heading, words.party(plan.brief.party)])
    yield budget_of(plan).verdict
    errors, warnings = ([f for f in findings if f.level is level] for level in (Level.ERROR, Level.WARNING))
    confirmations = to_confirm(plan, findings)
    for title, lines in (
        ("Errors", [f"{finding.message} [{finding.rule}]" for finding in errors]),
        ("Warnings", [f"{finding.message} [{finding.rule}]" for finding in warnings]),
        ("Confirm before you go", [entry.message for entry in confirmations]),
    ):
        if lines:
            yield from ("", title, *(f"  - {line}" for line in lines))
    counts = words.count(len(errors), "error"), words.count(len(warnings), "warning")
    yield from ("", f"{', '.join(counts)}, {len(confirmations)} to confirm.")
