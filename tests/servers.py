"""Real `voyager` processes, for tests that need one."""

import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

CHECKOUT = Path(__file__).resolve().parents[1]
TEST_DATABASE_URL = os.environ.get("VOYAGER_TEST_DATABASE_URL", "")
TEST_REDIS_URL = os.environ.get("VOYAGER_TEST_REDIS_URL", "")
GUARDED = [sys.executable, "-m", "tests.guarded"]
VOYAGER = [*GUARDED, "voyager.cli"]


@dataclass(frozen=True)
class Server:
    url: str
    data_dir: Path
    log: Path
    process: subprocess.Popen

    def output(self):
        return self.log.read_text()

    def emails(self):
        return [path.read_text() for path in sorted((self.data_dir / "emails").glob("*"))]


def run_voyager(*arguments, **environment):
    """Run a command to its end. Keywords are extra environment variables."""
    return subprocess.run(
        [*VOYAGER, *map(str, arguments)],
        env=_environment(environment),
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
        timeout=120,
    )


def start_process(command, log, environment):
    with log.open("w") as output:
        return subprocess.Popen(
            command, env=environment, cwd=CHECKOUT, stdout=output, stderr=subprocess.STDOUT
        )


@contextmanager
def running(command, log, **environment):
    process = start_process(command, log, _environment(environment))
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def wait_for(condition, process, log, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert process.poll() is None, f"The process ended:\n{log.read_text()}"
        assert time.monotonic() < deadline, f"Gave up waiting:\n{log.read_text()}"
        time.sleep(0.05)
    return result


@contextmanager
def installation(data_dir, **environment):
    """The environment of a new, empty Voyager, on the test PostgreSQL and Redis where they are given."""
    environment = {"VOYAGER_DATA_DIR": data_dir, "REDIS_URL": TEST_REDIS_URL, **environment}
    if not TEST_DATABASE_URL:
        yield environment
        return
    name = f"test_voyager_{uuid.uuid4().hex}"
    environment["DATABASE_URL"] = urlsplit(TEST_DATABASE_URL)._replace(path=f"/{name}").geturl()
    with psycopg.connect(TEST_DATABASE_URL, autocommit=True) as postgres:
        postgres.execute(f"CREATE DATABASE {name}")
        try:
            migration = run_voyager("migrate", **environment)
            assert migration.returncode == 0, migration.stderr
            yield environment
        finally:
            postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def serving(data_dir, **extra):
    with (
        installation(data_dir, **extra) as environment,
        _server(data_dir / "server.log", environment) as server,
    ):
        yield server


def this_installation():
    """The environment in which another process shares the test's own database, keys and Redis."""
    from django.conf import settings
    from django.db import connection

    name = connection.settings_dict["NAME"]
    on_postgres = TEST_DATABASE_URL and urlsplit(TEST_DATABASE_URL)._replace(path=f"/{name}").geturl()
    return {
        "DATABASE_URL": on_postgres or f"sqlite:///{name}",
        "REDIS_URL": TEST_REDIS_URL,
        "VOYAGER_DATA_DIR": settings.VOYAGER_DATA_DIR,
    }


def serving_this(log, **extra):
    """A server on the test's own database, which must then be a transactional one."""
    return _server(log, this_installation() | extra)


@contextmanager
def _server(log, environment):
    with running([*VOYAGER, "serve", "--port", "0"], log, **environment) as process:
        address = wait_for(lambda: re.search(r"is at (http://[\d.:]+)/", log.read_text()), process, log)
        yield Server(address[1], Path(environment["VOYAGER_DATA_DIR"]), log, process)


def _environment(extra):
    inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    return inherited | {name: str(value) for name, value in extra.items()}
