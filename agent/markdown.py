"""Replies as HTML. They can repeat anything that a traveller, a source or the model wrote."""

import nh3
from django.utils.html import linebreaks
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

LONGEST_TEXT = 30_000
LONGEST_HTML = 150_000  # a small table can expand enormously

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


def to_html(text: str) -> SafeString:
    text = text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"
    html = _CLEANER.clean(_MARKDOWN.render(text))
    return mark_safe(html if len(html) <= LONGEST_HTML else linebreaks(text, autoescape=True))
