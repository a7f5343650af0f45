import errno
import socket
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, connection

from voyager import admins, background, database

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = f"Serve Voyager on {HOST}."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="Default 8000; 0 picks a free one.")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        _require_database()
        listener = _listen(port)
        url = f"http://{HOST}:{listener.getsockname()[1]}"

        # Importing Daphne installs Twisted's reactor, which `voyager serve --help` has no need of.
        from voyager import server

        lines = [f"Voyager is at {url}/ (Ctrl+C stops it)", f"Data folder: {settings.VOYAGER_DATA_DIR}"]
        if path := admins.first_admin_path():
            lines.append(f"To become the admin, open this link. It works once: {url}{path}")
        connection.close()

        def ready() -> None:
            self.stdout.write("\n".join(lines))
            self.stdout.flush()
            Thread(target=background.warm_up, daemon=True).start()
            if not settings.REDIS_URL:
                Thread(target=background.run_periodic_jobs, daemon=True).start()

        server.run(listener, ready=ready)


def _require_database() -> None:
    try:
        outdated = database.needs_migrating()
    except OperationalError as error:
        raise CommandError(f"Can't reach the database. Check DATABASE_URL. ({error})") from error
    if outdated:
        raise CommandError("The database is out of date. Run `voyager migrate` first.")


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"A port is a number from 0 to 65535, not {port}.")
    try:
        listener = socket.create_server((HOST, port), backlog=1024)
    except OSError as error:
        problem = (
            "is already in use" if error.errno == errno.EADDRINUSE else f"can't be used ({error.strerror})"
        )
        raise CommandError(f"Port {port} {problem}. Choose another with `voyager serve --port N`.") from error
    listener.setblocking(False)
    return listener
