"""What one open page has still to be sent, and the fragments that bring it up to date."""

from dataclasses import dataclass, field
from datetime import datetime

from agent import markdown, transcript, turns
from agent.models import Turn
from trips.access import Access
from trips.views.reading import Reading


@dataclass
class Backlog:
    everything: bool = False
    trip: bool = False
    turn_ids: set[int] = field(default_factory=set)
    texts: dict[int, str] = field(default_factory=dict)  # replies as they stream, by turn


class Drawing:
    """It remembers just enough to send a page nothing that is older than what the page has."""

    def __init__(self) -> None:
        self.lease_until: datetime | None = None  # of the turn that the page shows as running
        self._streamed: dict[int, str] = {}
        self._running: int | None = None

    def fragments(self, access: Access, backlog: Backlog) -> list[str]:
        self._streamed |= backlog.texts
        if backlog.everything:
            turns.recover(access.trip)
        reading = Reading(access)
        if backlog.everything or backlog.turn_ids:
            return self._turns(reading, backlog)
        fragments = [reading.draw("trips/head.html", pushed=True)] if backlog.trip else []
        if backlog.trip:
            latest = reading.trip.turns.last()
            fragments.append(
                reading.draw("agent/prompts.html", **transcript.prompts(reading, latest), pushed=True)
            )
        if self._running in backlog.texts:
            reply = markdown.to_html(backlog.texts[self._running])
            fragments.append(
                reading.draw("agent/reply.html", turn_id=self._running, reply=reply, pushed=True)
            )
        return fragments

    def _turns(self, reading: Reading, backlog: Backlog) -> list[str]:
        earlier = None
        if backlog.everything:
            shown, earlier = transcript.page_of(reading)
        else:
            # The turn before a new one is drawn again, to take away its Retry.
            recent = list(transcript.turns_of(reading)[: len(backlog.turn_ids) + 1])[::-1]
            is_new = bool(recent) and recent[-1].pk != self._running
            shown = [turn for turn in recent if turn.pk in backlog.turn_ids or is_new or turn is recent[-1]]
        latest = shown[-1] if shown else None
        self._follow(latest)
        fragments = [reading.draw("agent/placed.html", earlier=earlier)] if earlier else []
        fragments += [
            reading.draw("agent/placed.html", exchanges=[exchange])
            for exchange in transcript.exchanges(reading, shown, latest)
        ]
        fragments.append(
            reading.draw("agent/prompts.html", **transcript.prompts(reading, latest), pushed=True)
        )
        if backlog.everything or backlog.trip or self._running is None:
            fragments.insert(0, reading.draw("trips/head.html", pushed=True))
        return fragments

    def _follow(self, latest: Turn | None) -> None:
        if latest and latest.is_running:
            # The stored reply is saved only now and then, so the streamed one is the newer.
            latest.reply = self._streamed.get(latest.pk, latest.reply)
            self._running, self.lease_until = latest.pk, latest.lease_until
        else:
            self._running, self.lease_until, self._streamed = None, None, {}
