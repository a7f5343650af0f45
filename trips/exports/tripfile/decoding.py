"""From bytes, as editors save them, to JSON values."""

import json
import re
from decimal import Decimal, InvalidOperation

MAX_BYTES = 5_000_000
MAX_DEPTH = 20
MAX_DIGITS = 400  # of a number written out in full: a little more than any float has
MAX_VALUES = 10_000  # in one entry, such as an item or the brief: validation reports every fault in it
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class TripFileError(Exception):
    """A file that can't be read. The message names the field, and is written for whoever brought it."""


def decode(data: bytes) -> dict[str, object]:
    if len(data) > MAX_BYTES:
        raise TripFileError(f"The file is too large: the limit is {MAX_BYTES // 10**6} MB.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TripFileError(f"Line {line} isn't Unicode text. Save the file as UTF-8.") from None
    if text.lstrip().startswith("```"):  # copied from a chat, with its code fence
        text = text.strip().removeprefix("```json").strip("`")
    if not text.strip():
        raise TripFileError("The file is empty.")
    try:
        document = json.loads(text, parse_float=_decimal, parse_constant=str, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise TripFileError(f"The file isn't valid JSON at {where}: {_cause(error)}.") from None
    except (ValueError, InvalidOperation, RecursionError):
        raise TripFileError("The file has a number too long, or nesting too deep, to be a trip.") from None
    if isinstance(document, dict) and "turns" in document and "format" not in document:
        document = document.get("trip")  # what `voyager plan --json` printed
    if not isinstance(document, dict):
        raise TripFileError("The file must hold one JSON object, with “format” and “stops”.")
    _require_storable(document, ())
    return document


def path_text(path: tuple[str | int, ...]) -> str:
    """Such as "items[2].price"."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part[:40]}" for part in path).lstrip(".")


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if before.endswith(",") and after.startswith(("}", "]")):
        return "remove the comma before it"
    return error.msg


def _decimal(text: str) -> Decimal:
    """Turning 1e999999999 into an integer, as a field may, would take hours."""
    number = Decimal(text)
    if len(text) > MAX_DIGITS or abs(number.adjusted()) > MAX_DIGITS:
        raise TripFileError(f"The number {text[:40]} has more than the limit of {MAX_DIGITS} digits.")
    return number


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if _UNSTORABLE.search(key):
            raise TripFileError(f"{key[:40]!a}: this name has a character that isn't text.")
        if fields.setdefault(key, value) != value:
            raise TripFileError(f"{key[:40]}: given twice in one object, with different values.")
    return fields


def _require_storable(value: object, path: tuple[str | int, ...]) -> int:
    """Returns how many values it holds, with itself."""
    if len(path) > MAX_DEPTH:
        raise TripFileError(f"{path_text(path[:3])}: nested too deeply. The limit is {MAX_DEPTH} levels.")
    size = 1
    if isinstance(value, str):
        if _UNSTORABLE.search(value):
            raise TripFileError(f"{path_text(path)}: has a character that isn't text.")
    elif isinstance(value, dict | list):
        holds_entries = not path or (len(path) == 1 and isinstance(value, list))
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            size += _require_storable(part, (*path, key))
            if size > MAX_VALUES and not holds_entries:
                raise TripFileError(f"{path_text(path)}: holds more than the limit of {MAX_VALUES:,} values.")
    return size
