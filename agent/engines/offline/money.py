"""Amounts of money: the budget, a nightly ceiling and daily allowances."""

import re
from decimal import Decimal
from typing import Any

from agent.engines.offline.currencies import UNIT, code_of
from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import NUMBER, WORD, Message, number
from agent.engines.offline.vocabulary import FILLER
from providers.money import MAX_AMOUNT, Money, parse_amount

_DIGITS = r"\d{1,3}(?: \d{3}){1,3}(?![\d,.])|\d{1,13}(?:[.,']\d{2,3}){0,4}(?:[.,]\d)?"
_SCALES = {"k": 1000, "grand": 1000, "thousand": 1000, "hundred": 100, "lakh": 10**5, "million": 10**6}
_SCALE = "|".join(_SCALES)
_AMOUNT = (
    rf"(?:(?P<sign>{UNIT}) ?)?(?<![\d/:])(?:(?P<low>(?:{_DIGITS})k?)(?: ?- ?| to | and (?=[$€£]))[$€£]?)?"
    rf"(?P<digits>{_DIGITS}|(?:{NUMBER}|a)(?= (?:{_SCALE})))(?: ?(?P<scale>{_SCALE})\b)?"
    rf"(?: ?(?P<unit>{UNIT})(?! ?\d{{3}}))?(?:(?=pp)|(?![/:]\d))(?P<pp>pp)?"
)
_ROUGHLY = r"(?:(?:about|around|roughly|approx\w{0,7}\.?|under|below|only|just|up to|at most|max|~) ?){0,2}"
_BUDGET_CUE = (
    r"(?:budget(?: (?:for|of) (?:the|this|our) \w{1,12})?|spend|afford|ceiling|no more than|less than|under"
    rf"|max(?:imum)?|up to)(?::| (?:is|of|to|at|by|set|now|will|would|be|up|down|it)\b){{0,4}} ?{_ROUGHLY}"
)
_NOT_MONEY = (
    r"-?(?:days?|nights?|weeks?|people|adults?|kids?|children|stars?|hours?|min\w{0,4}|km|miles?|years?)"
)
_OF_THE_BUDGET = r"(?:to|off|from) (?:the|my|our) budget"
_EACH = r"each|pp|p\.p|(?:per|an?|/|for each) ?(?:person|head|adult|travell?er)|apiece"
_NIGHTLY = r"(?:per|a|each|/) ?night|nightly|pn"
_DAILY = r"(?:per|a|each|/) ?day|daily"
_WHERE = r"(?: (?:to|from|in) \w{2,20}(?: \w{2,20})?){0,2}"
LEAVING_OUT = r"(?:not including|not counting|excluding|plus)"
_STAY = r"hotels?|rooms?|hostels?|accommodations?|lodging|apartment"


def read(message: Message, setting: Setting, reading: Reading) -> None:
    if message.take(
        r"no (?:fixed |set |particular )?budget(?! (?:airline|hotel))(?: limit)?|money(?: is|'s) no object"
        r"|(?:remove|drop|forget|ignore|clear) (?:the|my|our) budget|unlimited budget"
        r"|budget is(?:n't an issue| unlimited)"
    ):
        reading.brief["budget"] = None
    if message.take(rf"{LEAVING_OUT} (?:the )?(?:flights|airfare|hotels?)(?!\w| from| to)"):
        reading.note("A budget here covers the whole trip, so raise it to allow for what you left out.")
    for match in message.find(_AMOUNT):
        start = _start_of(message, match)
        if start is None:
            continue
        try:
            money = _money(match, setting)
        except ValueError as error:
            reading.question = f"{error} What is your budget?"
        else:
            if start == match.start() and match["low"]:
                reading.note(f"I took the top of your range, {money}.")
            _file(message, start, match.end(), money, setting, reading)
        message.blank(start, match.end())


def read_bare(message: Message, setting: Setting, reading: Reading) -> None:
    """A large number that nothing else has claimed, in a message that is otherwise understood."""
    matches = list(message.find(r"(?!20[2-4]\d)(?:[1-9]\d?,?\d00|[3-9]\d0)"))
    if len(matches) == 1 and "budget" not in reading.brief and len(message.unread()) == 1:
        money = parse_amount(matches[0][0], code_of(None, setting))
        if FILLER.issuperset(WORD.findall(message.unread()[0].lower())):
            message.blank(*matches[0].span())
            reading.brief["budget"] = _json(money, each=False)
            reading.assume("budget", f"{money} is the budget.")


def take_price(message: Message, setting: Setting, cue: str) -> tuple[dict[str, Any], bool] | None:
    """The first amount that has a currency or follows `cue`, as tools take it, and whether it is nightly."""
    for match in message.find(_AMOUNT):
        if not message.after(match.end(), _NOT_MONEY) and (
            match["sign"] or match["unit"] or message.before(match.start(), cue)
        ):
            message.blank(*match.span())
            nightly, each = message.take(_NIGHTLY), message.take(_EACH) or match["pp"]
            return _json(_money(match, setting), bool(each)), bool(nightly)
    return None


def _start_of(message: Message, match: re.Match[str]) -> int | None:
    """Where the amount begins, or None for a number that isn't money."""
    if message.after(match.end(), _NOT_MONEY):
        return None
    if match["low"] and not (match["sign"] or match["scale"]) and len(match["low"]) < 3:
        return match.start("digits") if match["unit"] else None  # as in "3-8 May" and "May 3 - 900 euros"
    if match["sign"] or match["unit"] or match["scale"]:
        return match.start()
    cued = (
        match["pp"]
        or message.before(match.start(), rf"{_BUDGET_CUE}(?:another|an extra)?")
        or message.after(match.end(), _OF_THE_BUDGET)
        or message.after(match.end(), rf"{_EACH}|{_NIGHTLY}|{_DAILY}|to spend|all in")
        or (
            message.after(match.end(), "budget|total|max") and not re.fullmatch(r"20[2-4]\d", match["digits"])
        )
    )
    return match.start() if cued and not re.fullmatch(r"1?\d", match["digits"]) else None


def _money(match: re.Match[str], setting: Setting) -> Money:
    currency = code_of(match["unit"] or match["sign"], setting)
    digits = match["digits"]
    amount = parse_amount(digits, currency).amount if digits[0].isdigit() else Decimal(number(digits))
    if match["scale"]:
        # In yen, "1.5" would already have been rounded.
        exact = Decimal(digits.replace(",", ".")) if re.fullmatch(r"\d+[.,]\d\d?", digits) else amount
        amount = exact * _SCALES[match["scale"]]
    if amount >= MAX_AMOUNT:
        raise ValueError("That amount is too large.")
    return Money(amount, currency)


def _file(message: Message, start: int, end: int, money: Money, setting: Setting, reading: Reading) -> None:
    """Put the amount where the words around it say that it belongs."""
    rate = message.after(end, rf"(?:max |or less )?(?:(?:{_EACH}|{_NIGHTLY}|{_DAILY})\b ?){{1,2}}")
    terms = message.lower[end - 2 : rate.end() if rate else end]
    each = bool(
        re.search(rf"(?<![a-z])(?:{_EACH})\b(?! (?:night|day))", terms)
        or message.before(start, r"(?:per.person budget|each (?:have|spend|pay))[a-z ]{0,16}")
    )
    message.blank(end, rate.end() if rate else end)
    if cue := message.before(start, _BUDGET_CUE):
        message.blank(*cue.span())
    if re.search(_NIGHTLY, terms) or message.before(start, r"(?:nightly|per night)[a-z ]{0,20}"):
        reading.requirements["nightly_ceiling"] = _json(money, each)
    elif re.search(_DAILY, terms):
        _file_daily(message, start, money, each, reading)
    elif message.before(
        start, rf"(?:{_STAY}){_WHERE} (?:for |at )?(?:under|below|less than|up to|max|no more than)"
    ):
        reading.requirements["nightly_ceiling"] = _json(money, each)
        reading.note(f"I took {money} as the most for one night's stay.")
    elif message.before(
        start,
        rf"(?:flights?|fares?|tickets?){_WHERE} (?:for )?(?:under|below|less than)"
        rf"|(?<!and the )(?<!and )(?:flights?|{_STAY}) (?:should|must|can|can't|shouldn't) (?:be|cost)"
        r"(?: [a-z]{2,5}){0,3}",
    ) or (message.after(end, rf"(?:for|on) (?:the )?(?:flights?|{_STAY})(?! and|,)")):
        reading.note(
            f"I can't hold one part of the trip to {money}: only the whole, or the price of a night."
        )
    else:
        _file_budget(message, start, end, money, each, setting, reading)


def _file_daily(message: Message, start: int, money: Money, each: bool, reading: Reading) -> None:
    clause = message.clause(start)
    if re.search(r"\b(?:food|meals|eating)\b", clause):
        reading.brief["food_per_day"] = _json(money, each)
        message.take(r"(?:for|on) (?:food|meals|eating)|food (?:budget|allowance)")
    elif re.search(r"\b(?:transport|taxis|getting around)", clause):
        reading.brief["local_transport_per_day"] = _json(money, each)
        message.take(r"taxis|getting around")
    elif re.search(_STAY, clause):
        reading.requirements["nightly_ceiling"] = _json(money, each)
    else:
        reading.note(f"I haven't set a budget from {money} a day. Tell me a figure for the whole trip.")


def _file_budget(
    message: Message, start: int, end: int, money: Money, each: bool, setting: Setting, reading: Reading
) -> None:
    budget = setting.brief.budget
    if couple := message.after(end, r"(?:per|a|for each) couple(?! of)"):
        message.blank(*couple.span())
        money, each = money / 2, True
    step = message.before(start, r"by|another|extra|add") or message.after(
        end, rf"more|less|extra|{_OF_THE_BUDGET}"
    )
    if step and not budget and setting.plan.items:
        reading.note("There is no budget to change yet. Tell me a figure for the whole trip.")
        return
    if step and budget and budget.currency != money.currency:
        reading.note(f"Your budget is {budget}. Tell me the change in that currency, or a new total.")
        return
    if step and budget:
        message.take("knock|shave")
        change = money * setting.brief.party.size if each else money
        down = re.search(
            r"\b(?:less|lower|reduce|cut|decrease|drop|down|off|remove|subtract)\b", message.clause(start)
        )
        money, each = max(budget - change, budget * 0) if down else budget + change, False
    reading.brief["budget"] = _json(money, each)


def _json(money: Money, each: bool) -> dict[str, Any]:
    return {"amount": str(money.amount), "currency": money.currency, "per_person": each}
