"""The formats in which a trip can be saved."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from trips.exports.document import Document
from trips.exports.ics import ics_of
from trips.exports.markdown import markdown_of
from trips.exports.pdf import pdf_of
from trips.exports.spreadsheet import csv_of

_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|%\s\u202a-\u202e\u2066-\u2069]+')
_LONGEST_NAME = 60  # characters: file systems allow 255 bytes


@dataclass(frozen=True)
class Format:
    media_type: str
    render: Callable[[Document], bytes]


# By file extension.
FORMATS = {
    "pdf": Format("application/pdf", pdf_of),
    "ics": Format("text/calendar; charset=utf-8", ics_of),
    "csv": Format("text/csv; charset=utf-8", csv_of),
    "md": Format("text/markdown; charset=utf-8", markdown_of),
}


def file_name(title: str, extension: str) -> str:
    """The title in its own letters, without what a file system refuses."""
    return f"{_NOT_IN_NAMES.sub(' ', title).strip(' .')[:_LONGEST_NAME].strip(' .') or 'Trip'}.{extension}"
