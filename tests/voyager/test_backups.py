import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from io import StringIO
from zipfile import ZipFile

import pytest
from cryptography.fernet import Fernet
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import JSONField, Value

from agent.models import ModelCall, Turn
from providers.knowledge.models import Passage
from providers.models import Search
from tests import schema
from tests.releases import Release, rows_by_table
from tests.remote import Traveller
from tests.servers import TEST_DATABASE_URL, installation, run_voyager, serving_this
from tests.trips.bookings.kit import DETAILS, passenger_of
from trips import changes
from trips.accounts.models import User
from trips.passengers import vault
from trips.passengers.models import Passenger
from voyager import database, occupancy
from voyager.backups import archive, making, tables

RELEASE = Release("0.1.0")
MANIFEST, KEYS, USERS = "manifest.json", "keys.json", "tables/accounts_user.jsonl"


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path):
    settings.VOYAGER_DATA_DIR = tmp_path / "data"
    settings.VOYAGER_DATA_DIR.mkdir()
    return settings.VOYAGER_DATA_DIR


def run(*arguments):
    schema.as_migrated()
    output = StringIO()
    call_command(*arguments, stdout=output, stderr=output)
    return output.getvalue()


def members_of(path):
    with ZipFile(path) as backup:
        return {name: backup.read(name).decode() for name in backup.namelist()}


def zipped(path, members):
    with ZipFile(path, "w") as backup:
        for name, content in members.items():
            backup.writestr(name, content)
    return path


def edited(members, name, **fields):
    return members | {name: json.dumps(json.loads(members[name]) | fields)}


def test_nothing_is_lost_and_nothing_is_overwritten_unasked(transactional_db, user, settings, tmp_path):
    user.name, user.last_login = 'A "b"\\ \n\u2028 🧳', datetime(1999, 12, 31, 23, 59, 59, 999999, UTC)
    user.save()
    trip, _ = changes.create(user).trip, passenger_of(user)
    turn = trip.turns.create(
        author=user, status="done", finished_at=trip.created_at, redacted=Value(None, JSONField())
    )
    ModelCall.objects.create(turn=turn, user=user, cost=Decimal("0.000001"), milliseconds=1)
    latency = timedelta(seconds=3, microseconds=7)
    Search.objects.create(
        synthetic=True, query={"é": [1.5, 2**53 + 1]}, offers=[], fetched_at=trip.created_at, latency=latency
    )
    Passage.objects.update(vector=bytes(range(256)))
    deleted = User.objects.create_user("gone@example.com").pk
    User.objects.filter(pk=deleted).delete()
    before, secret_key, file = rows_by_table(), settings.SECRET_KEY, tmp_path / "backup.zip"

    assert "Saved 1 account and 1 trip" in run("backup", file)
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="already exists"):
        run("backup", file)

    # Another installation, with keys and data of its own.
    settings.VOYAGER_DATA_DIR, settings.SECRET_KEY = tmp_path, "another"
    vault.add_key()
    own_key = vault.key_texts()[0]
    trip.delete()
    with pytest.raises(CommandError, match="add --replace"):
        run("restore", file)
    assert not user.trips.exists()

    assert "Restored 1 account and 1 trip" in run("restore", file, "--replace")
    assert rows_by_table() == before
    assert schema.now() == schema.as_migrated()
    assert Passenger.objects.get().details == DETAILS
    assert vault.key_texts()[0] == own_key
    assert (tmp_path / "secret_key").read_text() == secret_key
    assert (tmp_path / "secret_key").stat().st_mode & 0o077 == 0
    assert User.objects.create_user("next@example.com").pk == deleted + 1


def test_a_backup_is_of_one_moment_and_keeps_no_writer_waiting(transactional_db, user, monkeypatch, tmp_path):
    def plan_a_trip():
        changes.create(user)
        connection.close()

    def write_rows(backup, table, rows):
        if table == "trips_trip":  # after its revisions, which would then be missing
            with ThreadPoolExecutor() as elsewhere:
                elsewhere.submit(plan_a_trip).result()
        return archive.write_rows(backup, table, rows)

    monkeypatch.setattr(making, "write_rows", write_rows)
    assert "0 trips" in run("backup", tmp_path / "backup.zip")
    assert user.trips.count() == 1


def test_an_older_backup_is_migrated_and_settings_that_differ_are_named(
    transactional_db, settings, monkeypatch, tmp_path
):
    members = members_of(RELEASE.backup)
    manifest = json.loads(members[MANIFEST])
    since = MigrationLoader(None).graph.backwards_plan(("agent", "0007_private_turns"))
    migrations = set(map(tuple, manifest["migrations"])) - set(since)
    older = {}
    for name, model in tables.after(migrations).items():
        table, member = manifest["tables"][name], f"tables/{name}.jsonl"
        older[name] = table | {"columns": list(tables.columns(model))}
        rows = (
            dict(zip(table["columns"], json.loads(row), strict=True)) for row in members[member].splitlines()
        )
        members[member] = "\n".join(json.dumps([*map(row.get, older[name]["columns"])]) for row in rows)
    file = zipped(tmp_path / "old.zip", edited(members, MANIFEST, migrations=list(migrations), tables=older))
    monkeypatch.setenv("VOYAGER_SECRET_KEY", settings.SECRET_KEY)
    settings.VOYAGER_PASSENGER_KEYS = [Fernet.generate_key().decode()]

    said = run("restore", file)
    assert not database.needs_migrating()
    assert Turn.objects.filter(private=False).count() == RELEASE.facts["rows"]["agent_turn"]
    assert Passenger.objects.get().details == DETAILS
    assert "VOYAGER_SECRET_KEY is not the backup's" in said
    assert "VOYAGER_PASSENGER_KEYS lacks" in said


def test_a_bad_file_is_refused_with_its_reason_and_changes_nothing(
    transactional_db, user, data_dir, tmp_path
):
    whole, members = RELEASE.backup.read_bytes(), members_of(RELEASE.backup)
    migrations = json.loads(members[MANIFEST])["migrations"]
    damaged = "is damaged, or is not a Voyager backup"
    cases = [
        (b"", damaged),
        (whole[:-40], damaged),
        (whole.replace(b"\n", b"\r\n"), damaged),
        (whole[:5000] + bytes(100) + whole[5100:], damaged),
        (RELEASE.trip_file.read_bytes(), damaged),
        ({"README.txt": "Your data"}, damaged),
        (members | {USERS: members[USERS].partition("\n")[2]}, damaged),
        (edited(members, KEYS, passenger_keys=["short"]), damaged),
        (edited(members, MANIFEST, migrations=[], tables={}), damaged),
        (edited(members, MANIFEST, tables={}), "its tables are not those of its version"),
        (edited(members, MANIFEST, format=2, version="9.0"), r"newer Voyager \(9.0\)"),
        (edited(members, MANIFEST, migrations=[*migrations, ["trips", "9999_next"]]), "newer Voyager"),
        # This one is found only after the old tables have been dropped.
        (members | {USERS: members[USERS].replace("viewer@", "owner@")}, "row of accounts_user with id 3"),
    ]
    before, file = rows_by_table(), tmp_path / "bad.zip"
    for content, reason in cases:
        zipped(file, content) if isinstance(content, dict) else file.write_bytes(content)
        with pytest.raises(CommandError, match=f"{reason}.* Nothing was restored"):
            run("restore", file, "--replace")
    with pytest.raises(CommandError, match="No such file"):
        run("restore", tmp_path / "absent.zip", "--replace")
    assert rows_by_table() == before
    assert [path.name for path in data_dir.iterdir()] == ["running.lock"]


def test_no_server_starts_during_a_restore():
    with occupancy.alone(), pytest.raises(SystemExit, match="being restored"):
        occupancy.join()


@pytest.mark.skipif(not TEST_DATABASE_URL, reason="Set VOYAGER_TEST_DATABASE_URL to a PostgreSQL.")
def test_moving_from_sqlite_to_postgresql_signs_nobody_out(tmp_path):
    embedded = {"VOYAGER_DATA_DIR": tmp_path / "old", "DATABASE_URL": "", "REDIS_URL": ""}
    with installation(tmp_path / "new") as services:
        with serving_this(tmp_path / "old.log", **embedded) as old:
            traveller = Traveller(old.url).sign_up()
            said = ["2 nights in Prague from Berlin on 5 March", "--user", traveller.email]
            assert run_voyager("plan", *said, **embedded).returncode == 0
            assert run_voyager("backup", tmp_path / "move.zip", **embedded).returncode == 0
        restored = run_voyager("restore", tmp_path / "move.zip", **services)
        assert "Restored 1 account and 1 trip" in restored.stdout, restored.stderr
        with serving_this(tmp_path / "new.log", **services) as new:
            assert "Prague" in traveller.at(new.url).get("/").text
            assert run_voyager("plan", *said, **services).returncode == 0
            Traveller(new.url).sign_up()
