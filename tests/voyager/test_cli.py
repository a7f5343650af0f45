import socket
import tomllib

import pytest

from tests.servers import CHECKOUT, run_voyager
from voyager.cli import route


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", "serve"),
        ("--port 9000", "serve --port 9000"),
        ("--host 127.0.0.2", "serve --host 127.0.0.2"),
        ("check trip.json --json", "check_trip trip.json --json"),
        ("check --today 2027-01-01 trip.json", "check_trip --today 2027-01-01 trip.json"),
        ("check", "check"),
        ("check --deploy --fail-level WARNING", "check --deploy --fail-level WARNING"),
    ],
)
def test_routing(typed, meant):
    assert route(typed.split()) == meant.split()


def test_a_first_start_migrates_silently_and_names_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = run_voyager("serve", "--port", busy.getsockname()[1], VOYAGER_DATA_DIR=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert "is already in use" in result.stderr


def test_a_bad_setting_is_named_without_a_traceback():
    result = run_voyager(VOYAGER_TURN_SECONDS="soon")
    assert result.stderr == "VOYAGER_TURN_SECONDS must be a whole number above zero, not 'soon'.\n"


def test_the_version_is_voyagers_own_and_needs_no_settings():
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    assert run_voyager("--version", VOYAGER_TURN_SECONDS="soon").stdout == f"Voyager {declared}\n"
