"""An article as Markdown for retrieval: its prose by section, and each listing under a heading of its own."""

import re
from collections.abc import Iterator

import mwparserfromhell
from mwparserfromhell.nodes import Node, Tag, Template

from providers.sources.wikivoyage._wikitext import LISTING_TEMPLATES, Article, field, plain, tidy

_DETAILS = {"address": "Address", "directions": "Directions", "hours": "Hours", "price": "Price"}
_BOXES = ("infobox", "warningbox", "cautionbox")
_SHORTEST_LISTING = 40  # a bare name says nothing alone, so it stays in its paragraph


def markdown(article: Article) -> str:
    blocks = []
    for section, subsection, wikitext in article.sections():
        path = [_text(each) for each in (section, *subsection.split(" / ")) if each]
        prose, listings = _read(wikitext)
        if prose:
            blocks += [*_heading(path), *map(_escaped, prose)]
        for name, text in listings:
            blocks += [*_heading([*(path or ["Understand"]), name]), _escaped(text)]
    return "\n\n".join(blocks)


def _read(wikitext: str) -> tuple[list[str], list[tuple[str, str]]]:
    prose, listings = "", []
    for node in mwparserfromhell.parse(wikitext, skip_style_tags=True).nodes:
        kind = str(node.name).strip().lower() if isinstance(node, Template) else ""
        if isinstance(node, Template) and kind in LISTING_TEMPLATES:
            name, text = field(node, "name"), _described(node)
            if name and len(text) - len(name) >= _SHORTEST_LISTING:
                listings.append((name, text))
            prose += name
        else:
            prose += "\n".join(_lines(node, kind))
    alone = {name for name, _ in listings}
    lines = (re.sub(r" ?\(\W*\)", "", tidy(line)) for line in prose.splitlines())
    return [line for line in lines if re.search(r"\w", line) and line.strip(" .") not in alone], listings


def _lines(node: Node, kind: str) -> Iterator[str]:
    if isinstance(node, Template) and kind == "regionlist":
        for number in re.findall(r"region(\d+)name", str(node)):
            name, items, about = (field(node, f"region{number}{p}") for p in ("name", "items", "description"))
            yield f"\n{name} ({items}): {about}\n"
    elif isinstance(node, Template) and kind in _BOXES:
        yield f"\n{': '.join(filter(None, (field(node, '1'), field(node, '2'))))}\n"
    elif isinstance(node, Tag) and str(node.tag) == "table":
        for row in re.split(r"\n\|-.*", str(node).partition("\n")[2].removesuffix("|}")):
            cells = (_text(cell).rpartition("|")[2] for cell in re.split(r"(?m)^[|!]\+?|\|\||!!", row))
            yield f"\n{' · '.join(cell for cell in cells if cell.strip(' -'))}\n"
    elif not (isinstance(node, Tag) and str(node.tag) in ("gallery", "mapframe", "maplink")):
        yield plain(node)


def _described(listing: Template) -> str:
    name, alt = field(listing, "name"), field(listing, "alt")
    details = (f"{label}: {value}" for key, label in _DETAILS.items() if (value := field(listing, key)))
    parts = (f"{name} ({alt})" if alt else name, field(listing, "content"), *details)
    return " ".join(part if part[-1] in ".!?" else f"{part}." for part in parts if part)


def _heading(path: list[str]) -> list[str]:
    return [f"## {_escaped(': '.join(path))}"] if path else []


def _text(wikitext: str) -> str:
    return tidy("".join(map(plain, mwparserfromhell.parse(wikitext, skip_style_tags=True).nodes)))


def _escaped(line: str) -> str:
    line = re.sub(r"[\\`*_\[\]<>#|~&]|^[-+=]", r"\\\g<0>", line)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", line)
