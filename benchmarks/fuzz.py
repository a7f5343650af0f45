"""Damaged input for every parser and page: `python -m benchmarks.fuzz --seconds 60 --seed 1`.

The targets, and what must hold of each, are in tests/bad_input. The CPU time is shared evenly between them. A
finding is an exception, a broken property, or an input that takes over `--patience` seconds of CPU.
The run has 2 GB of address space. An input that can't be interrupted ends the run with a traceback, and
`--verbose` names it.
Runs on a scratch SQLite, or on VOYAGER_TEST_DATABASE_URL where that is set.
"""

import argparse
import faulthandler
import logging
import os
import resource
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from time import process_time
from typing import TYPE_CHECKING

import django

if TYPE_CHECKING:
    from tests.bad_input.targets import Target

ROOT = Path(__file__).resolve().parents[1]
MOST_BYTES = 2 * 2**30
WATCHDOG_PATIENCES = 12  # it goes by the wall clock, which a busy machine stretches


class Hang(BaseException):
    """Not an `Exception`, so that the product can't catch it."""


@dataclass
class Tally:
    tried: int = 0
    slowest: tuple[float, int] = (0, 0)  # seconds, and the input's number
    findings: set[str] = field(default_factory=set)  # places in the code


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="Only these.")
    parser.add_argument("--seconds", type=float, default=60, help="Of CPU, in all.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--patience", type=float, default=5, help="Seconds of CPU for one input.")
    parser.add_argument("--replay", type=int, metavar="N", help="Print input N, and try it alone.")
    parser.add_argument("--verbose", action="store_true", help="Name each input before trying it.")
    options = parser.parse_args()
    cap_memory()
    with scratch_database():
        targets = chosen(options.targets)
        if options.replay is not None:
            for target in targets:
                print(ascii(given := target.input(options.seed, options.replay)))
                with time_limit(options.patience):
                    target.check(given)
            return
        findings = 0
        print(f"{'Target':14}{'Inputs':>8}{'Slowest, ms':>13}{'Its number':>12}{'Findings':>10}")
        for target in targets:
            tally = fuzz(target, options.seconds / len(targets), options)
            seconds, number = tally.slowest
            print(
                f"{target.name:14}{tally.tried:8,}{seconds * 1000:13,.0f}{number:12}{len(tally.findings):10}",
                flush=True,
            )
            findings += len(tally.findings)
    sys.exit(findings > 0)


def cap_memory() -> None:
    """A runaway input then gets a MemoryError, and the machine is spared."""
    limits = resource.getrlimit(resource.RLIMIT_AS)
    most = min([MOST_BYTES, *(limit for limit in limits if limit != resource.RLIM_INFINITY)])
    resource.setrlimit(resource.RLIMIT_AS, (most, most))


@contextmanager
def scratch_database() -> Iterator[None]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection
    from django.test.utils import setup_test_environment

    setup_test_environment()
    logging.disable(logging.WARNING)
    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        yield
    finally:
        if connection.vendor == "postgresql":  # it won't drop a database that idle worker threads have open
            connection.cursor().execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        connection.creation.destroy_test_db(name, verbosity=0)


def chosen(names: list[str]) -> list["Target"]:
    from tests.bad_input.pages import Site
    from tests.bad_input.targets import PARSERS, through

    needs_site = not names or set(names) - {target.name for target in PARSERS}
    known = {target.name: target for target in (*PARSERS, *(through(Site()) if needs_site else ()))}
    if unknown := set(names) - known.keys():
        sys.exit(f"No target is called {' or '.join(unknown)}. There are: {', '.join(known)}.")
    return [known[name] for name in names or known]


def fuzz(target: "Target", seconds: float, options: argparse.Namespace) -> Tally:
    tally, until = Tally(), process_time() + seconds
    for number in count():
        if options.verbose:
            print(target.name, number, file=sys.stderr)
        given, began = target.input(options.seed, number), process_time()
        try:
            with time_limit(options.patience):
                target.check(given)
        except (Exception, Hang) as error:
            if (place := place_of(error)) not in tally.findings:
                tally.findings.add(place)
                print(f"  {target.name} {number} at {place}: {error!a:.400}, from {given!a:.300}", flush=True)
        tally.tried += 1
        tally.slowest = max(tally.slowest, (process_time() - began, number))
        if process_time() > until:
            break
    return tally


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise Hang(f"over {seconds:g} s")

    # No signal handler stops compiled code, another thread or a deadlock. The watchdog stays set for the
    # next input to renew, so that a thread left running can't hold up the exit either.
    faulthandler.dump_traceback_later(seconds * WATCHDOG_PATIENCES, exit=True)
    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def place_of(error: BaseException) -> str:
    """The innermost line of Voyager's own, or of a property."""
    frames = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    ours = [(path.relative_to(ROOT), line) for path, line in frames if path.is_relative_to(ROOT)]
    places = [f"{path}:{line}" for path, line in ours if path.parts[0] not in (".venv", "benchmarks")]
    return places[-1] if places else "outside Voyager"


if __name__ == "__main__":
    main()
