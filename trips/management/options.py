"""Options that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from trips.exports import tripfile
from trips.exports.text import printable
from trips.planning.plan import Plan

UNREADABLE = 2


def add_today(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--today", type=_date, metavar="DATE", help="Act as if it were this day (YYYY-MM-DD)."
    )


def now_from(options: Mapping[str, Any]) -> datetime:
    """The start of `--today` in UTC, or else the present."""
    today = options.get("today")
    return datetime.combine(today, time(), UTC) if today else datetime.now(UTC)


def plan_in(name: str) -> Plan:
    try:
        if name == "-":
            return tripfile.read(sys.stdin.buffer.read(tripfile.MAX_BYTES + 1))
        with Path(name).open("rb") as file:
            return tripfile.read(file.read(tripfile.MAX_BYTES + 1))
    except (OSError, tripfile.TripFileError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else error
        raise CommandError(printable(f"Can't read {name}. {reason}"), returncode=UNREADABLE) from None


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text[:40]!r} is not a date. Write it as 2027-05-10.") from None
