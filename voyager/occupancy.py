"""Keeping a restore apart from the servers and workers that share its data folder.

They would go on with the old secret key, and write what they remember into the restored tables.
An empty SQLite file is a lock that works on every system, and that ends with its process.
"""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager

from django.conf import settings

_until_exit = ExitStack()


class Occupied(Exception):
    pass


def join() -> None:
    """For a server or a worker, as it starts."""
    try:
        _until_exit.enter_context(_locked("BEGIN; SELECT * FROM sqlite_master"))
    except Occupied:
        sys.exit("A backup is being restored. Start again when that has finished.")


def alone() -> AbstractContextManager[None]:
    return _locked("BEGIN EXCLUSIVE")


@contextmanager
def _locked(statements: str) -> Iterator[None]:
    with ExitStack() as held:
        try:
            lock = sqlite3.connect(settings.VOYAGER_DATA_DIR / "running.lock", timeout=0)
            held.enter_context(closing(lock)).executescript(statements)
        except sqlite3.OperationalError as error:
            # Any other failure is no reason to stop: with its keys in settings, the folder can be read-only.
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Occupied from None
        yield
