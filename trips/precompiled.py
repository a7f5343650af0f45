"""Queries that every turn makes many times, turned into SQL only once.

Building and compiling a small query takes three times as long as running it. So a decorated function is
called just once, with stand-ins for its positional arguments, which are strings, integers or times. It may
only hand them to the ORM. `None` and keyword arguments are passed as they are, and compiled for each case.
"""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, wraps
from types import NoneType
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Aggregate, DateTimeField, Expression, IntegerField, QuerySet, TextField, Value
from django.db.models.sql import Query, UpdateQuery

P = ParamSpec("P")
Row = TypeVar("Row")
Change = tuple[QuerySet[Any], dict[str, Any]]  # rows of one table, and what to set in them
Totals = QuerySet[Any, tuple[Any, ...]]

_SHAPES_HELD = 32  # for each function
_FIELDS = {str: TextField, int: IntegerField, datetime: DateTimeField}


def select(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """For a function that returns a queryset. Calling it gives the rows."""

    @_once_for_each_shape
    def compiled(*slots: Any, **shape: Any) -> tuple[QuerySet[Any, Row], _Statement]:
        queryset = build(*slots, **shape)
        return queryset, _Statement.of(queryset.query)

    @wraps(build)
    def rows(*values: P.args, **shape: P.kwargs) -> list[Row]:
        template, statement = compiled(values, shape)
        # The ORM still makes the rows, from a compiler that already has its answer.
        queryset, compiler = template.all(), copy(statement.compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: statement.bound_to(values)
        queryset.query.get_compiler = lambda using: compiler  # type: ignore[method-assign, assignment, misc]
        return list(queryset)

    return rows


def update(build: Callable[P, Change]) -> Callable[P, int]:
    """For a function that returns a `Change`. Calling it makes the change, and gives the number of rows."""

    @_once_for_each_shape
    def compiled(*slots: Any, **shape: Any) -> _Statement:
        queryset, changes = build(*slots, **shape)
        query = queryset.query.chain(UpdateQuery)
        query.add_update_values(changes)  # type: ignore[attr-defined]
        return _Statement.of(query)

    @wraps(build)
    def count(*values: P.args, **shape: P.kwargs) -> int:
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(*compiled(values, shape).bound_to(values))
            return int(cursor.rowcount)

    return count


def totals(queryset: QuerySet[Any], *aggregates: Aggregate) -> Totals:
    """`aggregate`, but as a queryset of one row, which doesn't run at once."""
    named = {f"total_{position}": each for position, each in enumerate(aggregates)}
    row: Totals = queryset.order_by().values(whole=Value(0)).annotate(**named).values_list(*named)
    return row


def _once_for_each_shape(work: Callable[..., Row]) -> Callable[[Sequence[Any], dict[str, Any]], Row]:
    @lru_cache(_SHAPES_HELD)
    def held(vendor: str, kinds: tuple[type, ...], /, **shape: Any) -> Row:
        slots = (None if kind is NoneType else _Slot(position, kind) for position, kind in enumerate(kinds))
        return work(*slots, **shape)

    def find(values: Sequence[Any], shape: dict[str, Any]) -> Row:
        return held(connections[DEFAULT_DB_ALIAS].vendor, tuple(map(type, values)), **shape)

    return find


class _Slot(Expression):
    def __init__(self, position: int, kind: type) -> None:
        fields = [field for known, field in _FIELDS.items() if issubclass(kind, known)]
        if not fields:
            raise TypeError(f"A precompiled query can't take a {kind.__name__}.")
        super().__init__(fields[0]())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


@dataclass(frozen=True)
class _Statement:
    compiler: Any
    sql: str
    parameters: Sequence[Any]

    @classmethod
    def of(cls, query: Query) -> "_Statement":
        compiler = query.get_compiler(DEFAULT_DB_ALIAS)
        return cls(compiler, *compiler.as_sql())

    def bound_to(self, values: Sequence[Any]) -> tuple[str, list[Any]]:
        connection = connections[DEFAULT_DB_ALIAS]
        return self.sql, [
            each.output_field.get_db_prep_value(values[each.position], connection)
            if isinstance(each, _Slot)
            else each
            for each in self.parameters
        ]
