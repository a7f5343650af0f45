"""Asking for a person, or writing to the staff."""

import re

from agent.engines.offline.reading import Call, Setting, Step
from agent.engines.offline.text import Message, phrase

_REAL = r"(?:real|live|actual|proper|human)(?: life| live)?"
_HUMAN = (
    rf"(?:{_REAL} (?:person|people|someone|support|help|travel agent)|(?:{_REAL} )?(?:human(?: being)?|agent"
    r"|operator|representative|member of staff|staff member|customer (?:service|care|support)(?: rep)?)s?)"
)
# To want these is not yet to want a word with them: "we need support for a wheelchair".
_STAFF = r"(?:rep|advis[eo]r|manager|supervisor|admin(?:istrator)?|staff|support(?: team| agent)?|help ?desk)"
_A = r"(?:(?:an?|the|your|some|one of your) )?"
# What follows tells "a human, please" from "a human rights museum", and our staff from the hotel's.
_ENDS = (
    r"(?= ?[,.;:!?(]| -|$| (?:please|now|right|asap|about|regarding|instead|here|there|not|and|or"
    r"|so|to|who|that|i|we|my|this|first|again|urgently|immediately|today|already|rather|before|if|thanks?"
    r"|because|for|from (?:voyager|your|support|staff|customer)|(?:at|on|in) (?:voyager|your|charge|this))\b)"
)
_OURS = rf"{_A}(?:{_HUMAN}|{_STAFF})"
_ANYONE = rf"(?:{_OURS}|an? (?:person|travel agent)|(?:some ?|any)(?:one|body)(?: real| else| human)?)"
_REQUESTS = (
    rf"(?:(?:talk|speak|chat)(?:ing)?(?: directly)? (?:to|with|2)|escalate(?: this| it)? to|(?:connect"
    rf"|transfer|pass|hand|put) (?:me|us)(?: through| over| on| in touch)? (?:to|with)) {_ANYONE}{_ENDS}",
    rf"(?:want|need|(?:i|we)'d like|would like|prefer|get(?: me| us)?|give me|is there|rather deal with)"
    rf" {_A}{_HUMAN}{_ENDS}",
    rf"(?:contact|reach|ask for|help from|get me|get hold of) {_OURS}{_ENDS}",
    rf"(?:can|could|would) (?:{_OURS}|some(?:one|body) (?:from|on) your team) (?:please )?"
    r"(?:help|look|check|call|contact|take over|get back)",
    rf"(?:is there|do you have) {_ANYONE} (?:i|we) (?:can|could) (?:talk|speak) (?:to|with){_ENDS}",
    r"(?:need|want|get me|ask for|help from) a person(?= ?[,.!?]|$| please| now| to help)",
    r"escalate(?: this| it)?(?= ?[,.!?]|$| please)",
    r"(?:can|could|have) some(?:one|body) (?:please )?(?:call|ring|phone|e-?mail|contact) (?:me|us)",
    r"(?:make|file|raise|have) a complaint|(?:want|like|need) to complain",
)
_ONLY_THAT = re.compile(
    rf"(?:please,? |just )?(?:(?:{_OURS}|a person)[,.!? ]*){{1,4}}(?:(?:please|now)[,.!? ]*){{0,3}}"
)
_TO_STAFF = re.compile(
    r"(?:please |can you |could you )?(?:(?:tell|ask|message|(?:reply|write|say) to) (?:the |your |voyager )?"
    r"(?:staff|support)\b(?! (?:at|of|in) )|(?:to |@)?staff ?[:,])"
)
_DECLINING = (
    r"(?:don't|do not|no need|not|never|without|won't|avoid|hate)"
    r"(?: (?:really|want|wanna|need|like|have|having|to)){0,4}"
)


def read(message: Message, setting: Setting) -> list[Step]:
    asked = (match for request in _REQUESTS for match in phrase(request).finditer(message.lower))
    if (
        _TO_STAFF.match(message.lower)
        or _ONLY_THAT.fullmatch(message.lower)
        or any(not message.before(match.start(), _DECLINING) for match in asked)
    ):
        return [Call("ask_for_a_person")]
    return []
