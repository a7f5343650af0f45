"""An installation of the benchmark's own, all on loopback, and gone afterwards."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.crowd import model
from tests import servers, services
from tests.isolation import isolate_environment

# The caps are still added up before each call, but the stand-in's imaginary bill mustn't reach them.
_CAPS = {"VOYAGER_DAILY_COST": "1000000", "VOYAGER_USER_DAILY_COST": "1000000"}
_TROUBLE = re.compile(r"WARNING|ERROR|CRITICAL|Traceback")


@dataclass
class Installation:
    claude: model.Model
    urls: list[str] = field(default_factory=list)
    servers: list[psutil.Process] = field(default_factory=list)
    services: dict[str, psutil.Process] = field(default_factory=dict)
    trips: dict[str, list[str]] = field(default_factory=dict)  # the cookies of each one's members
    logs: list[Path] = field(default_factory=list)

    def log(self) -> str:
        return "".join(path.read_text() for path in self.logs)

    def complaints(self) -> list[str]:
        return [line for line in self.log().splitlines() if _TROUBLE.search(line)]


@contextmanager
def installed(*, processes: int, people: int, embedded: bool, pace: model.Pace) -> Iterator[Installation]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="voyager-load-")))
        isolate_environment(str(folder))
        made = Installation(stack.enter_context(model.serving(pace)))
        made.services["Claude's stand-in"] = psutil.Process(made.claude.pid)
        environment = made.claude.environment | _CAPS
        if not embedded:
            postgres = stack.enter_context(services.postgres(max_connections=50 * processes))
            redis = stack.enter_context(services.redis())
            environment |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
            made.services["PostgreSQL"] = psutil.Process(postgres.process.pid)
            made.services["Redis"] = psutil.Process(redis.process.pid)
        seeded = folder / "trips.json"
        seeding = f"from benchmarks.crowd.seeding import seed; seed({people}, {str(seeded)!r})"
        for command in (["migrate"], ["shell", "-c", seeding]):
            done = servers.run_voyager(*command, **environment)
            assert done.returncode == 0, done.stderr
        made.trips = json.loads(seeded.read_text())
        for number in range(processes):
            log = folder / f"server-{number}.log"
            command = [*servers.VOYAGER, "serve", "--port", "0"]
            process = stack.enter_context(servers.running([*_on_core(number), *command], log, **environment))
            made.urls.append(servers.wait_for(lambda log=log: _address_in(log), process, log))
            made.servers.append(psutil.Process(process.pid))
            made.logs.append(log)
        yield made


def _on_core(number: int) -> list[str]:
    """A core for each server, as docs/deploying/scaling.md advises."""
    if not shutil.which("taskset"):
        return []
    cores = sorted(os.sched_getaffinity(0))
    return ["taskset", "--cpu-list", str(cores[number % len(cores)])]


def _address_in(log: Path) -> str | None:
    found = re.search(r"is at (http://127\.0\.0\.1:\d+)/", log.read_text())
    return found and found[1]
