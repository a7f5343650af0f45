"""One turn's tool calls, and the reply that is made of their summaries."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field

from agent.engines.base import ToolReply
from agent.engines.offline.intents import EXAMPLE
from agent.engines.offline.reading import Ask, Call, Reading, Switch, Together
from trips.planning import summary, words
from trips.planning.briefing import open_question
from trips.planning.plan import Plan

Calls = Generator[Call | Together, ToolReply, None]

MAX_QUOTED = 80
_HOW_TO_CHOOSE = "To take one, press Select, or say “take the first one” or “the cheapest”."


@dataclass
class Dialogue:
    """`run` yields each call and is sent its reply. What is to be said gathers in the fields."""

    reading: Reading
    current_plan: Callable[[], Plan]
    last_question: str = ""
    paragraphs: list[str] = field(default_factory=list)
    question: str = ""
    replies: Sequence[ToolReply] = ()  # all of the last step's

    def run(self) -> Calls:
        reading = self.reading
        self.question = reading.question
        if reading.what_if:
            yield from self._preview()
        elif reading.update:
            yield from self._save()
        waiting = bool(self.question) and not self.current_plan().stops
        for step in reading.steps:
            if isinstance(step, str):
                self.paragraphs.append(step)
            elif isinstance(step, Ask):
                self.question = step.question
            elif waiting and not reading.search_only:
                continue  # taken up again once the question is answered
            elif isinstance(step, Together):
                yield step
                for reply in self.replies:
                    self._tell(reply)
            elif isinstance(step, Switch):
                yield from self._switch(step)
            elif not (self.question and reading.search_only):
                yield from self._call(step)
        self._close()

    def _call(self, call: Call) -> Generator[Call, ToolReply, ToolReply]:
        reply = yield call
        self._tell(reply)
        if call.tool.startswith("search_") and reply.data.get("options"):
            self.paragraphs.append(_HOW_TO_CHOOSE)
        if call.then and not (reply.failed or reply.question):
            return (yield from self._call(call.then))
        return reply

    def _tell(self, reply: ToolReply) -> None:
        told, question = reply.summary, reply.question
        if told == question or (reply.failed and not question and told.endswith("?")):
            told, question = "", told
        # Several changes in a row may each end on the same total, which is worth saying only last.
        new = told.split("\n\n") if told else []
        self.paragraphs[:] = [*(old for old in self.paragraphs if old not in new), *new]
        self.question = self.question or question

    def _preview(self) -> Calls:
        if self.question:
            return
        if self.reading.update:
            yield from self._call(
                Call("what_if", {"label": self.reading.what_if, "brief": self.reading.update})
            )
        else:
            self.paragraphs.append(
                "I can preview a change of dates, places, party, budget or requirements. "
                "For anything else, ask for the change itself: “undo” takes it back."
            )

    def _save(self) -> Calls:
        reading = self.reading
        own_journeys = [
            step for step in reading.steps if isinstance(step, Call) and step.tool == "add_transport"
        ]
        if reading.search_only or self.question:
            yield from self._call(Call("update_brief", reading.update))
        elif own_journeys:
            yield from self._save_around(own_journeys)
        else:
            yield from self._call(Call("draft_trip", {"brief": reading.update, "afresh": reading.afresh}))

    def _save_around(self, journeys: Sequence[Call]) -> Calls:
        """The traveller's own journeys go in first, and adding one plans the days around it."""
        reading, before = self.reading, self.current_plan()
        saved = yield Call("update_brief", reading.update)
        if saved.failed:
            self._tell(saved)
        for journey in journeys:
            reading.steps.remove(journey)
            added = yield journey
            if before.items or added.failed or added.question:
                self._tell(added)
        if not before.items and self.current_plan().items:
            yield from self._call(Call("get_trip"))
            self.paragraphs += filter(None, [summary.of_assumptions(self.current_plan(), before)])
        elif reading.update.keys() != {"transport"}:
            yield from self._call(Call("draft_trip"))

    def _switch(self, step: Switch) -> Calls:
        search = step.search
        found = yield Call("search_stays", search)
        options = found.data.get("options", [])
        suitable = [option for option in options if option["suits"] or "name" in search]
        if not suitable and step.otherwise:
            yield from self._switch(step.otherwise)
            return
        if not suitable:
            self._tell(found)
            if options:
                self.paragraphs.append(
                    "None of these meets all your requirements, so I kept your stay as it is."
                )
            return
        if "name" not in search and search.keys() <= {"stop"}:
            suitable = [option for option in suitable if not option["selected"]] or suitable
        affordable = [option for option in suitable if option["fits_budget"] or option["selected"]]
        best = (affordable or suitable)[0]
        if best["selected"]:
            self.paragraphs.append(f"You already have the best match that I found, {plain(best['title'])}.")
            return
        yield from self._call(Call("select_offer", {"offer_id": best["id"]}))
        stops = self.current_plan().stops
        if len(stops) > 1 and "stop" not in search:
            self.paragraphs.append(
                f"That is for {stops[0].place.name}. Name another stop to change its stay."
            )

    def _close(self) -> None:
        reading = self.reading
        acted = bool(self.paragraphs or self.question or reading.notes)
        remarks = [plain(note) for note in reading.notes]
        plan = self.current_plan()
        if acted and reading.unread:
            quoted = words.listing((f"“{_short(text)}”" for text in reading.unread[:4]), "or")
            remarks.append(f"I didn't understand {quoted}, so I left that out.")
        elif not acted and plan.stops and not self.last_question:
            remarks.append(
                "Sorry, I didn't understand that, so nothing has changed. I only plan trips. "
                "You can say things like "
                "“find cheaper flights”, “add a cooking class”, “make it 5 nights” or “undo”."
            )
        elif not acted:
            if reading.unread:
                remarks.append("Sorry, I didn't understand that. I only plan trips.")
            if not plan.brief.destinations:
                remarks.append(f"Tell me about yours, such as {EXAMPLE}.")
            self.question = self.last_question or open_question(plan)
        if remarks:
            self.paragraphs.append(" ".join(remarks))


def plain(text: str) -> str:
    """Text that Markdown will show as it is."""
    return re.sub(r"([\\`*_\[\]<>#|~])", r"\\\1", text)


def _short(text: str) -> str:
    return plain(text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED].rstrip()}…")
