"""`python -m tests.releases.make` writes this version's folder here. Run it last, before the tag."""

import gzip
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command

from tests.isolation import allow_only_loopback, isolate_environment
from tests.releases import Release, rows_by_table, start_voyager
from tests.servers import CHECKOUT

# Locks, the state of outside services, and a table of allauth's that Voyager's settings never use.
MAY_BE_EMPTY = {
    "account_emailconfirmation",
    "knowledge_guidefetch",
    "providers_health",
    "providers_lease",
}


def main():
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    if subprocess.check_output(["git", "tag", "--list", f"v{version}"], cwd=CHECKOUT):
        sys.exit(f"{version} is released, so its files stay as they are. Raise the version first.")
    with tempfile.TemporaryDirectory(prefix="voyager-release-") as data_dir:
        isolate_environment(data_dir)
        allow_only_loopback()
        start_voyager()
        write(Release(version), Path(data_dir))


def write(release, data_dir):
    from tests.releases import interface, living

    facts, trip_file = living.use_everything()
    rows = rows_by_table()
    if empty := {table for table in rows if not rows[table]} - MAY_BE_EMPTY:
        sys.exit(f"Nothing fills {', '.join(sorted(empty))}. Add that to tests/releases/living.py.")
    facts["rows"] = {table: len(rows[table]) for table in sorted(rows)}
    facts["keys"] = {name: (data_dir / name).read_text() for name in ("secret_key", "passenger_keys")}
    database = compact_copy(settings.DATABASES["default"]["NAME"], data_dir / "copy.sqlite3")
    for path in (CHECKOUT, data_dir, sys.prefix):
        if str(path).encode() in database + trip_file:
            sys.exit(f"{path} was stored, and a path of this machine must not be published.")

    shutil.rmtree(release.folder, ignore_errors=True)
    release.folder.mkdir()
    call_command("backup", release.backup)
    release.backup.chmod(0o644)
    release.database.write_bytes(gzip.compress(database, mtime=0))
    release.trip_file.write_bytes(trip_file)
    release.interface.write_text("\n".join(interface.lines()) + "\n")
    release.facts_file.write_text(json.dumps(facts, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def compact_copy(database, copy):
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("VACUUM INTO ?", [str(copy)])
    return copy.read_bytes()


if __name__ == "__main__":
    main()
