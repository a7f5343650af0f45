import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from trips.exports import tripfile
from trips.management.options import add_today, now_from
from trips.planning import words
from trips.planning.budget import budget_of
from trips.planning.checks import check, to_confirm
from trips.planning.findings import Finding, Level
from trips.planning.plan import Plan

UNREADABLE = 2


class Command(BaseCommand):
    help = "Check a trip file. Exits with 1 if the trip has errors, and 2 if the file can't be read."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="TRIP.json", help="The trip file, or - for standard input.")
        parser.add_argument("--json", action="store_true", help="Print the trip with its total and findings.")
        add_today(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        plan, now = _load(options["file"]), now_from(options)
        findings = check(plan, now=now)
        if options["json"]:
            self.stdout.write(json.dumps(tripfile.dump(plan, now=now), indent=2))
        else:
            self.stdout.write("\n".join(map(_printable, _report(plan, findings))))
        if any(finding.level is Level.ERROR for finding in findings):
            sys.exit(1)


def _load(name: str) -> Plan:
    try:
        if name == "-":
            return tripfile.read(sys.stdin.buffer.read(tripfile.MAX_BYTES + 1))
        with Path(name).open("rb") as file:
            return tripfile.read(file.read(tripfile.MAX_BYTES + 1))
    except (OSError, tripfile.TripFileError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else error
        raise CommandError(_printable(f"Can't read {name}. {reason}"), returncode=UNREADABLE) from None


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


def _printable(line: str) -> str:
    """A file's text must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)
