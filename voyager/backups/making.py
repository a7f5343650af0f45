"""Making a backup, while servers go on writing."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection
from django.utils import timezone

from trips.passengers import vault
from voyager import database
from voyager.backups import tables
from voyager.backups.archive import FORMAT, KEYS, MANIFEST, BackupError, Keys, Manifest, Table, write_rows


def make(path: Path) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if os.path.lexists(path):
        raise BackupError(f"{path} already exists. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(prefix=".voyager-backup-", dir=path.parent) as aside:
            draft = Path(aside, path.name)
            draft.touch(0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED) as archive, _snapshot():
                    manifest = _fill(archive)
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
    except OSError as error:
        raise BackupError(f"Can't write {path}: {error.strerror}.") from None
    return manifest


def _fill(archive: ZipFile) -> Manifest:
    if not (migrations := database.applied_migrations()):
        raise BackupError("The database is empty. Check VOYAGER_DATA_DIR and DATABASE_URL.")
    if migrations - database.known_migrations():
        raise BackupError("The database is from a newer Voyager. Back it up with that one.")
    # Read once the snapshot is taken: a key is on disk before any row needs it.
    keys = Keys(secret_key=settings.SECRET_KEY, passenger_keys=vault.key_texts()[::-1])
    manifest = Manifest(
        format=FORMAT,
        version=version("voyager"),
        made_at=timezone.now(),
        migrations=sorted(migrations),
        tables={
            name: Table(
                columns=list(tables.columns(model)),
                rows=write_rows(archive, name, tables.read(model)),
                last_id=tables.last_id(model),
            )
            for name, model in sorted(tables.after(migrations).items())
        },
    )
    archive.writestr(KEYS, keys.model_dump_json())
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read sees the same moment. Not `atomic`, which on SQLite would keep every writer waiting."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
