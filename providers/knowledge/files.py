"""The operator's own guides, read from Markdown and text files."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from django.utils.text import slugify

from providers import atlas
from providers.atlas import tables
from providers.knowledge.guides import Text
from providers.places import Place, PlaceKind

SUFFIXES = (".md", ".markdown", ".txt")
LARGEST_FILE = 1_200_000  # bytes: the longest document, in any encoding
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\s*\w+ *:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"\s*+(?:# ++(.+)|(.+)\n=+ *)(?:\n|\Z)")
_PADDING = r"(?i)\b(?:a|our|my|city|travel|guide|notes|tips)\b|\d+"


class UnreadableError(Exception):
    """Its message names the cause."""


def within(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def read(path: Path, place: Place | None = None, encoding: str = "") -> tuple[Place, Text]:
    body, stated = _decoded(path, encoding), {}
    if front := _FRONT_MATTER.match(body):
        pairs = re.findall(r"(?m)^(\w+) *:(.*)", front[1])
        stated = {key.lower(): value.strip().strip("\"'") for key, value in pairs}
        body = body[front.end() :]
    title = stated.get("title", "")
    if heading := _TITLE.match(body):
        title, body = title or heading[2] or heading[1].rstrip(" #"), body[heading.end() :]
    if not body.strip():
        raise UnreadableError("It has no text.")
    name = " ".join(re.split(r"[-_ ]+", path.stem))
    if not place and stated.get("place"):
        place = place_named(stated["place"])
    return place or _implied_place(title, name, path.resolve().parent.name), Text(
        slug=slugify(path.stem, allow_unicode=True)[:100] or "guide",
        title=title.strip() or name[:1].upper() + name[1:],
        body=body.strip(),
        source=stated.get("source", ""),
        source_url=stated.get("url", ""),
        licence=stated.get("licence") or stated.get("license", ""),
    )


def place_named(name: str) -> Place:
    if match := atlas.find(name, typos=False):
        return match.place
    close = "; or ".join(place.full_name for place in atlas.suggest(name))
    raise UnreadableError(f"The atlas has no place called “{name}”.{f' Did you mean {close}?' * bool(close)}")


def _decoded(path: Path, encoding: str) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise UnreadableError(f"Only {', '.join(SUFFIXES)} files are read.")
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UnreadableError(f"It is larger than the limit of {LARGEST_FILE:,} bytes.")
        # JSON's detector knows the byte order marks of UTF-8, UTF-16 and UTF-32.
        text = path.read_text(encoding or json.detect_encoding(path.read_bytes()))
    except OSError as error:
        raise UnreadableError(f"{error.strerror}.") from None
    except UnicodeError:
        problem = f"It isn't {encoding or 'UTF-8'}. Name its encoding, as in --encoding cp1252."
        raise UnreadableError(problem) from None
    except LookupError:
        raise UnreadableError(f"There is no text encoding called “{encoding}”.") from None
    if "\0" in text:
        raise UnreadableError("It isn't a text file.")
    return text.lstrip("\ufeff")


def _implied_place(*labels: str) -> Place:
    """Only a well-known place, since some hamlet shares its name with most words."""
    for name in (name for label in labels for name in _names_in(label)):
        match = atlas.find(name, typos=False) if len(name) > 3 else None
        entry = tables.entry(match.place.id) if match else None
        if entry and (entry.known or entry.place.kind is PlaceKind.COUNTRY):
            return entry.place
    raise UnreadableError("Which place is it about? Give --place, or “place:” in its front matter.")


def _names_in(label: str) -> Iterator[str]:
    yield label
    yield from re.findall(r"\b(?:in|to|of|around) (.+)", label)
    yield " ".join(re.sub(_PADDING, "", label.partition(":")[0]).split())
