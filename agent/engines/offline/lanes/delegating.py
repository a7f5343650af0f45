"""Open questions that are a specialist's job. Several in one message are asked side by side."""

import re
from collections.abc import Iterator

from agent.engines.base import DELEGATE
from agent.engines.offline import money, names
from agent.engines.offline.reading import Call, Reading, Setting, Step, Together
from agent.engines.offline.text import COUNT, Message
from agent.specialists.analysing import SAVING, SPENDING
from agent.specialists.researching import ABOUT
from agent.specialists.scouting import AIRPORTS, DAYS
from providers.money import Money
from trips.planning.plan import Specialist

LONGEST_MESSAGE = 400
WHICH_PLACE = "Which place do you mean? Say “research Lisbon”, for example."

_RESEARCH = (
    r"(?:research|read up on|brief (?:me|us) (?:on|about)|look into|(?:find out|dig up) (?:\w{1,10} )?about"
    r"|(?:should|must|to|ought to) (?:i |we )?(?:know|be aware of)|(?:i|we) should know|worth knowing"
    r"|(?:low-?down|run-?down|overview|briefing|background) (?:on|of|for|about)|(?:tips|advice) (?:for|on))"
)
# What may stand between those words and the place. Any other word is a topic, which is for the guides.
_OF_A_PLACE = re.compile(
    r"(?: (?:about|on|into|for|in|of|to|before|when|visiting|going|travell?ing|i|we|go|visit|the|a|bit|and"
    r"|also|too|me|us|please|first|thanks|our|my|this|trip|destinations?|stops|it|there)\b|,| ?\0+)*"
    r"(?= ?[.?!;]|$|(?:(?<=and)|(?<=,)|(?<=also)) )"
)
_OTHER = r"(?:(?:an)?other|different|nearby|alternat\w{1,4}|neighbou?ring|secondary|smaller)"
_AIRPORTS = (
    rf"(?:{_OTHER}|cheaper) airports?|airports? (?:nearby|near (?:me|us|home))"
    rf"|fly\w{{0,3}} (?:from|out of|into) (?:somewhere else|elsewhere)"
)
_DAYS = (
    rf"(?:{_OTHER}|cheape(?:r|st)|flexible) (?:travel )?(?:days?|dates?)(?! trip| out| pass| of the trip)"
    r"|(?:shift|mov|chang)\w{1,3} (?:the|our|my) dates(?! to| by)"
    r"|flexible (?:on|with|about) (?:the |our |my )?dates"
    r"|(?:dates|days) (?:are|is|would be) (?:the )?(?:flexible|cheape(?:r|st))|earlier or later"
    r"|days? either (?:way|side)|airports? (?:or|and) (?:days?|dates?)"
)
_OF_PRICE = (
    r"cheap\w{0,3}|sav(?:e|es|ing)|less|prices?|fares?|costs?|deals?|better|check|compare|try|look|scout"
    r"|flexible|what about|how about"
)
_SAVING = (
    r"(?:where|how|ways?|ideas?|tips|help|anywhere|what|can|could)(?: [\w']{1,10}){0,4} (?:"
    r"save(?= money| some| a bit| on (?:this|the|our) trip| ?[,.?!]|$| and| anything)|saving money"
    r"|economi[sz]e|spend less|cut (?:back|down)(?! on| to)"
    r"|(?:cut|trim|reduce|lower) (?:the |our |my |some )?(?:costs?|spending|total|expenses)"
    r"|(?:bring|get) the (?:cost|price|total) down)"
    r"|(?:how|where) (?:can|could|do) (?:i|we) make (?:it|this|the trip|this trip) cheaper"
    r"|what (?:can|could|should) (?:i|we) cut|trade-?offs"
    r"|(?:analy[sz]e|review) (?:the|our|my) (?:budget|spending|costs)"
    r"|where(?:'s| is| does) (?:all )?(?:the|our|my) money go\w{0,3}"
)
_SPENDING = (
    r"what (?:would|could|does|will|can) [^?!]{0,40}(?:extra|more|another|additional"
    r"|bigger budget)[^?!]{0,25} (?:get|buy)"
    r"|what (?:would|could|can|do) (?:i|we) (?:get|do|upgrade) (?:for|with) [^?!]{0,20}(?:extra|another"
    r"|additional|\d\S{0,8}(?: \w{3,8})? more)"
    r"|(?:extra|more|another)[^?!]{0,40}, what (?:would|could|can) (?:it|that|we|i) (?:get|buy|upgrade)"
    r"|worth (?:upgrading|splurging|spending more|paying more)"
    r"|where (?:should|could|can) (?:i|we) (?:splurge|upgrade)"
)
_OF_TIME = r"(?:extra|more|another|additional) (?:days?|nights?|weeks?|time|hours?)"
# The lane takes a message whole, so it leaves one that also plans, changes or books.
_ORDER = (
    rf"{COUNT}[ -](?:days?|nights?|weeks?) (?:in|at|trip)|weekend in|plan (?:a|an|me|us)|what if"
    r"|(?:^|(?<=[,;.!?] )|(?<=please )|(?<=and )|(?<=then ))(?:add|remove|move|book|cancel|make|switch"
    r"|change|put)"
    r"|(?:don't|do not|no need to|not) (?:\w{1,8} )?(?:research|check|look|compare|flexible)"
)


def read(message: Message, setting: Setting) -> list[Step]:
    if len(message.text) > LONGEST_MESSAGE or message.says(_ORDER):
        return []
    places = _places(Message(message.text), setting)
    jobs = [(Specialist.RESEARCHER, f"{ABOUT}{place}") for place in places or ()]
    if setting.plan.stops or not _names_a_place(message, setting):
        jobs += [*_scouting(message), *_analysing(message, setting)]
    calls = tuple(Call(DELEGATE, {"specialist": who.value, "task": task}) for who, task in jobs)
    steps: list[Step] = [Together(calls)] if calls else []
    return [*steps, WHICH_PLACE] if places == [] and message.says("research") else steps


def _places(message: Message, setting: Setting) -> list[str] | None:
    """Those to research: the ones named, or else the trip's. None if that isn't asked for."""
    cues = message.take(_RESEARCH)
    if not cues:
        return None
    found = [
        name for name in names.take_names(message, setting, names.take_long_names(message)) if name.place
    ]
    rest = "".join(
        "\0" if any(name.start <= at < name.end for name in found) else letter
        for at, letter in enumerate(message.lower)
    )
    for cue in cues:
        if about := _OF_A_PLACE.match(rest, cue.end()):
            named = [name.text for name in found if cue.end() <= name.start < about.end()]
            before = [name.text for name in found if name.end <= cue.start()][-1:]
            ours = [each.place.name for each in setting.plan.stops or setting.brief.destinations]
            return list(dict.fromkeys(named or before or ours))
    return None


def _names_a_place(message: Message, setting: Setting) -> bool:
    """With no trip yet, "Rome in May, flexible dates" describes one."""
    fresh = Message(message.text)
    return any(name.place for name in names.take_names(fresh, setting, names.take_long_names(fresh)))


def _scouting(message: Message) -> Iterator[tuple[Specialist, str]]:
    wanted = [what for what, pattern in ((AIRPORTS, _AIRPORTS), (DAYS, _DAYS)) if message.says(pattern)]
    if message.says(r"(?:days?|dates?) (?:or|and) airports?") and wanted:
        wanted = [AIRPORTS, DAYS]
    if wanted and message.says(_OF_PRICE):
        yield Specialist.SCOUT, " and ".join(wanted).capitalize()


def _analysing(message: Message, setting: Setting) -> Iterator[tuple[Specialist, str]]:
    if message.says(_SAVING):
        yield Specialist.ANALYST, SAVING
    if message.says(_SPENDING) and not message.says(_OF_TIME):
        extra = _amount(message, setting)
        yield (
            Specialist.ANALYST,
            f"{SPENDING}: up to {extra.amount.normalize():,f} {extra.currency}" if extra else SPENDING,
        )


def _amount(message: Message, setting: Setting) -> Money | None:
    """Read as a whole budget would be, once the words that make it an increase are gone."""
    reading = Reading()
    alone = re.sub(r"\b(?:(?:an )?(?:extra|additional)|another)\b", "budget", message.lower)
    money.read(Message(re.sub(r" more\b", "", alone)), setting, reading)
    if not (stated := reading.brief.get("budget")):
        return None
    return Money.of(stated["amount"], stated["currency"]) * (
        setting.brief.party.size if stated["per_person"] else 1
    )
