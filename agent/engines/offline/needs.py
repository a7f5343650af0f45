"""Travel and stays that the traveller already has, or has no need of."""

import re

from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import Message
from trips.planning.brief import Need

_BOOKED = (
    r"(?:booked|arranged|sorted(?: out)?|reserved|taken care of|covered|paid for|bought|organi[sz]ed"
    r"|(?:(?<=is )|(?<=are )|(?<=be ))provided|lined up|all set)(?: already)?"
)
_TRANSPORT = (
    r"(?:flights?|(?:plane |train )tickets|tickets(?! (?:for|to) (?:the|an?) )|transport(?:ation)?|trains?)"
)
_ANY_STAY = r"(?:hotels?|accommodations?|lodgings?|airbnb|apartment|(?:a )?place to stay|somewhere to stay)"
# To have one of these is to have a stay, but "no hostel" only rules out a kind.
_STAY = (
    rf"(?:hotel rooms?|{_ANY_STAY}|villa|cottage|hostel"
    r"|(?:flat|house|place)(?= there| already| booked| sorted|[,.;!]|$))"
)
_HAVE = (
    r"(?:(?:already )?(?:booked|bought|arranged|sorted)|already (?:have|got)"
    r"|(?:have|got) (?=our|my|(?:the )?(?:flights|tickets))"
    r"|(?:(?<=\bwe )|(?<=\bi )|(?<='ve ))(?P<bare>(?:also |now )?(?:have got|have|got))"
    r"(?= (?!a flight|a train))"
    r"|(?:sorted|(?:we're|we are|i'm|i am)(?: all| already)? (?:covered|set|fine)) for"
    r"|(?:work|company|employer)(?:'s| is| will)? (?:pay(?:s|ing)? for|(?:book|provid|cover)(?:e|e?s|ing)?))"
)
_OWN = r"(?: ?(?:our|my|the|an?|own)\b){0,2} ?"
_ARE = r"(?: (?:are|is|were|have|has|will be|been|already|all|both)){0,3} "
_NO_NEED = (
    r"(?:(?:don't|won't) need|no need)(?: for|(?: you)? to (?:book|find|look for|search for)(?: us| me)?)?"
)
_SEEING_TO = r"(?:book|find|sort|arrang|organi[sz]|handl)(?:e|ing)?(?: out)?"


def _themselves(thing: str) -> str:
    return rf"{_SEEING_TO} (?:our|my) own {thing}|{_SEEING_TO}{_OWN}{thing} (?:myself|ourselves|separately)"


_NEEDS = (
    (
        rf"{_TRANSPORT}'s(?= {_BOOKED})|{_TRANSPORT}(?=(?: and {_OWN}{_STAY})?{_ARE}{_BOOKED})"
        rf"|{_HAVE}{_OWN}(?:{_STAY} and {_OWN})?{_TRANSPORT}|{_themselves(_TRANSPORT)}",
        "transport",
        "arranged",
    ),
    (
        rf"{_STAY}'s(?= {_BOOKED})|{_STAY}(?=(?: and {_OWN}{_TRANSPORT})?{_ARE}{_BOOKED})"
        rf"|{_HAVE}{_OWN}(?:{_TRANSPORT} and {_OWN})?{_STAY}|{_themselves(_STAY)}",
        "lodging",
        "arranged",
    ),
    (
        rf"{_NO_NEED}{_OWN}(?:any )?{_TRANSPORT}(?! to be)"
        rf"|{_TRANSPORT} (?:is |are )?not needed|no (?:flights?|transport) (?:needed|required)"
        rf"|(?:make|making) (?:our|my) own way|staycation"
        rf"|(?:we're|we are|i'm|i am|we'll|i'll) already (?:be )?there",
        "transport",
        "not_needed",
    ),
    (
        rf"{_NO_NEED}{_OWN}(?:any )?(?:flights or {_OWN})?{_ANY_STAY}"
        rf"(?! with| to| that)|no {_ANY_STAY}(?: needed| required| necessary|(?=[,.;]|$))"
        rf"|{_ANY_STAY} (?:is )?not needed|(?:stay|staying|crashing) (?:with|at) (?:a |my |our )?"
        r"(?:friend|family|relative|(?:grand)?parent|sister|brother|mum|mom|dad|cousin|aunt|uncle|in-law|son"
        r"|daughter)(?:'s|s'?)?",
        "lodging",
        "not_needed",
    ),
)
_AFTER_ALL = r"(?:need|find|book)(?: us| me)?(?: an?| some)?"
_NOT_YET = (
    r"(?:\w{2,5}n't|not|no)(?: yet)?"
    r"|(?:can|could|may|shall|should|will|would|do|did|have|if|once|when|until|sure|ensure|hope|long as"
    r"|ideally|provided)(?: that)? (?:we|i)(?:'ve)?"
)
_DENYING = r"(?:\w{2,5}n't|not|never|no longer|no need)(?: \w{2,9}){0,3}"
_INTENDING = r"(?:i|we)'ll(?: just)?"
_OPENING = r"(?:^|(?<=[,;.!?] )|(?:and|but|because|since|oh|btw|fyi|actually|also|now) )(?:we|i)(?:'ve)?"
_DESCRIBED = r"with|without|near|close|that|which"
_ANOTHER = r"(?:need|find|want)(?: us| me)? (?:one|another|a (?:better|different|cheaper|nicer))"
_NO_BOOKING = (  # as in "we have a hotel budget"
    r"(?:budget|preference|request|requirement|question|problem|issue|point|voucher|credit|limit)s?"
    r"|in mind|to (?:book|find)"
)


def read(message: Message, setting: Setting, reading: Reading) -> None:
    _read_needs(message, reading)
    for field, thing in (("transport", "flights?"), ("lodging", _ANY_STAY)):
        if getattr(setting.brief, field) is not Need.SEARCH and field not in reading.brief:
            for match in message.find(rf"{_AFTER_ALL} {thing}(?: after all)?"):
                themselves = message.before(match.start(), _INTENDING) and not match[0].startswith("need")
                if not (themselves or message.before(match.start(), f"{_NOT_YET}|{_DENYING}")):
                    reading.brief[field] = Need.SEARCH.value
                    message.blank(*match.span())


def _read_needs(message: Message, reading: Reading) -> None:
    needs = [(match, field, need) for pattern, field, need in _NEEDS for match in message.find(pattern)]
    for match, field, need in needs:
        if _is_so(message, match):
            reading.brief[field] = need
            message.blank(*match.span())
            message.take(_BOOKED)


def _is_so(message: Message, match: re.Match[str]) -> bool:
    """In doubt it isn't, since a mistake takes the stay or the flights out of the plan."""
    if message.before(match.start(), _NOT_YET) or message.after(match.end(), _NO_BOOKING):
        return False
    if not match.groupdict().get("bare"):
        return True
    is_stated = message.before(match.start(), _OPENING)
    return bool(is_stated) and not (message.after(match.end(), _DESCRIBED) or message.says(_ANOTHER))
