"""The ids that every log line carries. They follow work into tasks and threads, as context variables do."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import Context, ContextVar
from types import MappingProxyType

_ids: ContextVar[Mapping[str, str | int]] = ContextVar("log_ids", default=MappingProxyType({}))


def current() -> Mapping[str, str | int]:
    return _ids.get()


@contextmanager
def bound(**ids: str | int) -> Iterator[None]:
    """Ids are logged as they are, with no redaction, so bind nothing else."""
    token = _ids.set({**current(), **ids})
    try:
        yield
    finally:
        _ids.reset(token)


def detached() -> Context:
    """A context with these ids and nothing more, for work that outlives its caller."""
    context = Context()
    context.run(_ids.set, current())
    return context
