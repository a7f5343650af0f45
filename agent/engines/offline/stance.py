"""Whether the traveller wants a thing, doesn't want it, or doesn't mind."""

import re
from enum import Enum, auto

from agent.engines.offline.text import Message

_BETWEEN = (
    r"(?: (?:a|an|the|any|all|of|to|be|in|on|for|with|about|by|at|too|so|that|much|many|more|big|huge|really"
    r"|very|want|wanna|like|love|enjoy|fancy|into|fans?|keen|interested|interest|do|doing|go|going|take"
    r"|taking|use|using|add|book|try|involve|involving|include|have|having|need|visit|visiting|see|seeing"
    r"|stay|staying"
    r"|eat|eating|get|plan|planning|travel|travell?ing|rely|relying|consider|considering|intend|wish|prefer"
    r"|ourselves|form|kind|hotel|longer|air)\b){0,6}"
)
_WAIVED_BEFORE = (
    r"(?:don't|doesn't|won't|not|wouldn't) (?:really )?"
    r"(?:mind|need|require|care|have to|fussed|bothered|necessarily)"
    r"|no (?:longer )?need|needn't|no longer|never ?mind|forget|(?:fine|ok|okay|happy) (?:with|without)"
)
_WAIVED_AFTER = (
    r"(?:\w{1,12} )?(?:(?:is|are)(?:n't| not) |not )"
    r"(?:needed|necessary|required|important|essential|a must|a problem)"
    r"|(?:\w{1,12} )?(?:don't|doesn't) matter"
)
_REFUSED_BEFORE = (
    r"no|not|non|never|neither|nor|nothing|without|\w{2,6}n't|avoid(?:ing)?|hates?|dislikes?|skip(?:ping)?"
    r"|drop|remove|exclud(?:e|ing)|except|fewer|less|enough|(?:sick|tired|afraid|scared) of|can't stand"
    r"|instead of|rather than|other than|any(?:thing|where| ?time) but|allergic to"
)
_REFUSED_AFTER = (
    r"(?:is|are)(?:n't| not) (?:really )?(?:our|my|for|an option|allowed|possible|preferred)"
    r"|(?:is|are) (?:boring|out)|bores? (?:us|me)|should(?:n't| be avoided)"
)


class Stance(Enum):
    WANTED = auto()
    REFUSED = auto()
    WAIVED = auto()


def stance(message: Message, start: int, end: int) -> Stance:
    """Also takes the words that turn the meaning out of the message."""
    for pattern, meaning in ((_WAIVED_BEFORE, Stance.WAIVED), (_REFUSED_BEFORE, Stance.REFUSED)):
        turn = message.before(start, rf"(?:{pattern}){_BETWEEN}-?") or _heading_a_list(
            message, start, pattern
        )
        if turn and not message.before(start, r"can't wait(?: \w{1,8}){0,3}|(?:why|if) not(?: \w{1,8}){0,2}"):
            message.blank(turn.start(), turn.start() + len(turn[0].split(",")[0]) * (turn.lastindex is None))
            return meaning
    for pattern, meaning in ((_WAIVED_AFTER, Stance.WAIVED), (_REFUSED_AFTER, Stance.REFUSED)):
        if turn := message.after(end, pattern):
            message.blank(*turn.span())
            return meaning
    return Stance.WANTED


def _heading_a_list(message: Message, start: int, pattern: str) -> re.Match[str] | None:
    """ "No museums, churches or castles" refuses all three, but "no museums, beaches please" only one."""
    item = r"(?!(?:we|i|but|just|only|more|love|like|want|prefer)\b)[a-z-]{2,14}"
    head = rf"({pattern}){_BETWEEN} {item}(?: {item})?"
    if joined := message.before(start, rf"{head}(?:(?:, {item}){{0,4}},? (?:or|nor)| and)(?: any| an?)?"):
        return None if joined[1] in ("less", "fewer") and joined[0].rstrip().endswith("and") else joined
    if message.after(start, rf"{item}(?:, {item}){{0,4}},? (?:or|nor)"):
        return message.before(start, rf"{head}(?:, {item}){{0,4}},")
    return None
