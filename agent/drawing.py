"""What one open page has still to be sent, and the fragments that bring it up to date."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from agent import markdown, spending, transcript, turns
from agent.models import Turn
from trips import notices
from trips.access import Access
from trips.views.reading import Reading


@dataclass
class Backlog:
    everything: bool = False
    trip: bool = False
    turn_ids: set[int] = field(default_factory=set)
    notice_ids: set[int] = field(default_factory=set)
    texts: dict[int, str] = field(default_factory=dict)  # replies as they stream, by turn


class Drawing:
    """It remembers just enough of what the page has, to send nothing older and no card twice."""

    def __init__(self) -> None:
        self.lease_until: datetime | None = None  # of the turn that the page shows as running
        self._running: int | None = None
        self._streamed: dict[int, str] = {}
        self._version = ""  # of the page's header
        self._cards: set[str] = set()  # sent since that header
        self._is_shared: bool | None = None

    def fragments(self, access: Access, backlog: Backlog) -> Iterator[str]:
        self._streamed |= backlog.texts
        backlog.everything |= len(backlog.notice_ids) > transcript.NOTICES_A_PAGE
        if backlog.trip or backlog.everything:
            # What was said alone is marked as private for as long as there is company.
            backlog.everything |= self._is_shared not in (None, access.is_shared)
            self._is_shared = access.is_shared
        if backlog.everything:
            turns.recover(access.trip)
        reading = Reading(access)
        if backlog.everything or backlog.turn_ids:
            yield from self._conversation(reading, backlog)
        else:
            yield from self._surroundings(reading, backlog)
        if backlog.notice_ids and not backlog.everything:
            posted = notices.shown_to(access).filter(pk__in=backlog.notice_ids)
            yield from self._entries(reading, transcript.Page(notices=list(posted)))

    def _surroundings(self, reading: Reading, backlog: Backlog) -> Iterator[str]:
        if backlog.trip:
            yield self._head(reading)
            yield _prompts(reading, transcript.shown_to(reading.access).first())
        if self._running in backlog.texts:
            reply = markdown.to_html(backlog.texts[self._running])
            yield reading.draw("agent/reply.html", turn_id=self._running, reply=reply, pushed=True)

    def _conversation(self, reading: Reading, backlog: Backlog) -> Iterator[str]:
        page = transcript.page_of(reading) if backlog.everything else self._changed(reading, backlog)
        self._follow(page.latest)
        # A new header makes the page fetch its open tab, which isn't worth doing for each search of a turn.
        if backlog.everything or backlog.trip or self._running is None:
            yield self._head(reading)
        yield from self._entries(reading, page)
        yield _prompts(reading, page.latest)

    def _entries(self, reading: Reading, page: transcript.Page) -> Iterator[str]:
        if page.earlier:
            yield reading.draw("agent/placed.html", earlier=page.earlier)
        for entry in transcript.entries(reading, page, self._cards):
            if isinstance(entry, transcript.Exchange):
                self._cards |= {card.url for card in entry.cards if card.html}
            yield reading.draw("agent/placed.html", entries=[entry], version=self._version)

    def _changed(self, reading: Reading, backlog: Backlog) -> transcript.Page:
        """With the one before a new turn, to take away its Retry."""
        recent = list(transcript.turns_of(reading)[: len(backlog.turn_ids) + 1])[::-1]
        if backlog.turn_ids == {self._running} == {turn.pk for turn in recent[-1:]}:
            recent = recent[-1:]
        return transcript.Page(recent, latest=recent[-1] if recent else None)

    def _head(self, reading: Reading) -> str:
        if self._version != reading.version:
            self._version, self._cards = reading.version, set()
        return reading.draw("trips/head.html", pushed=True)

    def _follow(self, latest: Turn | None) -> None:
        if latest and latest.is_running:
            # The stored reply is saved only now and then, so the streamed one is the newer.
            latest.reply = self._streamed.get(latest.pk, latest.reply)
            self._running, self.lease_until = latest.pk, latest.lease_until
        else:
            self._running, self.lease_until, self._streamed = None, None, {}


def _prompts(reading: Reading, latest: Turn | None) -> str:
    around = transcript.prompts(reading, latest)
    html = reading.draw("agent/prompts.html", **around, pushed=True)
    if around["engine"] == Turn.Engine.CLAUDE and not around["running"]:
        cap = spending.reached(reading.access.user.pk)
        html += reading.draw("agent/answerer.html", **around, cap=cap, pushed=True)
    return html
