"""Django's PostgreSQL backend, with a pool that rides out a restart.

The pool's own health check waits longer after each dead connection that it finds, and while the server is
away it keeps every caller for as long as it would if it were merely busy.
"""

import threading
from typing import Any

import psycopg
from django.db.backends.postgresql import base

_in_doubt = threading.Event()


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if not self.pool:
            return super().get_new_connection(conn_params)
        while True:
            if _in_doubt.is_set():
                psycopg.connect(**conn_params).close()  # raises at once if the server is still away
                _in_doubt.clear()
            connection = super().get_new_connection(conn_params)
            if _is_alive(connection):
                return connection
            _in_doubt.set()
            connection.close()
            self.pool.putconn(connection)

    def close(self) -> None:
        if self.connection is not None and self.connection.broken:
            _in_doubt.set()
        super().close()


def _is_alive(connection: psycopg.Connection[Any]) -> bool:
    """With no round trip: a server that hung up left a farewell to read, and then the stream's end."""
    try:
        connection.pgconn.consume_input()
        connection.pgconn.consume_input()
    except psycopg.OperationalError:
        return False
    return True
