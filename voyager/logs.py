"""Log lines, plain or JSON, without keys, the secrets that addresses can carry, or personal details.

A line's own figures are given as `extra={"fields": {...}}`. Other extras are dropped: libraries put whole
requests and a job's arguments there.
"""

import json
import logging
import re
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from threading import ExceptHookArgs
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

from agent import log_context
from agent.privacy.patterns import redact
from providers.services import without_keys

_SECRETS = re.compile(
    r"(/first-admin/|/password/reset/key/|/confirm-email/|/calendar/|/join/|/shared/"
    r"|[?&](?:api_key|key|token)=)(?!<)[^\s/&'\"]+"  # a route's <placeholder> is no secret
    r"|(://)[^\s/@]*:[^\s/@]+(?=@)"
)
# As Daphne describes a connection, with its query string or its client's address.
_CONNECTIONS = re.compile(r"<(WebRequest|WebSocketProtocol) .*>")
# Their messages speak of the machine. Any other may quote what a traveller wrote.
_OPERATIONAL = (OSError, OperationalError, ImproperlyConfigured, ImportError)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        first, newline, rest = _clean(super().format(record)).partition("\n")
        fields = "".join(f" {name}={value}" for name, value in _fields(record).items())
        return f"{first}{fields}{newline}{rest}"


class JsonFormatter(logging.Formatter):
    """Each value is cleaned before it is encoded, so that no redaction can break the JSON."""

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        errors = list(_chain(record.exc_info[1] if record.exc_info else None))
        for error in errors:
            message = _without_its_words(error, message)
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _clean(message),
            **_fields(record),
        }
        if errors:
            line["exception"] = _clean("\nwhich followed ".join(map(_described, errors)))
        return json.dumps(line)


def log_thread_failure(failure: ExceptHookArgs) -> None:
    """For `threading.excepthook`: Python's own prints the exception with nothing hidden."""
    logging.getLogger(__name__).error("A thread failed.", exc_info=failure.exc_value)


def _clean(text: str) -> str:
    text = _CONNECTIONS.sub(r"<\1>", without_keys(text))
    return redact(_SECRETS.sub(r"\1\2[hidden]", text))


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    """Ids are left as they are: a run of digits in one can look like a phone number."""
    own = {
        name: value if isinstance(value, int | float | None) else _clean(str(value))
        for name, value in getattr(record, "fields", {}).items()
    }
    return own | dict(log_context.current())


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ if error.__suppress_context__ else error.__context__


def _without_its_words(error: BaseException, message: str) -> str:
    """Celery and asyncio put the exception's repr in their own message, and Daphne ends with its words."""
    if isinstance(error, _OPERATIONAL):
        return message
    kind, words = type(error).__name__, str(error)
    if repr(error) in message:
        return message.replace(repr(error), kind)
    return message.removesuffix(words) + kind if words and message.endswith(words) else message


def _described(error: BaseException) -> str:
    words = f": {error}" if isinstance(error, _OPERATIONAL) else ""
    return f"{type(error).__name__}{words}\n{''.join(traceback.format_tb(error.__traceback__))}".rstrip()
