"""What a web search returns, made safe to keep and show, whoever did the searching."""

import re
from urllib.parse import urlsplit

from providers.facts import WebPage

LONGEST_TITLE, LONGEST_URL, LONGEST_EXCERPT = 150, 1000, 1500


def web_page(title: object, url: object, excerpt: object = "") -> WebPage | None:
    """None unless the address is an ordinary http(s) one."""
    if not isinstance(url, str) or len(url) > LONGEST_URL or not url.isprintable():
        return None
    if not re.fullmatch(r"https?://[^\s<>\\]+", url) or not (site := site_of(url)):
        return None
    return WebPage(
        title=plain(title, LONGEST_TITLE) or site, url=url, excerpt=plain(excerpt, LONGEST_EXCERPT)
    )


def site_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def plain(text: object, longest: int) -> str:
    """One line with no control characters, cut between words so that no number is cut short."""
    if not isinstance(text, str):
        return ""
    line = "".join(filter(str.isprintable, " ".join(text[: longest * 4].split())))
    return line if len(line) <= longest else f"{line[: longest - 1].rsplit(' ', 1)[0]}…"
