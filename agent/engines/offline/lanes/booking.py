"""Booking, and asking about bookings. A message is taken only if every word of it is accounted for."""

import re
from dataclasses import replace

from agent.engines.offline.choosing import choose
from agent.engines.offline.intents import YES, is_only
from agent.engines.offline.lanes import amending, naming
from agent.engines.offline.placeholders import in_words
from agent.engines.offline.reading import Ask, Call, Setting, Step
from agent.engines.offline.text import Message
from providers.offers import Experience
from trips.planning.plan import Kind

LONGEST = 200  # characters; more than this is a description of a trip
WHICH_OPTION = "Which shall I book: one from the list, such as “the second one”, or the one in the plan?"
HOW_TO_BOOK = (
    "Say “book the flights”, “book the hotel” or “book everything”, or press **Book** on one of them. "
    "You get a card with the price and conditions, and nothing is booked until you approve it there."
)
ON_THE_CARD = "I can't record that from the chat. Enter the reference and the price under **I booked this**."
NO_CARD = (
    "I can't record that from the chat. If you booked an offer in the trip, press **Book** on it, and enter "
    "the reference and the price under **I booked this**. For anything else, choose **Add your own** in the "
    "Travel, Stays or Things to do tab."
)

_QUESTIONS = (
    WHICH_OPTION,
    amending.WHICH_BOOKING,
    amending.WHICH_DAY,
    amending.WHICH_FLIGHT,
    amending.WHICH_END,
)
_BRING_UP_OFFERS = ("select_offer", "search_flights", "search_stays")
_SHOW_CARDS = Call("get_bookings", {"about": "waiting"})
_BOOK = (
    r"book|reserve|buy|purchase|pay(?: for)?|(?:make|complete|finali[sz]e|place) (?:the|my|our) "
    r"(?:booking|reservation|purchase|order)s?|(?:proceed|go ahead|continue) (?:with|to) (?:the )?booking"
    r"|(?:proceed|go ahead) with(?= \w{2,5} (?:flights?|hotel|tickets?|room)\b)"
    r"|get(?= [\w ]{2,30} booked)|lock(?= (?:it|that|them|the \w{4,7}) in\b)"
)
_THEMSELVES = r"(?:i|we)(?:'ll| will) book [\w ]{2,30}(?<! for) (?:myself|ourselves)"
_APPROVE = r"approved?|authori[sz]ed?|charge (?:me|it|my card)"
_HAS_APPROVED = r"(?:i|we)(?:'ve| have)? (?:already |just )?(?:approved|(?:pressed|clicked) approve)"
_AGREE = (
    rf"{YES}|confirm(?:ed)?|accept|agreed?|proceed|continue|that's (?:fine|right|good)|looks good|all good"
    r"|fine|absolutely|definitely|y|go(?: on)?|of course|certain(?:ly)?|positive|get on with it"
    r"|you have (?:my|our) (?:full )?(?:permission|approval|consent|word)"
)
_INSISTING = (
    r"(?:i|we)(?:'ve| have)? (?:already |just )?(?:said|told you)(?: to| so)?|i'm|i am|we're|we are|we"
    r"|i mean it|(?:for the )?(?:last|second|third) time|come on|hurry(?: up)?|already|really|totally"
    r"|completely|quite|fully|hereby|seriously|immediately|right (?:now|away)|asap|100"
)
_OF_IT = r"it|that|this|them|both|all|and|with|(?:the|my) (?:booking|change|cancellation|card|proposal)s?"
_DECLINE = r"no|nope|nah|never ?mind|forget (?:it|that)|cancel (?:it|that)|not (?:now|yet)|stop|wait"
_LOST_CARD = (
    r"(?:where|how) (?:do|can) (?:i|we) (?:approve|confirm|decline)"
    r"|(?:where(?:'s| is)|(?:don't|can't) (?:see|find)|show(?: me)?) (?:the|a|any) (?:card|approve|button)"
)
_REFUSE = r"decline|reject|don't (?:book|buy|reserve|cancel)(?: anything| it| that)?(?: yet)?"
_REFERENCE = (
    r"(?:conf(?:irmation)?|booking|reservation|reference|order|ticket) "
    r"(?:number|code|ref(?:erence)?|id|no|#)s?"
    r"|confirmation|ref(?:erence)?s?|pnr|(?:record )?locator"
)
_ASKING = (
    "what what's whats which where where's when when's tell give show see list find send get remind know"
)
_LOOK_UPS = (
    _REFERENCE,
    r"(?:when|when's|what (?:time|day|date))(?= [\w' ]{0,20}\b(?:my|our|the|we|i|check(?:-?in|-?out)?)\b)",
    r"(?:flight|departure|check[ -]?in) (?:times?|details|numbers?|info(?:rmation)?|dates?)",
    r"(?:^|(?<=so )|(?<=, ))(?:is|are|am|has|have|did|was|were|what|what's|which)(?= ?[\w' ]{0,40}"
    r"\b(?:booked|confirmed|reserved|cancell?ed|paid|through)\b)|did (?:you|i|we) (?:book|reserve|cancel)",
    r"(?<=my |ur |ny )(?:\w{4,8} )?(?:bookings?|reservations?)|^(?:bookings|reservations)|booking status",
    r"(?:what|which)(?= \w{4,8} (?:am i|are we|do (?:i|we) have)\b)|(?<=my |ur )tickets",
    r"(?:free[ -])?cancell?ation deadlines?",
    r"(?:is|was) (?:it|this|that) (?:an? )?(?:real|actual|practice|test) (?:booking|ticket|reservation)",
    r"(?:has|did) (?:my|our|the) refund (?:go(?:ne)?|come) through",
    r"how much (?:did (?:i|we) pay|have (?:i|we) paid)",
    _HAS_APPROVED,
    r"why (?:has|is|did|was)n't(?= [\w ]{2,20} (?:book(?:ed)?|confirmed))(?: it book)?",
)
_LOOK_UP_WORDS = (
    f"{_ASKING} did was were been any anything yet still far confirmed reserved cancelled canceled paid gone "
    "went through status details check view pull up look leave leaves leaving land lands take takes off next "
    "upcoming exactly really lost forgot many number there left cancellation change"
)


def read(message: Message, setting: Setting) -> list[Step]:
    if len(message.text) > LONGEST or message.says(_THEMSELVES):
        return []
    if setting.question.startswith(_QUESTIONS):
        if is_only(message, rf"{_DECLINE}|neither|none|cancel"):
            return ["All right. Nothing has changed."]
        plain = replace(setting, question="", earlier=(), last_call=None)
        return _read(message.text, plain) or _answered(message, setting)
    # "Book it, my card is [card number]" is still a request to book.
    return _read(message.text, setting) or _read(in_words(message.text, setting), setting)


def _read(text: str, setting: Setting) -> list[Step]:
    readers = (_decision, _booked_elsewhere, _booking, amending.read_cancellation, amending.read_change)
    last = (_look_up, amending.read_explained_cancellation)
    return next(filter(None, (reader(Message(text), setting) for reader in (*readers, *last))), [])


def _answered(message: Message, setting: Setting) -> list[Step]:
    """An answer completes the request that it was asked about."""
    if setting.question == WHICH_OPTION:
        listed = setting.offers.get("", ())
        if message.says("plan|trip|current|already|mine") and listed:
            return [Call("propose_booking", {"what": "flights" if hasattr(listed[0], "cabin") else "stays"})]
        return _booking(Message(f"book {message.text}"), replace(setting, last_call=None))
    asked = (" ".join(reversed(setting.earlier[:count])) for count in range(1, len(setting.earlier) + 1))
    return next(filter(None, (_read(f"{text} {message.text}", setting) for text in asked)), [])


def _decision(message: Message, setting: Setting) -> list[Step]:
    """What is said about a card leads back to it. A preview or a question keeps its bare yes or no."""
    if setting.waiting and message.says(_LOST_CARD):
        return [_SHOW_CARDS]
    if message.says(_HAS_APPROVED):
        return []  # they want to know what came of it
    outright = rf"{_APPROVE}|{_REFUSE}"
    if message.says(outright) and is_only(message, rf"{_INSISTING}|{outright}|{_AGREE}|{_DECLINE}|{_OF_IT}"):
        return [_SHOW_CARDS]
    moved_on = naming.last_subject(setting) or (setting.last_call or Call("")).tool in _BRING_UP_OFFERS
    if not setting.waiting or (moved_on and message.says(_BOOK)):
        return []
    actions = "|".join({_BOOK if action == "book" else action for action, _ in setting.waiting})
    is_claimed = setting.previews or setting.question
    if is_claimed and not message.says(rf"{_BOOK}|booking|cancellation"):
        return []
    said = rf"{actions}|{_AGREE}|{_DECLINE}"
    is_about_it = message.says(said) and is_only(message, rf"{_INSISTING}|{said}|{_OF_IT}|great|perfect")
    just_thanks = message.says("thanks|thank you") and is_only(message, "ok|okay|great|perfect")
    return [_SHOW_CARDS] if is_about_it and not just_thanks else []


def _booked_elsewhere(message: Message, setting: Setting) -> list[Step]:
    """Someone who says only that their flights are booked is describing a trip, and isn't met here."""
    code = r"(?=[a-z-]{0,20}\d)[a-z\d-]{4,30}|[a-z]{6}(?=\W{0,2}$)"
    references = [
        match
        for match in message.take(rf"(?:{_REFERENCE})(?: (?:number|code|is|was)){{0,2}}[:#, ]{{1,3}}({code})")
        if not match[1].isalpha() or message.typed(match, 1).isupper()
    ]
    done = message.take(
        r"(?<!have )(?<!did )(?<!am )(?<!are )(?:^|(?:i|we)(?:'ve| have)? (?:just |already |now )?)"
        r"(?:booked|bought|reserved|paid for)"
    )
    if not (references or done):
        return []
    message.take(
        r"(?:paid|for|cost|price)\W{1,3}\d[\d.,]{0,12}(?: [a-z]{3,7})?|(?:on|with|through) [\w.]{3,20}"
    )
    named = naming.take(message, setting)
    has_card = ("book", "elsewhere") in setting.waiting
    if not naming.is_spent(message, "here's here directly done was"):
        return []
    if not (references or has_card or named.is_vague):
        return []
    return [ON_THE_CARD, _SHOW_CARDS] if has_card else [NO_CARD]


def _booking(message: Message, setting: Setting) -> list[Step]:
    passengers = [f"[Passenger {match[1]}]" for match in message.take(r"\[?passenger (\d{1,3})\]?")]
    who = {"passengers": passengers} if passengers else {}
    verbs = message.take(_BOOK)
    if not verbs or message.says("did|(?:have|has) (?:i|we|you)|one (?:hotel|room|flight|ticket|seat)"):
        return []
    naming.take_asides(message)
    if message.take("how|where") and not message.says("much"):
        naming.take(message, setting)
        return [HOW_TO_BOOK] if naming.is_spent(message) else []
    head, tail = Message(message.rest[: verbs[0].start()]), message.rest[verbs[-1].end() :]
    named, plan = naming.take(message, setting), setting.plan
    if not naming.is_spent(message):
        return _from_the_list(head, tail, who, setting)
    found = named.among(naming.planned(plan), plan)
    if named.is_vague:
        return _book_it(who, setting) if plan.items or message.says("it|this|that|them") else []
    if not found and (named.names or not message.says("the|everything") or not setting.brief.destinations):
        return []
    if found and (named.names or named.out or named.back or Kind.GROUND in named.kinds):
        return [Call("propose_booking", {"item_ids": [ticket.id for ticket in found], **who})]
    if len(named.kinds) > 1 and found and plan.of_kind(Kind.GROUND):
        return [Call("propose_booking", {"item_ids": [ticket.id for ticket in found], **who})]
    return [Call("propose_booking", {"what": named.about, **who})]


def _book_it(who: dict[str, list[str]], setting: Setting) -> list[Step]:
    call = setting.last_call or Call("")
    if call.tool == "select_offer":
        return [Call("propose_booking", {"item_ids": [call.arguments["offer_id"]], **who})]
    if call.tool in _BRING_UP_OFFERS and setting.offers.get(""):
        return [Ask(WHICH_OPTION)]
    return [Call("propose_booking", {"what": naming.last_subject(setting) or "everything", **who})]


def _from_the_list(head: Message, tail: str, who: dict[str, list[str]], setting: Setting) -> list[Step]:
    """ "Book the second one", or "take the second one and book it"."""
    tail = re.sub(
        r"^ (?:me|us) |(?:\W|\b(?:for|me|us|and|please|now|thanks|then|instead)\b){1,30}$", "", tail
    )
    picked = next(
        head.find(r"(?:take|choose|pick|select|go with|like|want) (.{1,60}?),? (?:and|so|please)"), None
    )
    if picked and tail.strip() in ("it", "that"):
        tail = picked[1]
    elif not naming.is_spent(head):
        return []
    steps = choose(None, tail.strip(), setting) or []
    if not (steps and isinstance(select := steps[0], Call)):
        return steps
    key = select.arguments["offer_id"]
    if any(offer.id == key and isinstance(offer, Experience) for offer in setting.offers.get("", ())):
        return steps
    return [replace(select, then=Call("propose_booking", {"item_ids": [key], **who}))]


def _look_up(message: Message, setting: Setting) -> list[Step]:
    everywhere = message.take(
        r"(?:across |on |for )?(?:all|every|any|other)(?: of)?(?: my| our| other){0,2} trips?"
    )
    named = naming.take(Message(message.text), setting)
    cues = [pattern for pattern in _LOOK_UPS if message.take(pattern)]
    naming.take(message, setting)
    # A town that this trip doesn't have may be on another.
    elsewhere = message.says("my|our") and message.take(
        r"(?:to|in|for) (?!the |my |our )[^\W\d]{3,20}(?=\W?$)"
    )
    if not cues or not naming.is_spent(message, _LOOK_UP_WORDS):
        return []
    only_when = cues == [_LOOK_UPS[1]]
    if only_when and (message.says("should|can|could") or not (named.kinds or message.says("land|take off"))):
        return []
    about = "flights" if only_when and not named.kinds else named.about
    kinds = named.kinds or (Kind.FLIGHT, Kind.STAY)
    all_trips = bool(everywhere or elsewhere) or not setting.plan.of_kind(*kinds)
    return [Call("get_bookings", {"about": about, **({"all_trips": True} if all_trips else {})})]
