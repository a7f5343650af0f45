"""Money that was really spent, and who owes what. A message is taken only if all of it is understood."""

import re
from datetime import timedelta
from typing import Any

from agent.engines.offline.currencies import UNIT, code_of
from agent.engines.offline.reading import Call, Setting, Step
from agent.engines.offline.text import Message
from agent.engines.offline.vocabulary import FILLER, ORDINARY
from agent.guardrail.amounts import in_digits
from providers.money import parse_amount
from providers.rates import CURRENCIES
from trips.planning.budget import Category

RECORD = "record_expense"
MOST_AT_ONCE = 5
UNEQUAL = (
    "I can only split equally here, so I noted nothing. For shares or exact amounts, use the Expenses tab."
)
ONE_AT_A_TIME = "I noted nothing, because I see more than one amount. Give each a sentence of its own."
NEEDS_A_TOTAL = "I noted nothing. To record an expense, tell me the whole amount that was paid."
NOT_A_DEBT = "I work out who owes what, so I noted nothing. Tell me who paid, how much, and for whom."

_NAME = (
    r"\[passenger \d{1,4}\]|\[name\]|(?:my|our) [^\W\d]{2,12}|[^\W\d][\w'-]{0,24}(?: [^\W\d][\w'-]{0,24})??"
)
_FIGURE = r"\d{1,3}(?: \d{3}){1,3}|\d[\d.,']{0,16}(?<=\d)"
_UNIT = rf"{UNIT}|(?-i:{'|'.join(CURRENCIES)})"  # in capitals, MAD and TRY are no words
_MONEY = rf"(?:(?P<sign>{_UNIT}) ?)?(?P<figure>{_FIGURE})(?: ?(?P<unit>{_UNIT}))?(?!\w)"
_WHO = rf"(?P<payer>{_NAME})(?:'ve| have| has)?(?: (?:just|also|already))?"
_PAID = r"(?:paid|payed|spent|covered|bought|picked up|put in)"
_GAVE = r"(?:paid|payed|repaid|gave|lent|sent|transferred|reimbursed|venmoed)"
_REST = r"(?P<rest>(?:[ ,].{0,200})?)"
_ABOUT = r"(?P<what>[^\d,]{2,50}?)"
_PAID_BY = rf"paid by (?P<payer>{_NAME})"
_FORMS = (
    ("refund", rf"{_WHO} (?:got|received) (?:a refund of {_MONEY})(?: back)?{_REST}"),
    ("refund", rf"{_WHO} (?:got|received) (?:an? )?{_MONEY} (?:back|refund(?:ed)?){_REST}"),
    ("refund", rf"{_WHO} (?:was|were|got) refunded {_MONEY}{_REST}"),
    ("refund", rf"(?:the \w{{2,20}}|they) refunded (?P<payer>{_NAME}) {_MONEY}{_REST}"),
    ("payment", rf"{_WHO} {_GAVE} (?:back )?(?P<taker>{_NAME})(?: back)?(?: the)? {_MONEY}(?: back)?{_REST}"),
    ("payment", rf"{_WHO} {_GAVE} (?:back )?{_MONEY}(?: back)? to (?P<taker>{_NAME}){_REST}"),
    ("expense", rf"{_WHO} {_PAID} {_MONEY}{_REST}"),
    ("expense", rf"{_WHO} {_PAID} (?:for )?{_ABOUT}(?:[,:]| for| -| it was|, it was)? {_MONEY}{_REST}"),
    ("expense", rf"{_ABOUT} (?:was|were|cost|came to) {_MONEY},? (?:and )?{_WHO} paid(?: for it)?{_REST}"),
    ("expense", rf"{_ABOUT}(?:[,:]| was)? {_MONEY},? {_PAID_BY}{_REST}"),
    ("expense", rf"{_MONEY} (?:for|on) {_ABOUT},? {_PAID_BY}{_REST}"),
    ("expense", rf"{_ABOUT}[,:]? {_MONEY}, {_WHO} paid{_REST}"),
    ("expense", rf"(?:add|log|record) (?:an )?expense(?::| of)? {_MONEY}{_REST}"),
    ("expense", rf"(?:add|log|record) {_MONEY} (?:for|on) {_ABOUT}, {_WHO} paid{_REST}"),
    ("expense", rf"(?:paid|spent) {_MONEY}{_REST}"),
)
_SENTENCE_END = r"[.!;] (?!split )|,? and (?=\S{1,24}(?: \d{1,4}\])? (?:paid|spent) \D{0,4}\d)"
_OPENING = r"(?:(?:ok|okay|so|also|and|oh|btw|fyi|hey|please),? ){0,3}"
_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WHEN = rf"(?:on |last )?({'|'.join(_WEEK)})|yesterday|last night|today|tonight"
_EVERYONE = (
    r"(?:all|both|the \w{1,8}|all \w{1,8}) of us|us(?: all| both| two)?|every(?:one|body)|all|both"
    r"|the (?:whole )?(?:group|family)"
)
_JOINT = (
    r"(?:^|,? )(?:for|(?:(?:to be )?(?:split|shared)(?: it)?(?: equally| evenly)? )?(between|among|with)) "
)
_EVENLY = r"[,.;]? ?\b(?:split|shared?)(?: it)?(?: equally| evenly| 50/50| (?:\d|two|three|four) ways)?$"
_ASIDE = r"(?i),? (?:already|earlier|just now|this \w{3,6}ing|in (?:cash|total)|by card|thanks)\b"
_UNEVENLY = r"\b(?:each|apiece|per person|except|shares?|split|owes?|twice|double|half)\b|%"
_ALL_BUT = r"\b(?:every(?:one|body)|all|us) but\b"
_NOT_A_TOTAL = r" (?:(?:a|per) (?:day|night|week)|too much|more|less)\b"
_ANOTHER_AMOUNT = rf"(?<!\w)(?:{_UNIT}) ?\d|\d ?(?:{_UNIT})(?!\w)|\band \d[\d.,]{{0,12}} (?:for|on)\b"
_OF_A_SELLER = r"\b(?:airline|hotel|booking|desk|check[ -]?(?:in|out)|cancel\w*|change|fees?|tax(?:es)?)\b"
_PLANNING = (
    r"\b(?:budget|plan|find|search|book|want|need|should|can|please"
    r"|add|remove|change|last (?:year|time|trip)|bought \w* ?flights?)\b"
)
_BALANCES = (
    r"who (?:still )?owes|(?:what|how much) (?:do|does) \S{1,24}(?: \S{1,24})?(?: still)? owe"
    r"|do i (?:still )?owe|does \S{1,24}(?: \d{1,4}\])? (?:still )?owe|what(?:'s| is) my balance"
    r"|(?:what|how much) am i owed|settle up|are we (?:all )?(?:even|square|settled)(?= ?\??$)"
    r"|(?:how much|what) (?:(?:have|did) (?:we|i)|has \S{1,24}) (?:\w{1,10} )?spen[td]"
    r"|who(?: has|'s)? paid (?:for )?what"
    r"|(?:show|list|what are)(?: me)? (?:the |our |my )?(?:balances|expenses)"
    r"|^(?:balances|expenses)(?= ?\??$)"
)
_UNDO = (
    r"(?:(?:oops|no|sorry|please),? ){0,2}"
    r"(?:undo|(?:undo|delete|remove|scratch) (?:that|it|th\w{1,2} \w{4,8}))"
)
_CATEGORIES = {
    Category.LOCAL_TRANSPORT: r"taxi|cab|uber|metro|subway|tram|bus|parking|petrol|gas|fuel|toll|bike",
    Category.FOOD: r"dinner|lunch|breakfast|brunch|meal|food|drink|coffee|beer|wine|groceries|snack|pizza"
    r"|tapas|restaurant|ice cream|sushi|ramen|supermarket|bar",
    Category.TRAVEL: r"flight|train|ferry|coach|plane|car",
    Category.STAYS: r"hotel|hostel|room|apartment|airbnb|stay|accommodation",
    Category.ACTIVITIES: r"ticket|museum|tour|entry|entrance|show|concert|class|boat|guide",
}
_PRONOUNS = frozenset({"he", "she", "him", "her", "they", "them"})


def read(message: Message, setting: Setting) -> list[Step]:
    if steps := _follow_up(message, setting):
        return steps
    sentences = re.split(_SENTENCE_END, in_digits(message.text).rstrip(".! "), flags=re.IGNORECASE)
    if len(sentences) > MOST_AT_ONCE:
        return []
    found = [_sentence(each, setting) for each in sentences]
    return [step for step in found if step] if all(found) else []


def _sentence(text: str, setting: Setting) -> Step | None:
    if Message(text).says(_BALANCES) and not re.search(_OF_A_SELLER, text, re.IGNORECASE):
        return Call("get_balances")
    if "?" in text or re.search(_PLANNING, re.sub(r"(?i)^(?:please )?add\b", "", text), re.IGNORECASE):
        return None
    owing = re.fullmatch(rf"(?i)({_NAME})(?: still)? owes? ({_NAME}) {_MONEY}{_REST}", text)
    if owing and _names(owing[1]) and _names(owing[2]):
        return NOT_A_DEBT
    when = re.search(rf"(?i),? ?\b(?:{_WHEN})\b(?:'s)?,?", text)
    text = (text.replace(when[0], "", 1) if when else text).strip()
    for kind, form in _FORMS:
        match = re.fullmatch(_OPENING + form, text, re.IGNORECASE)
        if match and (step := _record(kind, match.groupdict(""), setting)):
            if isinstance(step, Call) and when:
                step.arguments["day"] = _day(when, setting)
            return step
    return None


def _record(kind: str, said: dict[str, str], setting: Setting) -> Step | None:
    payer = said.get("payer", "me")
    payers = [] if payer.lower() in ("we", "us") else _names(payer)
    takers = _names(said["taker"]) if kind == "payment" else []
    if payers is None or takers is None:
        return None
    rest, evenly = re.subn(_EVENLY, "", re.sub(_ASIDE, "", said["rest"]), flags=re.IGNORECASE)
    what, people = _what_and_who(f"{said.get('what', '')}{rest}", payers)
    if re.search(f"{_UNEVENLY}|{_ALL_BUT}", what, re.IGNORECASE):
        return UNEQUAL
    if re.match(_NOT_A_TOTAL, said["rest"], re.IGNORECASE):
        return NEEDS_A_TOTAL
    if re.search(r"(?i)\bbut\b", what):
        return None
    if re.search(_ANOTHER_AMOUNT, what, re.IGNORECASE):
        return ONE_AT_A_TIME
    unit = (said["unit"] or said["sign"]).lower()
    if len(what.split()) > 7 or "," in what or not (unit or what or people or takers):
        return None
    if not unit and not re.match(r"$|,| (?:for|on|at|back|in cash|to)\b", said["rest"], re.IGNORECASE):
        return None  # "I spent 3 days in Rome"
    currency, figure = code_of(unit, setting), said["figure"]
    try:
        amount = parse_amount(figure, currency).amount
    except ValueError as error:
        return str(error)
    if not amount:
        return "I noted nothing: an amount must be more than zero."
    category = next(
        (k for k, v in _CATEGORIES.items() if re.search(rf"(?i)\b(?:{v})s?\b", what)), Category.OTHER
    )
    arguments: dict[str, Any] = {
        "kind": kind,
        "amount": str(amount),
        "currency": currency if unit else None,
        "what": what,
        "category": category.value,
        "payer": payers[0] if payers else None,
        "people": takers or people or (["everyone"] if evenly else []),
    }
    return Call(RECORD, arguments)


def _what_and_who(text: str, payers: list[str]) -> tuple[str, list[str]]:
    """In "for the taxi for me and him", the first stretch after a "for" that is nothing but people."""
    people: list[str] = []
    for joint in re.finditer(_JOINT, text, re.IGNORECASE):
        is_first = not text[: joint.start()].strip()
        if named := _names(text[joint.end() :], capitals=is_first and not joint[1]):
            others = [each for each in payers if each != "me"]
            people = [others[0] if others and each.lower() in _PRONOUNS else each for each in named]
            if (joint[1] or "").lower() == "with":
                people = [*(payers or ["me"]), *people]
            text = text[: joint.start()]
            break
    return re.sub(r"(?i)^(?:(?:for|on|at|from|in|the|an?|our|some) ){0,3}", "", text.strip(" ,")), people


def _names(text: str, *, capitals: bool = False) -> list[str] | None:
    """None unless it is people and nothing else. With `capitals`, "for churros" isn't someone."""
    names = []
    for part in re.split(r"(?i),? and |, ?", re.sub(r"(?i)^(?:just|only) | only$", "", text.strip(" ."))):
        lower = part.lower()
        if re.fullmatch(_EVERYONE, lower):
            names.append("everyone")
        elif lower in ("i", "me", "myself"):
            names.append("me")
        elif re.fullmatch(_NAME, part, re.IGNORECASE) and _is_someone(part, capitals):
            names.append(part)
        else:
            return None
    return names


def _is_someone(name: str, capitals: bool) -> bool:
    lower = name.lower()
    if lower in _PRONOUNS or lower.startswith("["):
        return True
    if any(re.search(rf"\b(?:{each})s?\b", lower) for each in _CATEGORIES.values()):
        return False
    if lower.startswith(("my ", "our ")):
        return bool(
            re.search(r" (?:wife|husband|partner|\w*friend|son|daughter|m[uo]m|dad|\w+ther|sister)$", lower)
        )
    first, *more = lower.split()
    if more and not (name.istitle() and FILLER.isdisjoint([first, *more])):
        return False
    if name[0].isupper() and first in ("will", "may"):
        return True
    return first not in FILLER | {"back", "never", "who", "nobody", "somebody"} and (
        name[0].isupper() or not (capitals or first in ORDINARY)
    )


def _day(when: re.Match[str], setting: Setting) -> str:
    if when[1]:
        ago = (setting.today.weekday() - _WEEK.index(when[1].lower())) % 7
    else:
        ago = int(bool(re.search(r"(?i)yesterday|last night", when[0])))
    return (setting.today - timedelta(days=ago)).isoformat()


def _follow_up(message: Message, setting: Setting) -> list[Step]:
    """ "Undo" after an expense, or the answer to a question about one."""
    last, question, text = setting.last_call, setting.question, message.text.rstrip(".! ")
    if not last or last.tool != RECORD:
        return []
    if re.fullmatch(_UNDO, text, re.IGNORECASE) and not question:
        return [Call("undo_expense")]
    if not question:
        return []
    if re.fullmatch(rf"{_UNDO}|no|never ?mind|forget it|cancel", text, re.IGNORECASE):
        return ["All right: I noted nothing."]
    unknown = re.match(r"Who is “(.{1,120}?)”", question)
    new = last.arguments.get("new_people", [])
    if unknown and re.fullmatch(r"(?i)(?:yes,? ?)?(?:please ?)?(?:add \S{1,24}(?: \S{1,24})?)?", text):
        return [Call(RECORD, last.arguments | {"new_people": [*new, unknown[1]]})]
    lead = (
        r"(?i)^(?:(?:no|sorry|it was|it's|that's|they're|they are|i meant?|for|to|\w{2,3} name is),? ){0,3}"
    )
    names = _names(re.sub(rf"{lead}| (?:did|paid)$", "", text))
    change = _answered(question, unknown[1] if unknown else "", names, last.arguments) if names else {}
    return [Call(RECORD, last.arguments | change)] if change else []


def _answered(question: str, unknown: str, names: list[str], before: dict[str, Any]) -> dict[str, Any]:
    new = [*before.get("new_people", []), *(each for each in names if each not in ("me", "everyone"))]
    if unknown:
        return {
            "payer": names[0] if before.get("payer") == unknown else before.get("payer"),
            "people": [
                n for each in before.get("people", []) for n in (names if each == unknown else [each])
            ],
            "new_people": [each for each in new if each != unknown],
        }
    if question.endswith("First names will do."):
        return {"people": names} if names == ["me"] else {"new_people": new}
    if question.startswith(("Who paid", "Who received")):
        return {"payer": names[0]}
    return {"people": names} if question.startswith("Who was it") else {}
