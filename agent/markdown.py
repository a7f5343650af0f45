"""Replies as HTML. They can repeat anything that a traveller, a source or the model wrote."""

import re

import nh3
from django.utils.html import linebreaks
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

LONGEST_TEXT = 30_000
LONGEST_HTML = 150_000  # a small table can expand enormously
QUICK_TEXT = 1500

_MARKDOWN = MarkdownIt("js-default").disable("image")
_CLEANER = nh3.Cleaner(
    tags={
        *("p", "br", "hr", "strong", "em", "s", "a", "code", "pre", "blockquote", "ul", "ol", "li"),
        *("h1", "h2", "h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"),
    },
    attributes={"a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https"},
    link_rel="noopener noreferrer nofollow",
    set_tag_attribute_values={"a": {"target": "_blank"}},
)

# Such a line ends every block before it, unless there is a code fence or a link's definition about.
_FRESH_START = re.compile(r"\n\n(?=[^\W\d_]|\*\*\w|#)")
_FAR_REACHING = ("```", "~~~", "]:")


def to_html(text: str) -> SafeString:
    text = text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"
    html = _CLEANER.clean(_MARKDOWN.render(text))
    return mark_safe(html if len(html) <= LONGEST_HTML else linebreaks(text, autoescape=True))


class Growing:
    """`to_html` for a reply that is streaming: its finished paragraphs are drawn only once."""

    def __init__(self) -> None:
        self._drawn: dict[str, str] = {}

    def to_html(self, text: str) -> SafeString:
        parts = _parts(text)
        self._drawn = {part: self._drawn.get(part) or to_html(part) for part in set(parts)}
        html = "".join(self._drawn[part] for part in parts)
        return mark_safe(html) if len(html) <= LONGEST_HTML else to_html(text)

    def is_quick(self, text: str) -> bool:
        """Whether what is new is short, and holds no table."""
        new = "".join(part for part in _parts(text) if part not in self._drawn)
        return len(new) <= QUICK_TEXT and "|" not in new


def _parts(text: str) -> list[str]:
    if len(text) > LONGEST_TEXT or any(mark in text for mark in _FAR_REACHING):
        return [text]
    return _FRESH_START.split(text)
