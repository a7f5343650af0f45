import errno
import socket
import threading
from ipaddress import IPv4Address
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, connection

from voyager import database, logs
from voyager.pages import admins
from voyager.serving import addresses, background, deployment

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = "Serve Voyager."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=HOST, help=f"The IP address to listen on. Default {HOST}.")
        parser.add_argument("--port", type=int, default=8000, help="Default 8000; 0 picks a free one.")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        if mistake := deployment.fatal_mistake():
            raise CommandError(mistake)
        _require_database()
        listener = _listen(host, port)
        url = _url_of(listener)

        # Importing Daphne installs Twisted's reactor, which `voyager serve --help` has no need of.
        from voyager.serving import server

        lines = [f"Voyager is at {url}/ (Ctrl+C stops it)", f"Data folder: {settings.VOYAGER_DATA_DIR}"]
        if settings.VOYAGER_SITE_URL != addresses.DEFAULT_SITE:
            url = settings.VOYAGER_SITE_URL
            lines.append(f"Travellers reach it at {url}/")
        elif not addresses.is_loopback(host):
            lines.append("For other machines to use it, set VOYAGER_SITE_URL to the address that they type.")
        if (path := admins.first_admin_path()) and settings.VOYAGER_LOG_FORMAT == "json":
            # Such output is collected and kept, which is no place for the link.
            lines.append("To become the admin, run `voyager createsuperuser`.")
        elif path:
            lines.append(f"To become the admin, open this link. It works once: {url}{path}")
        connection.close()
        threading.excepthook = logs.log_thread_failure

        def ready() -> None:
            self.stdout.write("\n".join(lines))
            self.stdout.flush()
            threading.Thread(target=background.warm_up, daemon=True).start()
            if not settings.REDIS_URL:
                threading.Thread(target=background.run_periodic_jobs, daemon=True).start()

        server.run(listener, ready=ready)


def _require_database() -> None:
    try:
        outdated = database.needs_migrating()
    except OperationalError as error:
        raise CommandError(f"Can't reach the database. Check DATABASE_URL. ({error})") from error
    if outdated:
        raise CommandError("The database is out of date. Run `voyager migrate` first.")


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"A port is a number from 0 to 65535, not {port}.")
    try:
        address = IPv4Address(HOST if host == "localhost" else host)
    except ValueError:
        raise CommandError(f"--host takes an IPv4 address, such as 0.0.0.0 for all, not {host!r}.") from None
    try:
        listener = socket.create_server((str(address), port), backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise CommandError(f"{host} isn't an address of this machine.") from error
        problem = (
            "is already in use" if error.errno == errno.EADDRINUSE else f"can't be used ({error.strerror})"
        )
        raise CommandError(f"Port {port} {problem}. Choose another with `voyager serve --port N`.") from error
    listener.setblocking(False)
    return listener


def _url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()
    return f"http://{HOST if IPv4Address(host).is_unspecified else host}:{port}"
