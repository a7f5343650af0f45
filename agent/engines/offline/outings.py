"""A town named for a day out. Left to the reader of places, it would replace the whole trip."""

import re

from agent.engines.offline import names
from agent.engines.offline.occasion import day_of_trip
from agent.engines.offline.reading import Call, Reading, Setting, Step
from agent.engines.offline.text import NUMBER, TAKEN, Message

_OUTING = r"day[ -]?trips?|side[ -]trips?|days? out|excursions?"
_FOR_A_DAY = r"for (?:the|a) day|spend (?:a|the) day"
_EITHER = rf"{_OUTING}|{_FOR_A_DAY}"
_REFUSING = r"no|not|\w{2,6}n't|remove|drop|delete|skip|cancel|forget|without"
_ASKING = r"(?:who|why|when|where|which|is|are|does|how(?! about)|what(?! about))\b"
# "And" parts two clauses, but not "Girona and Sitges".
_CLAUSE_END = re.compile(
    rf"{TAKEN}+|(?<!\bst)[,;.!?]|$| (?:but|then|plus|with) "
    rf"| and (?=(?:{NUMBER}|{_OUTING}|an?|we|i|add|make|do|take|go|spend|stay|leave|come|find|no|more)\b)"
)


def read(message: Message, setting: Setting, reading: Reading) -> None:
    start = 0
    for boundary in _CLAUSE_END.finditer(message.rest) if message.says(_EITHER) else ():
        said = Message(message.text[start : boundary.start()])
        is_outing = said.says(_EITHER) and not re.match(_ASKING, said.lower)
        if is_outing and (steps := _steps(said, setting, reading)):
            reading.steps += steps
            message.blank(start, boundary.start())
        start = boundary.end()


def _steps(said: Message, setting: Setting, reading: Reading) -> list[Step]:
    is_called_one, aside = said.take(_OUTING), Reading()
    said.take(_FOR_A_DAY)
    day = day_of_trip(said, setting, aside)
    stops = [stop.place for stop in setting.plan.stops]
    wanted = []
    for name in names.take_names(said, setting, names.take_long_names(said)):
        if not said.before(name.start, "from"):
            wanted.append(name)
        elif name.place not in stops:
            return []  # from home, so a trip of its own
    steps: list[Step] = []
    for name in wanted:
        town = name.place.name if name.place else name.text
        if name.place in stops:
            if is_called_one:  # "spend a day in" a stop is about its nights
                steps.append(f"{town} is one of your stops. To sleep elsewhere, say “skip {town}”.")
        elif said.says(_REFUSING):
            steps.append(_removal(town, setting))
        else:
            when = {"day": str(day)} if day and len(wanted) == 1 else {}
            steps.append(Call("add_activity", {"title": f"day trip to {town}", **when}))
    reading.notes += aside.notes if steps else []
    return steps


def _removal(town: str, setting: Setting) -> Step:
    for item in setting.plan.items:
        if item.is_activity and item.title.lower().endswith(f" to {town.lower()}"):
            return Call("remove_item", {"item_id": item.id})
    return f"I found no day trip to {town} in the plan. To take out a sight there, name it."
