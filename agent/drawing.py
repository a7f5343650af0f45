"""What one open page has still to be sent, and the fragments that bring it up to date."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from django.template.loader import render_to_string

from agent import markdown, spending, transcript, turns
from agent.lease import new_term
from agent.models import Turn
from trips import notices
from trips.access import Access
from trips.views.reading import Reading


@dataclass
class Backlog:
    everything: bool = False
    trip: bool = False
    overdue: bool = False  # the running turn has said nothing for as long as its lease
    turn_ids: set[int] = field(default_factory=set)
    notice_ids: set[int] = field(default_factory=set)
    texts: dict[int, str] = field(default_factory=dict)  # replies as they stream, by turn

    @property
    def is_only_text(self) -> bool:
        return not (self.everything or self.overdue or self.trip or self.turn_ids or self.notice_ids)


class _Reply:
    """A running turn's words, as the page has them."""

    def __init__(self, text: str = "", *, is_stored: bool = True) -> None:
        self.text, self.is_stored = text, is_stored
        self.markdown = markdown.Growing()

    def take(self, text: str) -> bool:
        """Whether it is news. What was read from the database can be ahead of what is still on its way."""
        if text == self.text or (self.is_stored and self.text.startswith(text)):
            return False
        self.text, self.is_stored = text, False
        return True


class Drawing:
    """It remembers just enough of what the page has, to send nothing older and nothing twice."""

    def __init__(self) -> None:
        self.lease_until: datetime | None = None  # of the turn that the page shows as running
        self._running: int | None = None
        self._reply = _Reply()
        self._streamed: dict[int, str] = {}  # of turns that the page doesn't have yet
        self._latest: tuple[object, ...] = ()  # how the latest turn stood
        self._version = ""  # of the page's header
        self._cards: set[str] = set()  # sent since that header
        self._early: dict[tuple[str, str], str] = {}  # the running turn's cards, by URL and version
        self._is_shared: bool | None = None

    def is_quick(self, backlog: Backlog) -> bool:
        """Whether `words` would draw all of it, and in too short a time to hold anyone up."""
        return backlog.is_only_text and all(map(self._reply.markdown.is_quick, backlog.texts.values()))

    def words(self, backlog: Backlog) -> Iterator[str]:
        """The running turn's reply, if it has changed. This needs no database."""
        if self._hear(backlog):
            reply = self._reply.markdown.to_html(self._reply.text)
            yield render_to_string(
                "agent/reply.html", {"turn_id": self._running, "reply": reply, "pushed": True}
            )

    def fragments(self, access: Access, backlog: Backlog) -> Iterator[str]:
        backlog.everything |= len(backlog.notice_ids) > transcript.NOTICES_A_PAGE
        if backlog.trip or backlog.everything:
            # What was said alone is marked as private for as long as there is company.
            backlog.everything |= self._is_shared not in (None, access.is_shared)
            self._is_shared = access.is_shared
        if backlog.overdue and self._running:
            backlog.turn_ids.add(self._running)
        if backlog.everything or backlog.overdue:
            turns.recover(access.trip)
        reading = Reading(access)
        if page := transcript.page_of(reading) if backlog.everything else self._changed(reading, backlog):
            yield from self._conversation(reading, backlog, page)
        else:
            yield from self._surroundings(reading, backlog)
        if backlog.notice_ids and not backlog.everything:
            posted = notices.shown_to(access).filter(pk__in=backlog.notice_ids)
            yield from self._entries(reading, transcript.Page(notices=list(posted)))

    def _hear(self, backlog: Backlog) -> bool:
        """Whether the running turn has said more."""
        self._streamed |= backlog.texts
        if self._running is None or self._running not in self._streamed:
            return False
        self.lease_until = new_term()  # its process is alive
        return self._reply.take(self._streamed.pop(self._running))

    def _surroundings(self, reading: Reading, backlog: Backlog) -> Iterator[str]:
        if backlog.trip:
            yield self._head(reading)
            yield _prompts(reading, next(iter(transcript.latest_turns(reading.access, 1)), None))
        yield from self.words(backlog)

    def _conversation(self, reading: Reading, backlog: Backlog, page: transcript.Page) -> Iterator[str]:
        self._hear(backlog)
        self._follow(page.latest, afresh=backlog.everything or backlog.overdue)
        # A new header makes the page fetch its open tab, which isn't worth doing for each search of a turn.
        if backlog.everything or backlog.trip or self._running is None:
            yield self._head(reading)
        yield from self._entries(reading, page)
        yield _prompts(reading, page.latest)
        if self._running is None:
            self._early = {}

    def _entries(self, reading: Reading, page: transcript.Page) -> Iterator[str]:
        if page.earlier:
            yield _draw(reading, "agent/placed.html", earlier=page.earlier)
        # The header that ends a turn calls for its cards again, and mostly nothing has changed them.
        early = {url: html for (url, version), html in self._early.items() if version == reading.version}
        for entry in transcript.entries(reading, page, self._cards | early.keys()):
            for card in entry.cards if isinstance(entry, transcript.Exchange) else ():
                if card.open and card.url not in self._cards:
                    card.html = card.html or early.get(card.url, "")
                if card.html:
                    self._cards.add(card.url)
                    self._early[card.url, reading.version] = card.html
            yield _draw(reading, "agent/placed.html", entries=[entry], version=self._version)

    def _changed(self, reading: Reading, backlog: Backlog) -> transcript.Page | None:
        """With the one before a new turn, to take away its Retry."""
        if not backlog.turn_ids:
            return None
        recent = transcript.latest_turns(reading.access, len(backlog.turn_ids) + 1)[::-1]
        latest = recent[-1] if recent else None
        if latest and backlog.turn_ids == {latest.pk}:
            missed_words = backlog.overdue and latest.reply != self._reply.text
            if _standing(latest) == self._latest and not (backlog.trip or missed_words):
                self.lease_until = latest.lease_until if latest.is_running else None
                return None  # The page has it as it is.
            if latest.pk == self._running:
                recent = [latest]
        return transcript.Page(recent, latest=latest)

    def _head(self, reading: Reading) -> str:
        if self._version != reading.version:
            self._version, self._cards = reading.version, set()
        return reading.draw("trips/head.html", pushed=True)

    def _follow(self, latest: Turn | None, *, afresh: bool) -> None:
        self._latest = _standing(latest) if latest else ()
        if latest and latest.is_running:
            # The stored reply is saved only now and then, so the streamed one is newer, unless some was lost.
            is_behind = afresh and latest.reply.startswith(self._reply.text)
            if latest.pk in self._streamed:
                self._reply = _Reply(self._streamed.pop(latest.pk), is_stored=False)
            elif latest.pk != self._running or self._reply.is_stored or is_behind:
                self._reply = _Reply(latest.reply)
            latest.reply = self._reply.text
            self._running, self.lease_until = latest.pk, latest.lease_until
        else:
            self._running, self.lease_until, self._reply, self._streamed = None, None, _Reply(), {}


def _draw(reading: Reading, template: str, **context: object) -> str:
    """The conversation has no need of the plan, and reading that would hold up a Send."""
    return render_to_string(template, reading.context_without_plan() | context)


def _standing(turn: Turn) -> tuple[object, ...]:
    """It and its calls as they were loaded, but for what changes with no event."""
    quiet = ("trail", "lease_until", "reply") if turn.is_running else ("trail",)
    return tuple(
        [value for name, value in vars(row).items() if not name.startswith("_") and name not in quiet]
        for row in (turn, *turn.trail)
    )


def _prompts(reading: Reading, latest: Turn | None) -> str:
    around = transcript.prompts(reading, latest)
    html = _draw(reading, "agent/prompts.html", **around, pushed=True)
    if around["engine"] == Turn.Engine.CLAUDE and not around["running"]:
        cap = spending.reached(reading.access.user.pk)
        html += _draw(reading, "agent/answerer.html", **around, cap=cap, pushed=True)
    return html
