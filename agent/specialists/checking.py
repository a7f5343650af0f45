"""From what a specialist said to findings that can be passed on and kept."""

import json
import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt

from agent import guardrail, webpages
from agent.engines.base import EngineError, ToolReply
from agent.models import ToolCall, Turn
from agent.privacy.redactor import ALL_BUT_CONTACTS, Redactor
from agent.specialists.scratch import web_searches_left
from agent.storable import storable_text
from agent.tools.base import Findings
from agent.tools.withholding import loggable_for
from providers.web_pages import plain, web_page
from trips.planning import summary
from trips.planning.memos import LONGEST_MEMO, MOST_SOURCES

LONGEST_FINDINGS = 6000
MOST_LINES = 80
LEFT_OUT = "Voyager left out a statement that it couldn't confirm."

_MARKDOWN = MarkdownIt("js-default").disable("table")
_ADDRESS = r"https?://(?:[^\s<>()\[\]\"\\]|\([^\s()]*\))*[^\s<>()\[\]\"\\.,;:!?](?:\([^\s()]*\))?"
_LINK = re.compile(rf"!?\[([^\]]*)\]\(<?((?:[^\s()>]|\([^\s()]*\))*)>?[^)]*\)|({_ADDRESS})")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!^\d\.) (?=[A-Z])")


def checked(said: str, step: ToolCall, own: Sequence[ToolReply], heard: Sequence[ToolReply]) -> Findings:
    """`own` is what its own tools returned, and `heard` what all the turn's did."""
    turn = Turn.objects.select_related("trip", "author").get(pk=step.turn_id)
    plan = turn.trip.stored_plan
    searches = list(step.children.filter(name=webpages.SEARCH))
    pages = [page for search in searches for page in webpages.pages_of(search)]
    returned = json.dumps([[each.summary, each.data] for each in own], ensure_ascii=False, default=str)
    text, linked = _with_known_links(
        _cut(storable_text(said), LONGEST_FINDINGS), " ".join([returned, *(page.url for page in pages)])
    )
    text = Redactor.of(turn.author, plan).text(text, ALL_BUT_CONTACTS)
    sound = _sound(text, guardrail.evidence_for(turn, heard))
    if not sound.strip():
        raise EngineError("It found nothing that could be confirmed.")
    text = summary.paragraphs(sound, LEFT_OUT if sound != text else "")
    read = [page.url for page in pages if page.excerpt]
    sources = dict.fromkeys(url for url in (*linked, *read) if web_page("", url))
    # What it says with nothing looked up, such as that the trip has no dates yet, isn't worth a note.
    is_founded = bool(pages) or any(not each.failed for each in own)
    note = _cut(loggable_for(plan, "\n".join(_plain_lines(text))), LONGEST_MEMO) if is_founded else ""
    left = web_searches_left(turn.pk) if searches else None
    return Findings(text, note, tuple(sources)[:MOST_SOURCES], left)


def _with_known_links(text: str, returned: str) -> tuple[str, list[str]]:
    """A link stays only if a tool returned its address: a page could have dictated any other."""
    linked = []

    def known(link: re.Match[str]) -> str:
        url = link[2] or link[3] or ""
        if url and re.search(rf"{re.escape(url)}(?![\w/%-])", returned):
            linked.append(url)
            return link[0].removeprefix("!")
        return link[1] or ""

    return _LINK.sub(known, text), linked


def _sound(text: str, evidence: guardrail.Evidence) -> str:
    """Without the sentences that the guardrail would correct."""
    if not guardrail.check(text, evidence):
        return text
    lines: list[str] = []
    for line in text.split("\n"):
        kept: list[str] = []
        for sentence in _SENTENCE_END.split(line):
            # After what came before, of which it may be the sum.
            if not guardrail.check("\n".join([*lines, " ".join([*kept, sentence])]), evidence):
                kept.append(sentence)
        if kept:
            lines.append(" ".join(kept))
    return "\n".join(lines).strip()


def _plain_lines(markdown: str) -> Iterator[str]:
    bullet = ""
    for token in _MARKDOWN.parse(markdown):
        if token.type == "list_item_open":
            bullet = "• "
        parts = (" " if part.type.endswith("break") else part.content for part in token.children or [token])
        if line := plain("".join(parts), LONGEST_MEMO):
            yield bullet + line
            bullet = ""


def _cut(text: str, longest: int) -> str:
    """Between words, so that no number is cut short."""
    kept = "\n".join(text.split("\n")[:MOST_LINES])
    return text if kept == text and len(text) <= longest else f"{kept[: longest - 1].rsplit(' ', 1)[0]}…"
