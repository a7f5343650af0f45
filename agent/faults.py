"""Logging a fault without what the traveller wrote."""

import logging
import traceback


def log_fault(logger: logging.Logger, what: str, error: BaseException) -> None:
    """The type and the stack only: an exception's own message often quotes its input."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s failed with %s\n%s", what, type(error).__name__, stack)
