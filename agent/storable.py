"""Text and JSON from outside, made fit to store: PostgreSQL refuses NUL, and UTF-8 lone surrogates."""

import math
from collections.abc import Mapping
from typing import Any

MAX_DEPTH = 20


def encodable(text: str) -> str:
    """Halves of a surrogate pair are joined where they meet, and replaced where they don't."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def storable_text(text: str) -> str:
    return encodable(text).replace("\x00", "")


def storable_json(value: Any, depth: int = MAX_DEPTH) -> Any:
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping | list | tuple) and not depth:
        return "…"
    if isinstance(value, Mapping):
        return {storable_text(str(key)): storable_json(part, depth - 1) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [storable_json(part, depth - 1) for part in value]
    return storable_text(str(value))
