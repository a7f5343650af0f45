"""The zip file, written a row at a time."""

import json
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.debug import sensitive_variables
from pydantic_core import to_json

from trips.access import trips_of
from trips.accounts.models import User
from trips.exports import tripfile
from voyager.your_data.contents import TABLES

MOST_BYTES_IN_MEMORY = 2**20


@sensitive_variables()
def of(user: User) -> IO[bytes]:
    """Made before any of it is sent, so that a slow download holds no database connection."""
    file = SpooledTemporaryFile(MOST_BYTES_IN_MEMORY)  # noqa: SIM115 (the caller closes it)
    now = timezone.now()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(
            "README.txt", render_to_string("your_data/README.txt", {"tables": TABLES, "now": now})
        )
        for table in TABLES:
            _write_list(archive, table.file_name, table.rows(user))
        for trip in trips_of(user).iterator(chunk_size=10):
            name = f"{slugify(trip.title, allow_unicode=True)[:50] or 'trip'}-{trip.pk}"
            document = tripfile.dump(trip.stored_plan, now=now)
            archive.writestr(f"trips/{name}.json", json.dumps(document, indent=2, ensure_ascii=False))
    return file


@sensitive_variables()
def _write_list(archive: ZipFile, name: str, rows: Iterable[dict[str, Any]]) -> None:
    entry = ZipInfo(name, timezone.now().timetuple()[:6])
    entry.compress_type = ZIP_DEFLATED
    with archive.open(entry, "w", force_zip64=True) as member:
        member.write(b"[")
        for index, row in enumerate(rows):
            member.write((b",\n" if index else b"\n") + to_json(row, indent=2))
        member.write(b"\n]\n")
