"""Why a tool's arguments were refused, in words from which a model can put them right."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

MAX_MISTAKES = 8


def explain(error: ValidationError, arguments: type[BaseModel]) -> str:
    mistakes = error.errors(include_url=False, include_input=False)[:MAX_MISTAKES]
    return " ".join(_sentence(mistake, arguments) for mistake in mistakes)


def _sentence(mistake: ErrorDetails, arguments: type[BaseModel]) -> str:
    field = ".".join(str(part)[:60] for part in mistake["loc"]) or "arguments"
    if mistake["type"] == "extra_forbidden":
        known = ", ".join(_fields_at(arguments, mistake["loc"][:-1])) or "none"
        return f"{field}: There is no such field. Allowed: {known}."
    return f"{field}: {mistake['msg'].removeprefix('Value error, ').rstrip('.')}."


def _fields_at(model: type[BaseModel], path: Sequence[int | str]) -> list[str]:
    for part in path:
        if field := model.model_fields.get(str(part)):
            model = next(_models_in(field.annotation), model)
    return list(model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if parts := get_args(annotation):
        for part in parts:
            yield from _models_in(part)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
