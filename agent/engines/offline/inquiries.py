"""Telling a question, such as "is there a pool?", from a wish, such as "can we have a pool?"."""

import re

from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import TAKEN, Message

_ASKING = re.compile(
    r"(?:(?:and|but|so|ok|hm{1,3}|also) ){0,2}"
    r"(?:who|why|what|which|when|where|how|(?:is|are|does|did)(?:n't)?"
    r"|(?:do|have|will)(?:n't)? (?:we|i|you|it|they|there)(?! (?:please|add|make|find|include|mind)))\b"
    r"(?! about| if| not| don't| can't| (?:it|that) (?:be )?(?:possible|ok|okay)"
    r"| there (?:a|any) (?:way|chance)"
    r"| you able| (?:i|we)(?:'d| would| really)? (?:want|like|love|need) (?:is|are))"
)
_TASTES = {"interests", "pace", "comfort", "requirements", "lodging", "transport"}
_UNANSWERED = (
    "I can't answer that one, so nothing has changed. The trip's cards have the details. "
    "To ask for something, put it as a wish, such as “we love museums”, “make it cheaper” or “slower”."
)


def asks(clause: str) -> bool:
    return bool(_ASKING.match(clause.strip()))


def without_wishes(message: Message, setting: Setting, reading: Reading) -> Reading:
    """What is only asked about is not thereby wanted."""
    said = reading.update.keys()
    if reading.steps or reading.what_if or not (setting.brief.destinations and said and said <= _TASTES):
        return reading
    spans = [clause.span() for clause in re.finditer(r"[^,;.!?]+", message.lower)]
    understood = [message.lower[start:end] for start, end in spans if TAKEN in message.rest[start:end]]
    if understood and all(map(asks, understood)):
        return Reading(notes=[_UNANSWERED])
    return reading
