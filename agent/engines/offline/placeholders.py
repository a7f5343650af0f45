"""A redacted message, put into words that the planning rules can read."""

import re

from agent.engines.offline.reading import Setting
from agent.engines.offline.text import Message
from agent.privacy.spans import PASSENGER, PLACEHOLDER

NOT_NEEDED = (
    "I don't need those details to plan, so they stay out of this conversation. For a booking, add "
    "each person under Passengers in your account menu."
)

_LEAD_IN = (
    r"and|also|my|our|his|her|their|the|is|are|it's|it|this|i'm|i am|on|at|to|with|by|using|use|me|us|you|can"
    r"|name|named|called|e-?mail|address|phone|mobile|cell|tel|number|no|passport|iban|account|credit|debit"
    r"|card|visa|exp|expiry|expires|date|cvv|cvc|code|security|call|text|reach|contact|send|pay|charge|or"
)
_DETAIL = re.compile(rf"(?:\b(?:{_LEAD_IN})\b[.:]? ){{0,9}}(?:{PLACEHOLDER.pattern})(?:'s)?", re.IGNORECASE)
_TITLE = re.compile(rf"\b(?:mrs?|ms|miss|dr)\.? (?={PASSENGER})", re.IGNORECASE)
_SOMEONE = rf"(?:{PASSENGER}(?!'s)|\[name\]|\b(?:me|myself|I)\b)"
_COMPANY = re.compile(
    rf"(?:\b(?P<joined>with) )?{_SOMEONE}(?:(?:,? and |, | & ){_SOMEONE}){{0,8}}", re.IGNORECASE
)
_INTRODUCED = re.compile(
    r"\b(?:wife|husband|partner|friend|son|daughter|mum|mom|mother|dad|father|sister|brother|is|i'm|am),? \Z",
    re.IGNORECASE,
)


def in_words(text: str, setting: Setting) -> str:
    """Names say how many are going only in a new request: later, "dinner with [Passenger 2]" adds nobody."""
    if not PLACEHOLDER.search(text):
        return text
    text = _TITLE.sub("", text.replace("’", "'"))
    if not setting.plan.items:
        text = _COMPANY.sub(_counted, text)
    return re.sub(r"(?: ?[,.;]){2,}", ".", _DETAIL.sub("", text)).strip(" ,.;")


def say_it_all(text: str, message: Message) -> bool:
    """Whether nothing but personal details was sent."""
    return bool(PLACEHOLDER.search(text)) and not re.sub(
        rf"\b(?:{_LEAD_IN}|hi|hello|here)\b|\W", "", message.lower
    )


def _counted(match: re.Match[str]) -> str:
    people = len(re.findall(_SOMEONE, match[0], re.IGNORECASE)) + bool(match["joined"])
    introduced = _INTRODUCED.search(match.string, max(0, match.start() - 12), match.start())
    if people == 1 or introduced or "[" not in match[0]:
        return match[0]
    return f"for {people} people" if match["joined"] else f"{people} people"
