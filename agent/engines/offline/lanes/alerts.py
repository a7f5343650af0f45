"""Asking to hear of a price drop, and asking not to any more."""

from agent.engines.offline import money
from agent.engines.offline.lanes import naming
from agent.engines.offline.reading import Ask, Call, Setting, Step, Ticket
from agent.engines.offline.text import Message
from trips.alerts.comparing import WORTH_TELLING
from trips.planning import words
from trips.planning.plan import Kind

LONGEST = 240
WHICH = "Which price do you mean"
NOTHING_TO_WATCH = (
    "I can watch the price of a flight or a stay once it is in the trip, and I don't see that one there. "
    "Plan the trip or choose one first, then ask again."
)
TWO_WAYS = f"I can watch for a target price, or for any drop of {WORTH_TELLING}% or more. Ask for either."

_ALERTS = (
    r"(?:price|fare)(?: drop)? (?:alerts?|watch(?:es)?|notifications?|tracking)"
    r"|(?<=stop the )alerts|my alerts"
)
_TELL = (
    r"(?:tell|alert|notify|e-?mail|ping|message|warn|text) (?:me|us)|let (?:me|us) know"
    r"|(?:send|give) (?:me|us) an? (?:alert|e-?mail|heads[ -]up|shout)|(?:like|want) to (?:know|hear)"
)
_WHEN = r"if|when(?:ever)?|once|as soon as|should|(?:of|about)(?= (?:any |a )?(?:price )?drops?)"
_LIMIT = r"below|under|less than|lower than|cheaper than|beneath|to|at|hits?|reach(?:es)?|of"
_FALLS = (
    r"drops?|falls?|dips?|(?:go(?:es)?|comes?) (?:down|below|under|on sale)|(?:gets?|becomes?) (?:any )?"
    r"(?:cheaper|lower|below|under)|decreases?|(?:is|are|costs?) (?:below|under|less)(?= (?:than )?\W?\d)"
    r"|(?:hits?|reach(?:es)?)(?= \W?\d)"
)
_WATCH = r"watch(?:ing)?|track(?:ing)?|monitor(?:ing)?|keep(?:ing)? (?:an eye|tabs) on"
_PRICE = r"prices?|costs?|rates?"
_STOP = r"stop|quit|cancel|remove|delete|end|turn off|switch off|no more|no longer|don't|unwatch|unsubscribe"
_LISTING = r"what|what's|which|show|list|any|see"
_OTHER_WORDS = """a an any ever set up create add put start make by or less more than down goes gets cheaper
    lower total all out there there's anymore s telling alerting emailing about alert alerts either"""


def read(message: Message, setting: Setting) -> list[Step]:
    if len(message.text) > LONGEST:
        return []
    if setting.question.startswith(WHICH) and setting.earlier:
        asked = " ".join(reversed(setting.earlier[:3]))
        return _read(message, setting) or _read(Message(f"{asked} {message.text}"), setting)
    return _read(message, setting)


def _read(message: Message, setting: Setting) -> list[Step]:
    by_name = bool(message.take(_ALERTS)) or message.says("unwatch")
    watches, falls = bool(message.take(_WATCH)), message.says(_FALLS)
    tells = falls and message.says(_WHEN) and bool(message.take(_TELL))
    if not (by_name or watches or tells):
        return []
    percentage = message.take(r"(?:by )?\d{1,2} ?(?:%|per ?cent)")
    try:
        target = money.take_price(message, setting, _LIMIT)
    except ValueError as error:
        return [str(error)] if by_name or tells else []
    stops = bool(message.take(_STOP))
    named = naming.take(message, setting)
    priced = bool(message.take(_PRICE))
    if not (falls or stops or target) and message.take(_LISTING):
        is_list = (by_name or priced or message.says("watching|tracking")) and naming.is_spent(message)
        return [Call("get_watches")] if is_list else []
    message.take(f"{_FALLS}|{_WHEN}|{_LIMIT}")
    is_about_a_price = by_name or priced or falls or named.kinds or named.names
    if not is_about_a_price or not naming.is_spent(message, _OTHER_WORDS):
        return []
    if percentage and not stops:
        return [TWO_WAYS]
    tickets = named.among(naming.planned(setting.plan), setting.plan)
    found = [ticket for ticket in tickets if ticket.items[0].kind is not Kind.GROUND]
    if not found:
        return [NOTHING_TO_WATCH]
    if stops:
        return [Call("stop_watching", {"item_id": ticket.id}) for ticket in found]
    if target is None:
        return [Call("watch_price", {"item_id": ticket.id}) for ticket in found]
    amount, nightly = target
    if nightly:
        found = [ticket for ticket in found if ticket.items[0].kind is Kind.STAY] or found
    if len(found) > 1:
        return [Ask(f"{WHICH}: {words.listing(map(_name, found[:4]), 'or')}?")]
    if message.says(r"by (?:at least |more than )?\W?\d[\d,.]{0,12}"):
        return [TWO_WAYS]  # "by $50" is no target of $50
    return [Call("watch_price", {"item_id": found[0].id, "target": amount, "per_night": nightly})]


def _name(ticket: Ticket) -> str:
    item = ticket.items[0]
    return f"the flight {item.title}" if item.kind is Kind.FLIGHT else item.title
