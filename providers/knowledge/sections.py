"""A Markdown document, cut at its headings: as HTML for its page, and as plain text for retrieval."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

import nh3
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.token import Token

LONGEST_PASSAGE = 1200
LONGEST_HEADING = 200
_IDS_OF_EVERY_PAGE = ("main", "messages", "request-failed")
_MARKDOWN = MarkdownIt("js-default")
_TAGS = {
    *("p", "br", "hr", "strong", "em", "s", "a", "code", "pre", "blockquote", "ul", "ol", "li"),
    *("table", "thead", "tbody", "tr", "th", "td"),
}


@dataclass
class Section:
    anchor: str
    level: int = 0
    headings: tuple[str, ...] = ()  # its own comes last; what precedes the first heading has none
    tokens: list[Token] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""

    @property
    def html(self) -> SafeString:
        return mark_safe(
            nh3.clean(
                _MARKDOWN.renderer.render(self.tokens, _MARKDOWN.options, {}),
                tags=_TAGS,
                attributes={"a": {"href"}, "ol": {"start"}},
                url_schemes={"http", "https", "mailto", "tel"},
            )
        )

    def passages(self) -> list[str]:
        """Its plain text, in pieces that end with a paragraph where they can."""
        pieces: list[str] = []
        for line in self._lines():
            for part in textwrap.wrap(line, LONGEST_PASSAGE):
                if pieces and len(pieces[-1]) + len(part) < LONGEST_PASSAGE:
                    pieces[-1] += f"\n{part}"
                else:
                    pieces.append(part)
        return pieces

    def _lines(self) -> Iterator[str]:
        """One for each paragraph, item of a list and row of a table."""
        cells: list[str] = []
        for before, token in zip([None, *self.tokens], self.tokens, strict=False):
            if before and before.type in ("th_open", "td_open"):
                cells.append(_plain(token))
            elif token.type == "tr_close":
                yield " · ".join(cells)
                cells = []
            elif token.type == "inline":
                yield _plain(token)
            elif token.type in ("fence", "code_block"):
                yield token.content


def split(markdown: str) -> list[Section]:
    sections = [Section("text")]
    above: list[Section] = []
    taken = {"text", *_IDS_OF_EVERY_PAGE}
    # Each slug counts on from where it stopped, so that thousands of like headings take linear time.
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
    tokens = iter(_MARKDOWN.parse(markdown))
    for token in tokens:
        if token.type != "heading_open" or token.level:
            sections[-1].tokens.append(token)
            continue
        heading, _closing = _plain(next(tokens))[:LONGEST_HEADING], next(tokens)
        level = int(token.tag[1])
        above = [section for section in above if section.level < level]
        slug = slugify(heading, allow_unicode=True)[:60] or "section"
        anchor = next(name for n in numbers[slug] if (name := f"{slug}-{n}" if n > 1 else slug) not in taken)
        taken.add(anchor)
        sections.append(Section(anchor, level, (*(section.heading for section in above), heading)))
        above.append(sections[-1])
    return [section for section in sections if section.headings or section.tokens]


def _plain(inline: Token) -> str:
    return "".join(
        " " if child.type.endswith("break") else child.content
        for child in inline.children or ()
        if child.type != "image"
    )
