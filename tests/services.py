"""A private PostgreSQL or Redis on a free loopback port, which its owner may stop and start again."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from contextlib import contextmanager
from pathlib import Path

import psycopg
import redis as redis_client


class Service(ABC):
    """Stopping keeps the port and the files, so `url` holds throughout."""

    url: str
    _stop_signal: signal.Signals

    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "log"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.process = None

    def start(self, seconds=60):
        if self.process:
            return
        with self.log.open("a") as output:
            self.process = self._spawn(stdout=output, stderr=subprocess.STDOUT, cwd=self.folder)
        deadline = time.monotonic() + seconds
        while not self._answers():
            assert self.process.poll() is None, f"The service ended:\n{self.log.read_text()}"
            assert time.monotonic() < deadline, f"The service never answered:\n{self.log.read_text()}"
            time.sleep(0.05)

    def stop(self):
        if self.process:
            self.process.send_signal(self._stop_signal)
            self.process.wait(60)
            self.process = None

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @abstractmethod
    def _spawn(self, **options): ...

    @abstractmethod
    def _answers(self): ...


class Postgres(Service):
    _stop_signal = signal.SIGINT  # A fast shutdown, as `pg_ctl restart` makes.

    def __init__(self, folder, settings):
        super().__init__(folder)
        self.url = f"postgres://voyager@127.0.0.1:{self.port}/postgres"
        self._settings = {"listen_addresses": "127.0.0.1", "port": self.port, "fsync": "off"} | settings
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        options = [
            "--username",
            "voyager",
            "--auth",
            "trust",
            "--encoding",
            "UTF8",
            "--locale",
            "C.UTF-8",
            "--no-sync",
        ]
        command = [postgres_program("initdb"), "-D", "data", *options]
        subprocess.run(command, cwd=folder, user=self._user, check=True, stdout=subprocess.DEVNULL)

    def _spawn(self, **options):
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        command = [postgres_program("postgres"), "-D", "data", "-k", self.folder, *settings]
        return subprocess.Popen(command, user=self._user, **options)

    def _answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    """It saves nothing, so it comes back empty."""

    _stop_signal = signal.SIGTERM

    def __init__(self, folder):
        super().__init__(folder)
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def _spawn(self, **options):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return subprocess.Popen(command, **options)

    def _answers(self):
        try:
            with redis_client.Redis.from_url(self.url, retry=None) as client:
                return client.ping()
        except redis_client.ConnectionError:
            return False


def postgres_program(name):
    """Debian keeps these off the PATH, in a folder for each version."""
    installed = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    return max(installed, key=lambda path: float(path.parts[-3]), default=name)


def postgres(**settings):
    """`with postgres() as database`. Keywords are PostgreSQL's own settings, such as `max_connections`."""
    return _private(lambda folder: Postgres(folder, settings))


def redis():
    return _private(Redis)


@contextmanager
def _private(make):
    # Not pytest's folder, which the user that PostgreSQL runs as can't enter.
    with tempfile.TemporaryDirectory(prefix="voyager-service-") as folder:
        service = make(Path(folder))
        try:
            service.start()
            yield service
        finally:
            service.stop()
