"""The backup file: a ZIP of a manifest, the keys, and each table's rows as lines of JSON.

Every later version reads what this one writes, so add to the format only with defaults.
"""

import io
import json
import lzma
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any
from zipfile import BadZipFile, ZipFile

from cryptography.fernet import Fernet
from django.template.defaultfilters import pluralize
from pydantic import AfterValidator, BaseModel, Field

FORMAT = 1
MANIFEST, KEYS = "manifest.json", "keys.json"
_TOLD = {"account": "accounts_user", "trip": "trips_trip"}


class BackupError(Exception):
    """Why a backup can't be made or restored, in words for the operator."""


class TooNew(BackupError):
    def __init__(self, version: str) -> None:
        super().__init__(f"This backup is from a newer Voyager ({version}). Upgrade, then restore it.")


class Table(BaseModel):
    columns: list[str]
    rows: int
    last_id: int | None  # ever given out, which may be that of a deleted row


def _usable(key: str) -> str:
    Fernet(key)
    return key


class Keys(BaseModel):
    secret_key: str = Field(min_length=1)
    passenger_keys: list[Annotated[str, AfterValidator(_usable)]]  # oldest first


class _Stamp(BaseModel):
    """All that a manifest of any format is sure to have."""

    format: int
    version: str


class Manifest(_Stamp):
    made_at: datetime
    migrations: list[tuple[str, str]] = Field(min_length=1)
    tables: dict[str, Table]

    @property
    def contents(self) -> str:
        counts = {
            name: self.tables[table].rows if table in self.tables else 0 for name, table in _TOLD.items()
        }
        return " and ".join(f"{count:,} {name}{pluralize(count)}" for name, count in counts.items())


def write_rows(archive: ZipFile, table: str, rows: Iterable[Sequence[Any]]) -> int:
    """Returns how many there were."""
    count = 0
    with io.TextIOWrapper(archive.open(_member(table), "w", force_zip64=True), "ascii", newline="") as lines:
        for row in rows:
            lines.write(json.dumps(row, separators=(",", ":")) + "\n")
            count += 1
    return count


class Backup:
    """A backup that has been read through once and found whole."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        stamp = _Stamp.model_validate_json(archive.read(MANIFEST))
        if stamp.format > FORMAT:
            raise TooNew(stamp.version)
        self.manifest = Manifest.model_validate_json(archive.read(MANIFEST))
        self.keys = Keys.model_validate_json(archive.read(KEYS))
        for name, table in self.manifest.tables.items():
            if sum(len(row) == len(table.columns) for row in self.rows(name)) != table.rows:
                raise ValueError(f"Rows are missing from {name}.")

    def rows(self, table: str) -> Iterator[list[Any]]:
        # Reading a member to its end checks its checksum.
        with io.TextIOWrapper(self._archive.open(_member(table)), "ascii") as lines:
            yield from map(json.loads, lines)


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise BackupError(f"Can't read {path}: {error.strerror}.") from None
    with file:
        try:
            backup = Backup(ZipFile(file))
        except _DAMAGE:  # not passed on, since it may quote a key
            raise BackupError(f"{path} is damaged, or is not a Voyager backup.") from None
        yield backup


# A changed byte can pass for another compression, a password or an offset, and each fails in its own way.
_DAMAGE = (
    BadZipFile,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
    lzma.LZMAError,
    zlib.error,
)


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"
