import gzip
import json
import pickle
import sys
import tomllib
from datetime import datetime
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from tests import schema
from tests.releases import RELEASES, lost_from, rows_by_table, seeing
from tests.servers import CHECKOUT, running
from trips.exports import tripfile

# Worked out afresh on reading, so a later version may put them differently.
COMPUTED = ("format", "findings", "verdict")


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.version)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def upgraded(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgraded")
    (folder / "voyager.sqlite3").write_bytes(gzip.decompress(release.database.read_bytes()))
    for name, key in release.facts["keys"].items():
        (folder / name).write_text(key)
    report, log = folder / "report", folder / "log"
    command = [sys.executable, "-m", "tests.guarded", "tests.releases.opening", release.version, report]
    with running(command, log, VOYAGER_DATA_DIR=folder) as process:
        assert process.wait(120) == 0, log.read_text()
    return pickle.loads(report.read_bytes())


def test_this_version_has_left_its_files():
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    assert version in [release.version for release in RELEASES], "Run `python -m tests.releases.make`."


def test_its_database_keeps_every_row_and_what_each_means(release, upgraded):
    counts = {table: len(rows) for table, rows in upgraded["rows"].items()}
    assert [table for table, count in release.facts["rows"].items() if counts.get(table, 0) < count] == []
    assert lost_from(release.facts["meaning"], upgraded["meaning"]) == []
    assert upgraded["lost"] == []


def test_its_travellers_carry_on(upgraded):
    assert upgraded["broken"] == []
    assert upgraded["signs_in"]
    assert upgraded["undoes"]


def test_its_backup_restores_to_just_what_its_database_holds(
    release, upgraded, transactional_db, settings, tmp_path
):
    """The backup was made on SQLite, so with VOYAGER_TEST_DATABASE_URL this is the move to PostgreSQL."""
    settings.VOYAGER_DATA_DIR = tmp_path
    migrated = schema.as_migrated()
    call_command("restore", release.backup, stdout=StringIO())
    assert schema.now() == migrated
    assert rows_by_table() == upgraded["rows"]
    assert lost_from(release.facts["meaning"], seeing.meaning()) == []
    assert (tmp_path / "secret_key").read_text() == release.facts["keys"]["secret_key"]


def test_its_trip_file_is_read_whole_and_imports(release, client, user):
    content = release.trip_file.read_bytes()
    written = {name: value for name, value in json.loads(content).items() if name not in COMPUTED}
    made_at = datetime.fromisoformat(release.facts["made_at"])
    assert lost_from(written, tripfile.dump(tripfile.read(content), now=made_at)) == []

    client.force_login(user)
    client.post(reverse("import_trip"), {"file": SimpleUploadedFile("trip.json", content)})
    copy = tripfile.dump(user.trips.get().plan, now=made_at)
    assert (copy["total"], len(copy["items"])) == (written["total"], len(written["items"]))
