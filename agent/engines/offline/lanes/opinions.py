"""What the others said and voted for, and what only a person can do: comment, vote and invite."""

import re
from datetime import date
from typing import Any

from agent.engines.offline import days
from agent.engines.offline.reading import Call, Reading, Setting, Step
from agent.engines.offline.text import NUMBER, Message, number
from trips.planning import words

HOW_TO_SHARE = (
    "I can't invite anyone or share a trip. Its owner can, with the Share button at the top of the trip: "
    "by email or by link, as an editor or a viewer."
)
HOW_TO_SPEAK = (
    "I can't comment or vote for anyone. On a shared trip, press Vote on an option, "
    "or the speech bubble beside an item or under a day."
)

_ORDER = (
    r"(?:^|[,.;!?] |\b(?:please|you|and|then|just|now|so|ok|okay|let's|can (?:i|we)|do (?:i|we)"
    r"|(?:want|like|need|how) to) )"
)
_TRIP = r"(?:this|it|(?:this|the|my|our) (?:trip|plans?|itinerary|link|holiday))"
_SHARING = re.compile(
    rf"{_ORDER}(?:share {_TRIP}(?= with| to| please|[.?!]|$)|share(?= with (?!us|me\b)|[.?!]?$)"
    r"|invite \S"
    r"|send (?:[\w']{1,20} ){0,3}(?:an? |the )?invit(?:e|ation)|give (?!me |us )(?:[\w']{1,20} ){1,3}access"
    rf"|let (?!me |us )(?:[\w']{{1,20}} ){{1,3}}(?:see|view|edit|join) {_TRIP}(?= too|[.?!]|$)"
    r"|(?:add|make) (?:[\w'@.\[\]]{1,40} ){1,3}(?:as )?an? (?:editor|viewer|member|collaborator))"
)
_SPEAKING = re.compile(
    rf"{_ORDER}(?:(?:i )?(?:up)?vote (?:for|on)\b|comment (?:on|that)\b"
    r"|(?:add|leave|post|write|cast|delete|remove) (?:a|my) (?:comment|vote)\b)"
)
_GROUP = (
    r"(?:every(?:one|body)(?: else)?|the (?:others|group|rest|majority)|most(?: of us)?|we all"
    r"|all of us|(?:my|our) (?:friends|family|companions))"
)
_FAVOURED = (
    rf"{_GROUP} (?:has |have )?(?:liked?|likes|prefer(?:s|red)?|voted|chose|picked|wants|wanted)"
    r"|we (?:voted|liked (?:the )?(?:most|best))|most people (?:voted|liked|chose|picked)"
    r"|(?:most|more|top|highest)[ -](?:votes|voted|liked|likes)|best[ -]liked"
    r"|(?:group's|everyone's) fav\w{4,7}|popular (?:with|among) (?:us|the group)|w[oi]ns? the vote"
    r"|winning (?:hotel|stay|flight|option|one)|the winner|(?:is|'s) winning"
)
_ASKING = r"^(?:so |and )?(?:which|what|who|how|has|have|did)\b"
_VOTES = rf"votes|tally|(?:the|our) vot(?:e|ing)|{_ASKING}.{{0,60}}(?<!best)[ -]vot(?:e|ed|ing)"
_SAID = (
    rf"what(?:'s| did| do| does| has| have| is| are) (?:{_GROUP}|we(?! think))"
    r" (?:say|said|saying|think|thought|written)"
    r"|(?:did|has) any(?:one|body) (?:say|said|mention\w{0,2})|comment(?:s|ed)|any comment"
    r"|(?:the others'|everyone's|group's) (?:opinions?|thoughts|feedback)"
)
# The thing picked must itself be the favourite: "use the train, we all prefer it" only gives a reason.
_PICKING = re.compile(
    rf"{_ORDER}(?:pick|select|choose|take|use|add|book|go (?:with|for)|switch to) (?!an? )"
    rf"(?:(?:(?!\b(?:because|since|as)\b)[^,;.!?]){{0,60}}\b(?:{_FAVOURED})\b|(?:it|that(?: one)?)[.!]?$)"
)
_KINDS = {
    "stay": r"hotels?|stays?|hostels?|apartments?|accommodation|rooms?",
    "flight": r"flights?|airlines?|fares?",
    "experience": r"things?(?: to do)?|activit(?:y|ies)|sights?|attractions?|experiences?|restaurants?",
}
_PLANNING = rf"{NUMBER}[ -](?:days?|nights?|weeks?)|plan (?:a|me|us)|trip to|{NUMBER} adults"
_NOT_THE_MEMBERS = r"tripadvisor|google|online|reviews?|(?:good|great|positive|bad|guests?'?) comments"


def read(message: Message, setting: Setting) -> list[Step]:
    if message.says(_PLANNING) or message.says(_NOT_THE_MEMBERS):
        return []
    if _SHARING.search(message.lower) and not message.says(r"rooms?|beds?|costs?|bill|wheelchair"):
        return [HOW_TO_SHARE]
    kind = next((kind for kind, pattern in _KINDS.items() if message.says(pattern)), None)
    is_favoured = message.says(_FAVOURED)
    if _SPEAKING.search(message.lower):
        return [HOW_TO_SPEAK]
    if is_favoured and _PICKING.search(message.lower) and not message.says("don't|which should"):
        return _pick(message, setting, kind)
    if message.says(_SAID):
        return _comments(message, setting, kind)
    if message.says(_VOTES) or (is_favoured and re.match(_ASKING, message.lower)):
        return [Call("get_opinions", _given(only="votes", kind=kind, about=_place(message, setting)))]
    return []


def _pick(message: Message, setting: Setting, kind: str | None) -> list[Step]:
    last = setting.last_call
    if not kind and last and last.tool in ("get_opinions", "select_most_voted"):
        kind = last.arguments.get("kind")
    if not kind:
        return ["Say which vote you mean, such as “pick the hotel with the most votes”."]
    kinds = [each for each, pattern in _KINDS.items() if message.says(pattern)] or [kind]
    return [Call("select_most_voted", _given(kind=each, place=_place(message, setting))) for each in kinds]


def _comments(message: Message, setting: Setting, kind: str | None) -> list[Step]:
    try:
        day = _day(message, setting)
    except days.NoSuchDayError as error:
        return [str(error)]
    if day:
        return [Call("get_opinions", {"only": "comments", "day": str(day)})]
    named = re.search(r"\b(?:about|on|of) (?:the |our |my )?([^?.!,;]{2,80})", message.lower)
    about = message.typed(named, 1) if named else None
    if not about or re.fullmatch(rf"(?i)(?:this )?(?:trip|plan|itinerary)(?: so far)?|{_TRIP}|that", about):
        return [Call("get_opinions", _given(only="comments" if message.says(r"comment\w*") else None))]
    if kind and re.match(rf"(?i)(?:{_KINDS[kind]})(?:$| in | to | so far| options)", about):
        return [Call("get_opinions", _given(kind=kind, about=_place(message, setting)))]
    return [Call("get_opinions", {"only": "comments", "about": about})]


def _day(message: Message, setting: Setting) -> date | None:
    dates = setting.plan.days
    if match := next(message.find(rf"day ({NUMBER})|({days.ORDINAL}|last|final) day"), None):
        said = match[1] or match[2]
        nth = number(said) if match[1] else len(dates) if said in ("last", "final") else days.ordinal(said)
        if not 1 <= nth <= len(dates):
            raise days.NoSuchDayError(f"There is no such day: the trip has {words.count(len(dates), 'day')}.")
        return dates[nth - 1]
    mentions = days.scan(message, setting, Reading())
    return days.resolve(mentions[0], dates[0]) if mentions and dates else None


def _place(message: Message, setting: Setting) -> str | None:
    names = (stop.place.name for stop in setting.plan.stops)
    return next((name for name in names if message.says(re.escape(name.lower()))), None)


def _given(**arguments: Any) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value}
