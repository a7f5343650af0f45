"""An article's wikitext, read into listings of plain text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, HTMLEntity, Node, Tag, Template, Text, Wikilink

from providers.geo import Position

_MAX_PAGE = 600_000  # characters: about twice the longest article
_MAX_FIELD = 2000
_TYPES = ("see", "do", "buy", "eat", "sleep")
LISTING_TEMPLATES = (*_TYPES, "drink", "go", "event", "marker", "listing")
_UNITS = {"km": "km", "m": "m", "mi": "miles", "ft": "ft", "ha": "ha", "kilometer": "km", "meter": "m"}
_HEADING = re.compile(r"^(={2,5})([^=\n].*?)=+[ \t]*$", re.MULTILINE)
_GEO = re.compile(r"\{\{\s*geo\s*\|\s*(?:lat\s*=\s*)?(-?[\d.]+)\s*\|\s*(?:long\s*=\s*)?(-?[\d.]+)", re.I)
_PARAGRAPH = re.compile(r"\n(\w.*)")
_LINK = re.compile(r"\[\[([^\[\]|#{}<>:\n]{1,150})[\]|#]")
_REGION = re.compile(r"\|\s*region\d+(?:name|items)\s*=(.*)")
_NOT_FOR_VISITING = ("get in", "get around", "go next", "connect", "cope", "stay", "learn", "work", "drink")


@dataclass(frozen=True, kw_only=True)
class Listing:
    type: str
    page: str
    section: str  # "See"
    heading: str  # "Museums", or the section again
    preamble: str  # the paragraph that leads into its list
    order: int  # among the listings of its type on its page
    name: str
    alt: str
    position: Position | None
    hours: str
    price: str
    content: str
    image: str
    wikidata: str
    wikipedia: bool
    url: str  # of its own site; empty if that is marked as dead
    dead_link: bool


class Article:
    def __init__(self, title: str, wikitext: str) -> None:
        self.title = title
        self.text = re.sub(r"<!--.*?(?:-->|\Z)", "", wikitext[:_MAX_PAGE], flags=re.DOTALL)

    @property
    def is_disambiguation(self) -> bool:
        return bool(re.search(r"\{\{\s*disamb(ig|iguation)?\s*[|}]", self.text, re.I))

    @property
    def is_region(self) -> bool:
        return bool(re.search(r"\{\{\s*(outline|usable|guide|star|extra)(region|country)", self.text, re.I))

    @property
    def is_country(self) -> bool:
        return bool(re.search(r"\{\{\s*(outline|usable|guide|star)country", self.text, re.I))

    @cached_property
    def position(self) -> Position | None:
        """As the page states it, or else the middle of its listings."""
        if (stated := _GEO.search(self.text)) and (position := _position(*stated.groups())):
            return position
        known = sorted((each.position for each in self.listings if each.position), key=lambda at: at.lat)
        return known[len(known) // 2] if known else None

    @cached_property
    def links(self) -> list[str]:
        return _links(self.text)

    @property
    def parts(self) -> list[str]:
        """The pages of its districts, or of a region's towns, the most often linked first."""
        titles = [title for title in self.links if title.startswith(f"{self.title}/")]
        titles += _links("\n".join(_REGION.findall(self.text)))
        if self.is_region:
            for section, _, text in self.sections():
                if re.match(r"cities|towns|villages|other destinations", section, re.I):
                    titles += [first for line in text.splitlines() for first in _links(line)[:1]]
        return sorted(dict.fromkeys(titles), key=lambda title: -self.links.count(title))

    @property
    def prose(self) -> str:
        """What the page says in its own voice, to see which sights it dwells on."""
        text = "\n".join(text for section, _, text in self.sections() if _is_for_visiting(section))
        return re.sub(r"\{\{\s*(see|do|buy|eat|sleep|listing)\b(?:[^{}]|\{\{[^{}]*\}\})*+\}\}", "", text)

    @cached_property
    def listings(self) -> list[Listing]:
        found: list[Listing] = []
        for section, heading, text in self.sections():
            if "{{" not in text or not _is_for_visiting(section):
                continue
            nodes = mwparserfromhell.parse(text, skip_style_tags=True).nodes
            preamble = ""
            for index, node in enumerate(nodes):
                if isinstance(node, Text) and (paragraphs := _PARAGRAPH.findall(str(node))):
                    preamble = tidy(paragraphs[-1])[-200:]
                if isinstance(node, Template) and (kind := _type_of(node, section)):
                    order = sum(each.type == kind for each in found)
                    after = _rest_of_line(nodes[index + 1 : index + 40])
                    found.append(_listing(node, after, kind, self.title, section, heading, preamble, order))
        return [listing for listing in found if listing.name]

    def sections(self) -> Iterator[tuple[str, str, str]]:
        """Each stretch of text, with its top-level section and the headings below that."""
        lead, *rest = _HEADING.split(self.text)
        yield "", "", lead
        above: dict[int, str] = {}
        for marks, heading, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            above = {level: name for level, name in above.items() if level < len(marks)}
            above[len(marks)] = heading.strip()
            yield above.get(2, ""), " / ".join(name for level, name in above.items() if level > 2), text


def _is_for_visiting(section: str) -> bool:
    return not section.lower().startswith(_NOT_FOR_VISITING)


def _links(text: str) -> list[str]:
    return [title for target in _LINK.findall(text) if (title := " ".join(target.replace("_", " ").split()))]


def _type_of(template: Template, section: str) -> str:
    name = str(template.name).strip().lower()
    if name in ("listing", "marker"):
        name = field(template, "type").lower()
        # A colour may stand for a type, so the section is the better guide.
        if name not in (*_TYPES, "go", "drink", "city", "vicinity"):
            name = section.lower().partition(" ")[0]
    return name if name in _TYPES else ""


def _rest_of_line(nodes: list[Node]) -> str:
    """Markers, and some listings, are described by the sentence that they stand in."""
    said = ""
    for node in nodes:
        line, ended, _ = plain(node).partition("\n")
        said += line
        if ended:
            break
    return tidy(said)


def _listing(
    template: Template,
    after: str,
    kind: str,
    page: str,
    section: str,
    heading: str,
    preamble: str,
    order: int,
) -> Listing:
    name, wikipedia = field(template, "name"), field(template, "wikipedia")
    alt, wikidata, url = field(template, "alt"), field(template, "wikidata"), field(template, "url")
    if re.match(r"(is|was|has|are|offers)\b", after):
        after = f"{name} {after}"
    elif re.match(r"[-–—:.]|[A-Z]", after):
        after = after.lstrip("-–—:. ")
    else:
        after = ""
    dead_link = "{{dead link" in str(template).lower()
    return Listing(
        type=kind,
        page=page,
        section=section if re.fullmatch(r"\w+", section, re.ASCII) else "",
        heading=heading,
        preamble=preamble,
        order=order,
        name=(name or re.sub(r" \(.*", "", wikipedia.replace("_", " ")))[:120],
        alt=alt[:200],
        position=_position(field(template, "lat"), field(template, "long")),
        hours=field(template, "hours"),
        price=field(template, "price"),
        content=field(template, "content") or after[:1].upper() + after[1:_MAX_FIELD],
        image=re.sub(r"(?i)^(file|image):", "", field(template, "image")),
        wikidata=wikidata if re.fullmatch(r"Q\d{1,12}", wikidata) else "",
        wikipedia=bool(wikipedia),
        url=url if re.fullmatch(r"https?://[\w.-]+(/[!-~]{0,400})?", url) and not dead_link else "",
        dead_link=dead_link,
    )


def field(template: Template, name: str) -> str:
    value = template.get(name, None)
    return tidy("".join(map(plain, value.value.nodes)))[:_MAX_FIELD] if value is not None else ""


def plain(node: Node) -> str:
    match node:
        case Text():
            return re.sub(r"'{2,}", "", str(node))
        case HTMLEntity():
            return str(node.normalize())
        case Wikilink() if not re.match(r"\s*(file|image|category):", str(node.title), re.I):
            return "".join(map(plain, (node.text or node.title).nodes))
        case ExternalLink():
            return "".join(map(plain, node.title.nodes)) if node.title else "" if node.brackets else str(node)
        case Tag() if str(node.tag) != "ref":
            return "".join(map(plain, node.contents.nodes)) if node.contents else " "
        case Template():
            return _expanded(node)
    return ""


def _expanded(template: Template) -> str:
    """Templates for amounts and names keep their meaning. The rest are dropped."""
    name = str(template.name).strip()
    if name.lower() in LISTING_TEMPLATES:
        return field(template, "name")
    first = field(template, "1")
    if re.fullmatch(r"[A-Z]{3}", name) and first[:1].isdigit():
        return f"{name} {first}"
    if name.lower() == "convert":
        return f"{first} {field(template, '2')}"
    if name.lower() in _UNITS:
        return f"{first} {_UNITS[name.lower()]}"
    if name.upper() == "IATA":
        return first
    return {"lang": field(template, "2"), "nowrap": first, "station": first}.get(name.lower(), "")


def _position(lat: str, lon: str) -> Position | None:
    try:
        position = Position(float(lat), float(lon))
    except ValueError:
        return None
    return position if abs(position.lat) <= 90 and abs(position.lon) <= 180 else None


def tidy(text: str) -> str:
    """On one line, with no control characters."""
    line = " ".join(text.split())
    return line if line.isprintable() else "".join(c for c in line if unicodedata.category(c)[0] != "C")
