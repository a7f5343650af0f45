"""Who is travelling, and in how many rooms."""

import re

from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import COUNT, NUMBER, Message, number
from agent.engines.offline.wishes import LISTS
from providers.queries import Party
from trips.planning import words

Ages = list[int | None]

ADULT_AGE = 18

_CHILD = (
    r"kids?|kiddos?|child(?:ren)?|sons?|daughters?|boys?|girls?|teens?|teenagers?|toddlers?|bab(?:y|ies)"
    r"|infants?|twins|little ones?|grand(?:kids?|child(?:ren)?|sons?|daughters?)"
)
_PARTNER = r"wife|husband|partner|girlfriend|boyfriend|gf|bf|spouse|fianc[eé]e?|other half|hubby"
_ADULT = (
    rf"{_PARTNER}|(?:best )?friends?|mates?|budd(?:y|ies)|colleagues?|co-?workers?|mum|mom|mother|dad|father"
    rf"|sisters?|brothers?|cousins?|(?:grand)?parents|in-laws|grand(?:ma|pa|mother|father)|aunt|uncle"
    rf"|(?<=1 )other|(?<=one )other|others|companions?"
)
_PEOPLE = (
    r"people|persons?|travell?ers?|passengers?|guests?|individuals?|pers|folks|members|guys|lads|ladies"
    r"|tourists?"
)
_AND = r"(?:,? and |, ?| ?& ?| )"
_AGE = rf"(?!one (?:is|of|has|who|{_CHILD})\b|one \0){NUMBER}"  # not the "one" of "two kids, one is vegan"
_AGE_LIST = rf"(?:{_AGE}|\d\d?(?=,\d))(?:(?:{_AND}{_AGE})|,\d\d?\b){{0,7}}"
# What follows a child who is being described, and so may be one of several.
_DESCRIBED = "|".join((r"is|has|needs|loves|likes|eats|\w{2,5}n't", *LISTS["diets"].values()))
_ONE_OF_THEM = (
    rf"(?:the |our |my )?(?:one|other|youngest|eldest|oldest)(?: of (?:them|(?:the|our|my) (?:{_CHILD})))?"
)
_YEARS_OLD = r"[ -]?(?:(?:years?|yrs?)[ -]olds?|y/?o)"
_NOT_AN_AGE = r"(?![ -]?(?:days?|nights?|weeks?|adults?|rooms?|stars?|people|st|nd|rd|th)\b)"
_ALONE = (
    r"solo|alone|by myself|on my own|(?:just|only) (?:for )?(?:me|myself)(?! and| with|,? my)"
    r"|for myself(?! and)|(?:single|lone|sole)[ -](?:person|travell?er|individual|adult|passenger)"
    r"|an individual|one-man"
)
_TOTALS = (
    rf"(?:group|party|team|crew|total) (?:size )?(?:of|is|consists of|consisting of) (?P<n>{NUMBER})"
    rf"(?: (?:{_PEOPLE}|friends))?",
    rf"(?P<n>{NUMBER})[ -]?(?:{_PEOPLE}|of us)",
    rf"(?:{_PEOPLE})(?::| is) (?P<n>{NUMBER})",
    rf"(?:we're|we are|we'll be|we will be|there are|there will be|there'll be) (?:now |only |just )?"
    rf"(?P<n>{NUMBER})(?! ?[a-z]{{0,9}}s\b)",
    rf"for (?P<n>{NUMBER})(?![ -]?(?:(?:or|to) \d\d? (?:day|night|week)s?|way|more|of the|hours?|months?"
    rf"|years?|[ap]m"
    rf"|(?:[\w\0]{{1,30}} )?(?:cities|towns))\b)",
)
_TICKETS = (
    r"(?:(?:premium|economy|business|first|class|flight|plane|bus|train|one.?way|round.?trip) ){0,4}"
    r"(?:tickets?|seats?)"
)
_KIND_OF_ROOM = r"hotel|separate|double|twin|single|triple|family|adjoining|(?:inter)?connecting"
_GROUPS = {
    (
        r"(?:a|as a|for a) (?:couple|pair)(?! of|'s)|a pair of (?:travell?ers|people|friends)|duo|both of us"
        r"|honeymoon|couple'?s'?|^couple(?! of)"
    ): 2,
    r"trio": 3,
}


def read(message: Message, setting: Setting, reading: Reading) -> None:
    for match in message.take(rf"({NUMBER}|a(?= family)) (?:(?:{_KIND_OF_ROOM}) )?(?:bed)?rooms?"):
        reading.brief["rooms"] = number(match[1])
    message.take(rf"(?:i'm|i am|we're|we are|(?<=\w )is|both) (?:1[89]|[2-9]\d)(?: and [2-9]\d)?{_YEARS_OLD}")
    if _read_change(message, setting.brief.party, reading):
        return
    family = message.take(rf"family of ({NUMBER})")
    children, is_all = _children(message, Party() if family else setting.brief.party, reading)
    adults, total = _adults(message), _total(message)
    if family:
        total = number(family[0][1])
        if not is_all and adults is None and total - 2 > len(children or ()):
            children = _with_ages([None] * (total - 2), children or [])
            reading.assume("party", f"A {family[0][0]} means {_said(2, children)}.")
    elif children is None:
        children = _uncounted_children(message, setting, reading, counted=total is not None)
    if total and (adults is None or adults + len(children or []) < total):
        adults, children = _share_out(total, children, setting.brief.party, reading)
    elif adults is None:
        adults = _implied_adults(message, setting, reading, children)
    if adults is not None:
        reading.brief["adults"] = adults
    if children is not None:
        reading.brief["children"] = [age for age in children if (age or 0) < ADULT_AGE]
        if grown := len(children) - len(reading.brief["children"]):
            reading.brief["adults"] = (adults or setting.brief.party.adults) + grown
    message.take(rf"my (?:{_ADULT}|{_CHILD})(?= is| are| has|'s| needs| loves?| likes?| wants?)")


def _said(adults: int, children: Ages) -> str:
    return words.party(Party(adults, tuple(children)))


def _read_change(message: Message, party: Party, reading: Reading) -> bool:
    """Someone joins or drops out."""
    who = rf"(?:(?P<child>{_CHILD})|{_PEOPLE}|adults?|{_ADULT})"
    for pattern, sign in (
        (rf"(?:add|plus) (?P<n>{COUNT}|my|our) (?:more |extra )?{who}", 1),
        (rf"(?P<n>{COUNT}) (?:more|extra) {who}", 1),
        (
            rf"(?P<n>{COUNT}|my|our) {who}(?: is| are| will be|'s) (?:also |now )?"
            rf"(?:joining|coming (?:too|along|as well))",
            1,
        ),
        (rf"(?P<n>{COUNT}) (?:fewer|less) {who}", -1),
        (rf"(?P<n>{COUNT}|my|our) {who} (?:can't (?:come|make it)|(?:isn't|aren't) coming|dropped out)", -1),
    ):
        for match in message.find(pattern):
            if match.start() > 30 or message.says(r"trip to|week in|days in|nights in"):
                continue
            message.blank(*match.span())
            count = _how_many(match["n"], match[0])
            if not match["child"]:
                reading.brief["adults"] = max(1, party.adults + sign * count)
            elif sign > 0:
                reading.brief["children"] = [
                    *party.children,
                    *(_ages_after(message, match) or [None] * count),
                ]
            else:
                reading.question = (
                    "Which children are still coming? Tell me their ages, or say “no children”."
                )
            return True
    return False


def _how_many(count: str | None, noun: str) -> int:
    if count and count not in ("my", "our", "the"):
        return number(count)
    return 2 if re.search(r"(?:parents|twins|in-laws)\b", noun) else 1


def _ages(text: str) -> Ages:
    return [number(age) for age in re.findall(rf"\d+|\b{NUMBER}", text)]


def _ages_after(message: Message, match: re.Match[str]) -> Ages:
    lead = r"[,:]? ?\(?(?:who are |who is |they're |they are |are |is |both )?(?:aged? |ages:? |of )?"
    listed = re.compile(rf"{lead}({_AGE_LIST})\b{_NOT_AN_AGE}(?:{_YEARS_OLD}| years)?\)?").match(
        message.rest, match.end()
    )
    if not listed:
        return []
    message.blank(*listed.span())
    return _ages(listed[1])


def _children(message: Message, party: Party, reading: Reading) -> tuple[Ages | None, bool]:
    """Their ages, and whether they were counted rather than only mentioned."""
    if message.take(r"(?:no|without(?: the| our)?) (?:kids|children)|adults only"):
        return [], True
    told: Ages = [
        number(match[1]) // 12 for match in message.take(rf"({NUMBER})[ -]months?[ -]old(?: (?:{_CHILD}))?")
    ]
    counted: Ages = []
    described = 0
    for match in message.find(
        rf"({COUNT}|my|our) (?:(?:young|little|small|teenage|baby) )?({_CHILD})(?![ -]friendly|'s)"
    ):
        ages = _ages_after(message, match)
        if not ages and match[1] in ("my", "our") and re.fullmatch(r".*(?<!twin)s|.*children", match[2]):
            continue
        message.blank(*match.span())
        count = _how_many(match[1], match[2])
        if count == 1 and message.after(match.end(), _DESCRIBED):
            described, told = described + 1, told + ages
            continue
        if not ages and match[2].startswith(("bab", "infant")):
            ages = [0] * count
            reading.assume("party", "The baby is under one.")
        counted += ages * count if len(ages) == 1 else ages + [None] * (count - len(ages))
    told += _ages_apart(message, has_children=bool(party.children or counted))
    if None in party.children and not told and not counted and re.fullmatch(rf"{_AGE_LIST}\W?", message.rest):
        told = _ages(message.take(_AGE_LIST)[0][0])
    if counted or not party.children:
        return _with_ages(counted or [None] * described, told) or None, bool(counted)
    if None in party.children and len(told) < len(party.children):
        return _with_ages(list(party.children), told) if told else None, False
    if described and 0 < len(told) < len(party.children):
        reading.note("To change an age, tell me all the children's ages.")
        return None, False
    return told or None, False


def _ages_apart(message: Message, *, has_children: bool) -> Ages:
    """Those that aren't beside a count of the children."""
    told: Ages = []
    for match in message.take(rf"({_AGE_LIST}){_YEARS_OLD}(?: ({_CHILD}))?"):
        told += _ages(match[1]) * (2 if match[2] == "twins" else 1)
    pronouns = rf"{_ONE_OF_THEM}(?= is)|they(?:'re| are)|s?he(?:'s| is)|" if has_children else ""
    for match in message.find(rf"{pronouns}{_CHILD}|(?=age[ds]? )\w+"):
        told += _ages_after(message, match)
        if message.rest[match.end() : match.end() + 1] == "\0":
            message.blank(*match.span())
    for match in message.find(_ONE_OF_THEM):
        if message.after(match.end(), _DESCRIBED) and message.says(rf"{_CHILD}|family"):
            message.blank(*match.span())
    return told


def _with_ages(children: Ages, told: Ages) -> Ages:
    """Ages that were told apart from the count fill its gaps."""
    known = [age for age in (*children, *told) if age is not None]
    return [*known, *[None] * (len(children) - len(known))]


def _uncounted_children(
    message: Message, setting: Setting, reading: Reading, *, counted: bool
) -> Ages | None:
    if not message.take(
        r"(?:with|and|take|taking|bring|bringing) (?:the |my |our |young |small ){0,2}(?:kids|children)"
    ):
        return None
    if counted or setting.brief.party.children:
        reading.requirements["children"] = True
        return None
    reading.assume("party", "Two children.")
    return [None, None]


def _adults(message: Message) -> int | None:
    if stated := message.take(rf"({COUNT}) ?(?:adults?|grown-?ups?|seniors?|students?)"):
        return sum(number(match[1]) for match in stated)
    if couples := message.take(rf"({NUMBER}) couples"):
        return 2 * number(couples[0][1])
    others = 0
    for match in message.find(rf"(?:(?:my|our|the) )?({COUNT}|my|our|his|her|the|and|with) ({_ADULT})"):
        if message.before(match.start(), r"visit(?:ing)?|see(?:ing)?|meet(?:ing)?|of|stay(?:ing)?(?: with)?"):
            continue
        along = message.before(
            match.start(), r"with|and|for|plus|tak(?:e|ing)|bring(?:ing)?|me,?|are|we're|[\w']{1,15},"
        )
        if not (
            along
            or match[1] in ("with", "and")
            or match[1] not in ("my", "our", "the")
            or message.after(match.end(), r"and|,|will join|is coming")
        ):
            continue
        count = None if match[1] in ("his", "her", "and", "with") else match[1]
        if _how_many(count, match[2]) == 1 and match[2].endswith("s"):
            continue
        message.blank(*match.span())
        if not message.says(r"i|me|myself|my|with") or message.before(match.start(), r"we are|we're|for"):
            others -= count not in (None, "my", "our")  # "four friends" includes the speaker
        others += _how_many(count, match[2])
    others += len(message.take(rf"(?:{_ADULT})(?<!s)(?= and (?:i|me)\b)"))
    if others:
        return others + 1
    return 1 if message.take(_ALONE) else None


def _total(message: Message) -> int | None:
    totals = [number(match["n"]) for pattern in _TOTALS for match in message.take(pattern)]
    for match in message.find(NUMBER):
        if message.after(match.end(), _TICKETS):
            message.blank(*match.span())
            totals.append(number(match[0]))
    totals += [size for pattern, size in _GROUPS.items() if message.take(pattern)]
    return totals[0] if totals else None


def _share_out(total: int, children: Ages | None, party: Party, reading: Reading) -> tuple[int, Ages | None]:
    """A head count includes the children."""
    if children is None and party.children:
        if total <= len(party.children) + 1 or total <= party.adults:
            reading.assume("party", f"{_said(total, [])}, and no children.")
            return total, []
        return total - len(party.children), None
    return (total - len(children or []) if total > len(children or []) else total), children


def _implied_adults(
    message: Message, setting: Setting, reading: Reading, children: Ages | None
) -> int | None:
    brief = setting.brief
    never_given = "party" in brief.assumptions or not brief.destinations
    if brief.party != Party() or not never_given or (setting.plan.stops and not children):
        return None
    if children and message.says(r"(?:me|myself) and|and (?:i|me|myself)|single (?:mum|mom|dad|parent)"):
        return 1
    if message.says(r"we|us(?<!the us)|our|romantic"):
        reading.assume("party", "Two adults.")
        return 2
    if children:
        reading.assume("party", "One adult.")
        return 1
    return None
