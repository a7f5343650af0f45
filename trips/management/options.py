"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from datetime import UTC, date, datetime, time
from typing import Any


def add_today(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--today", type=_date, metavar="DATE", help="Act as if it were this day (YYYY-MM-DD)."
    )


def now_from(options: Mapping[str, Any]) -> datetime:
    """The start of `--today` in UTC, or else the present."""
    today = options.get("today")
    return datetime.combine(today, time(), UTC) if today else datetime.now(UTC)


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text[:40]!r} is not a date. Write it as 2027-05-10.") from None
