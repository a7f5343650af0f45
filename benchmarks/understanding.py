"""How often the offline engine gets a whole brief right: `python -m benchmarks.understanding FILE`.

FILE has TravelPlanner's requests, one JSON object a line. Each goes through the real loop and tools, in a
scratch database. It is right if the saved origin, destination, dates, party and budget all are.
The target is 95%.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from benchmarks.conversations import Conversation, scratch_install
from providers.atlas.spelling import name_key
from providers.money import Money
from providers.places import Place
from trips.planning.brief import Brief

TARGET = 0.95
# The data set is of the United States, to which GeoNames doesn't count these.
AMERICAN = ("US", "PR", "VI", "GU", "AS", "MP")


def is_place(place: object, name: str, *, region: bool) -> bool:
    """Whether it is an American place of that name and kind. The file doesn't say which state is meant."""
    if not isinstance(place, Place) or place.country not in AMERICAN or region == place.is_base:
        return False
    found, wanted = name_key(place.name), name_key(name)
    return found in (wanted, f"{wanted} city", f"{wanted} dc")


def faults(brief: Brief, case: dict[str, Any]) -> Iterator[str]:
    if not is_place(brief.origin, case["org"], region=False):
        yield f"origin {brief.origin and brief.origin.full_name}, not {case['org']}"
    towns = case["visiting_city_number"]
    wanted = brief.destinations
    if not (
        len(wanted) == 1
        and is_place(wanted[0].place, case["dest"], region=towns > 1)
        and (wanted[0].stop_count or 1) == towns
    ):
        found = [(each.place.full_name, each.stop_count or 1) for each in wanted]
        yield f"destinations {found}, not {towns} in {case['dest']}"
    if (str(brief.start), str(brief.end)) != (case["date"][0], case["date"][-1]):
        yield f"dates {brief.start} to {brief.end}, not {case['date'][0]} to {case['date'][-1]}"
    if brief.party.size != case["people_number"]:
        yield f"party of {brief.party.size}, not {case['people_number']}"
    if brief.budget != Money.of(case["budget"], "USD"):
        yield f"budget {brief.budget}, not {case['budget']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--today", type=date.fromisoformat, default=date(2022, 2, 1))
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.file.read_text(encoding="utf-8").splitlines() if line]
    right = 0
    with scratch_install():
        for case in cases:
            chat = Conversation(options.today)
            chat.say(case["query"])
            wrong = list(faults(chat.plan.brief, case))
            right += not wrong
            if wrong:
                print(f"{case['query']}\n    {'; '.join(wrong)}")
    print(f"{right} of {len(cases)} right: {right / len(cases):.1%}")
    sys.exit(right < TARGET * len(cases))


if __name__ == "__main__":
    main()
