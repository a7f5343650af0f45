"""The offline engine on other people's sentences: `python -m benchmarks.sentences FOLDER`.

FOLDER has `sgd.jsonl` (Schema-Guided Dialogue) and `clinc150.jsonl`. Each line opens a conversation of its
own, through the real loop and tools. A hash puts it in the "studied" half, whose misses are printed, or the
"unseen" half, which is only counted. docs/architecture/offline-engine.md says how each line is scored.
"""

import argparse
import hashlib
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from benchmarks.conversations import Conversation, scratch_install
from providers.atlas.spelling import name_key
from trips.planning.plan import Plan

if TYPE_CHECKING:
    from agent.models import Turn

Case = dict[str, Any]

TODAY = date(2019, 3, 1)  # from which SGD's relative dates count
TARGET = 0.9
HALVES = ("studied", "unseen")
TRIP = "A week in Barcelona for two from Boston in May, $6,000"
SEARCHES = {"Flights": "search_flights", "Hotels": "search_stays", "Travel": "search_experiences"}
# The same for every line, and never taken from its labels: a fact that was missed stays wrong.
ANSWERS = {
    r"leave from, and roughly when": "from Denver, tomorrow",
    r"\bfrom\?": "from Denver",
    r"Where would|Which town": "Miami",
    r"When would": "tomorrow",
}
MOST_QUESTIONS = 3
SLOTS = {
    "origin": "origin origin_city",
    "destination": "destination destination_city location where_to",
    "start": "departure_date check_in_date",
    "end": "return_date check_out_date",
    "nights": "number_of_days",
    "party": "passengers number_of_adults",
    "cabin": "seating_class",
    "stars": "star_rating",
}
OFF_TOPIC = re.compile(r"I only plan trips|Sorry, I didn't understand|I can't answer that")


class Mark(NamedTuple):
    measure: str
    right: bool
    detail: str


def half_of(case: Case) -> str:
    return HALVES[hashlib.sha256(case["text"].encode()).digest()[0] % 2]


def cases_in(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def tools_of(turn: "Turn") -> list[str]:
    return [call.name for call in turn.tool_calls.filter(parent=None)]


def mark_request(case: Case) -> Iterator[Mark]:
    search = SEARCHES.get(case["service"].split("_")[0])
    if search is None:
        return
    chat = Conversation(TODAY)
    turns = [chat.say(case["text"])]
    while turns[-1].asked and len(turns) <= MOST_QUESTIONS:
        question = turns[-1].reply.rpartition("\n\n")[2]
        if not (answer := next((text for asked, text in ANSWERS.items() if re.search(asked, question)), "")):
            break
        turns.append(chat.say(answer))
    called = [name for turn in turns for name in tools_of(turn)]
    listed = any(call.cards for call in turns[-1].tool_calls.filter(name=search))
    corrected = "".join(turn.correction for turn in turns)
    routed = listed and set(called) <= {search, "update_brief"} and not corrected
    yield Mark("SGD: the matching search ran", routed, f"{called} {corrected}")
    found = _slots_of(chat.plan)
    for slot, labels in SLOTS.items():
        for label in case["slots"].keys() & labels.split():
            if (wanted := case["slots"][label]["canonical"]) != "dontcare":
                yield Mark("SGD: slots right", _is_same(found[slot], wanted), f"{found[slot]}, not {wanted}")


def _slots_of(plan: Plan) -> dict[str, object]:
    brief = plan.brief
    return {
        "origin": brief.origin and brief.origin.name,
        "destination": " and ".join(wanted.place.name for wanted in brief.destinations),
        "start": brief.start,
        "end": brief.end,
        "nights": brief.nights,
        "party": brief.party.size,
        "cabin": (brief.requirements.cabin or "economy").replace("_", " "),
        "stars": brief.requirements.min_stars,
    }


def _is_same(found: object, wanted: str) -> bool:
    key = name_key(wanted.removesuffix(" Class"))
    return name_key(str(found)) in (key, f"{key} city", f"{key} dc", f"new {key}")


def mark_question(case: Case, planned: Plan) -> Iterator[Mark]:
    if case["intent"] != "oos":
        turn = Conversation(TODAY).say(case["text"])
        detail = f"{case['intent']}: {turn.reply[:80]!r} {turn.correction}"
        sound = turn.status == turn.Status.DONE and not turn.correction
        yield Mark("CLINC: not taken for off-topic", sound and not OFF_TOPIC.search(turn.reply), detail)
        return
    for name, plan in (("an empty", None), ("a planned", planned)):
        chat = Conversation(TODAY, plan)
        before = chat.plan
        turn = chat.say(case["text"])
        quiet = not (tools_of(turn) or turn.correction) and chat.plan == before
        declined = quiet and bool(OFF_TOPIC.search(turn.reply))
        yield Mark(f"CLINC: declined on {name} trip", declined, f"{tools_of(turn)} {turn.reply[:80]!r}")


def marks(requests: list[Case], questions: list[Case]) -> Iterator[tuple[Case, Mark]]:
    for case in requests:
        yield from ((case, mark) for mark in mark_request(case))
    chat = Conversation(TODAY)
    chat.say(TRIP)
    planned = chat.plan
    assert planned.items
    for case in questions:
        yield from ((case, mark) for mark in mark_question(case, planned))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=("sgd", "clinc150"))
    options = parser.parse_args()
    requests, questions = (
        cases_in(options.folder / f"{name}.jsonl") if options.only in (None, name) else []
        for name in ("sgd", "clinc150")
    )
    counts: dict[tuple[str, str], Counter[bool]] = defaultdict(Counter)
    with scratch_install():
        for case, mark in marks(requests, questions):
            counts[mark.measure, half_of(case)][mark.right] += 1
            if not mark.right and half_of(case) == "studied":
                print(f"{case['text']}\n    {mark.measure}: no. {mark.detail}", flush=True)
    for (measure, half), count in sorted(counts.items()):
        print(
            f"{measure:36} {half:8} {count[True]:4} of {count.total():4} {count[True] / count.total():7.1%}"
        )
    sys.exit(any(count[True] < TARGET * count.total() for count in counts.values()))


if __name__ == "__main__":
    main()
