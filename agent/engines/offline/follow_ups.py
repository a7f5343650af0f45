"""Short remarks about a planned trip, each a whole message."""

import re
from collections.abc import Callable
from datetime import date

from agent.engines.offline import currencies
from agent.engines.offline.days import NoSuchDayError
from agent.engines.offline.items import POLITE
from agent.engines.offline.occasion import Occasion
from agent.engines.offline.reading import Call, Reading, Setting, Step
from agent.engines.offline.text import NUMBER, Message, number
from providers import atlas
from providers.money import Money
from providers.places import Place
from trips.planning import words
from trips.planning.brief import MAX_DAYS
from trips.planning.compare import describe_item, stops_of
from trips.planning.plan import Item, Kind

_HOURS = {"morning": range(12), "afternoon": range(12, 18), "evening": range(18, 24), "day": range(24)}
_EACH = r"per person|per head|each|for each of us|pp"


def read(message: Message, setting: Setting) -> Reading | None:
    for pattern, answer in _REMARKS.items() if setting.plan.items else ():
        if match := re.fullmatch(rf"{POLITE}(?:{pattern})(?:,? please| instead)?[.!?]?", message.lower):
            try:
                if reading := answer(match, setting):
                    return reading
            except NoSuchDayError as error:
                return Reading(steps=[str(error)])
    return None


def _day(text: str, setting: Setting, reading: Reading) -> date | None:
    said = Occasion(f"day {text}" if text.isdigit() else text, setting, reading)
    return None if said.rest.strip() not in ("", "on", "of") else said.day


def _visits(day: date, setting: Setting) -> list[Item]:
    return [item for item in setting.plan.of_kind(Kind.VISIT) if item.first_day == day]


def _swap_days(match: re.Match[str], setting: Setting) -> Reading | None:
    one, other = (_day(text, setting, Reading()) for text in match.groups())
    return (
        Reading(steps=[Call("swap_days", {"one": str(one), "other": str(other)})]) if one and other else None
    )


def _free(match: re.Match[str], setting: Setting) -> Reading | None:
    reading = Reading()
    said = next(filter(None, match.groups()))
    part = next((name for name in _HOURS if re.search(rf"\b{name}\b", said)), "day")
    bare = re.sub(r"(?:the )?(?:morning|afternoon|evening)", "", said)
    if not (day := _day(said, setting, reading) or _day(bare, setting, reading)):
        return None
    if day not in setting.plan.days:
        return Reading(notes=[f"{words.day(day)} isn't a day of this trip."])
    reading.steps += [
        Call("remove_item", {"item_id": visit.id})
        for visit in _visits(day, setting)
        if part == "day" or _overlaps(visit, _HOURS[part])
    ]
    when = words.day(day) if part == "day" else f"the {part} of {words.day(day)}"
    reading.note(
        f"Meals stay, and re-planning may fill {when} again. Each “undo” brings one visit back."
        if reading.steps
        else f"No visit is planned for {when}."
    )
    return reading


def _overlaps(visit: Item, hours: range) -> bool:
    """By more than half an hour, so that a morning may run a little past noon."""
    if not (visit.starts_at and visit.ends_at):
        return False
    start, end = (when.hour * 60 + when.minute for when in (visit.starts_at, visit.ends_at))
    return start // 60 in hours or start < hours.start * 60 < end - 30


def _last_nights(match: re.Match[str], setting: Setting) -> Reading | None:
    """Coming back to a town, usually for its airport. The longest stays give up the nights."""
    stops, count = setting.plan.stops, number(match[1]) if match[1] else 1
    towns = [stop.place for stop in stops if isinstance(stop.place, Place)]
    town = atlas.find(match[2], near=towns)
    if not (town and town.place.is_base and len(towns) == len(stops) and 0 < count < MAX_DAYS):
        return None
    route, nights = [*towns, town.place], [*(stop.nights for stop in stops), count]
    if town.place == towns[-1]:
        if stops[-1].nights >= count:
            return Reading(notes=[f"That is how I have it: {stops_of(setting.plan)}."])
        del route[-2], nights[-2]
    while sum(nights) > sum(stop.nights for stop in stops):
        spare = [index for index, each in enumerate(nights[:-1]) if each > 1]
        if not spare:
            return Reading(notes=[f"The trip is too short for that. Say “add {town.place.name}” instead."])
        nights[max(spare, key=lambda index: (nights[index], index))] -= 1
    wanted = [{"place": place.full_name, "nights": each} for place, each in zip(route, nights, strict=True)]
    return Reading(brief={"destinations": wanted, "keep_order": True})


def _with_budget(budget: Money, *, each: bool) -> Reading:
    amount = {"amount": str(budget.amount), "currency": budget.currency, "per_person": each}
    return Reading(brief={"budget": amount})


def _whose_budget(match: re.Match[str], setting: Setting) -> Reading:
    brief, each = setting.brief, bool(match["each"])
    if not brief.budget:
        return Reading(
            notes=["There is no budget yet. Tell me a figure, and add “each” if it is per person."]
        )
    if each == brief.budget_per_person:
        return Reading(notes=[f"That is how I have it: {brief.budget} in all."])
    return _with_budget(brief.budget if each else brief.budget / brief.party.size, each=each)


def _in_currency(match: re.Match[str], setting: Setting) -> Reading:
    code, brief = currencies.code_of(match[1], setting), setting.brief
    if code == setting.plan.currency:
        return Reading(notes=[f"Prices are already in {code}."])
    if not brief.budget:
        return Reading(brief={"currency": code})
    if not (budget := setting.plan.rates.convert(brief.budget, code)):
        return Reading(notes=[f"Prices follow the budget's currency. Give me a budget in {code} to switch."])
    each = brief.budget_per_person
    reading = _with_budget(budget / brief.party.size if each else budget, each=each)
    reading.note(f"Prices follow the budget's currency, so I converted your budget to {code}.")
    return reading


def _flights(match: re.Match[str], setting: Setting) -> Reading:
    flights = words.listing(map(describe_item, setting.plan.of_kind(Kind.FLIGHT)))
    return Reading(notes=[f"Your plan has {flights}." if flights else "The trip has no flights."])


def _other_time(match: re.Match[str], setting: Setting) -> Reading:
    reading = _flights(match, setting)
    if setting.plan.of_kind(Kind.FLIGHT):
        reading.steps.append(Call("search_flights"))
        reading.note(
            "I can't search by the time of one flight alone, so compare the times on the cards. "
            "“No flights before 2pm” applies to both ways, and “come back a day later” moves the day."
        )
    return reading


def _take_it(match: re.Match[str], setting: Setting) -> Reading | None:
    if setting.previews:
        return None  # it applies one
    shown = setting.offers.get("", ())
    just_shown = setting.last_call and setting.last_call.tool.startswith("search_")
    step: Step = "Good. To book, say “book it”, and I'll prepare the bookings for your approval."
    if just_shown and len(shown) == 1:
        step = Call("select_offer", {"offer_id": shown[0].id})
    elif just_shown and shown:
        step = "Tell me which: “the first one”, “the cheapest”, or its name."
    return Reading(steps=[step])


_REMARKS: dict[str, Callable[[re.Match[str], Setting], Reading | None]] = {
    r"(?:swap|switch|exchange) (?:days )?(.{1,30}?) (?:and|with|for) (.{1,30}?)(?: a?round)?": _swap_days,
    (
        r"(?:leave|keep|make|have|(?:i|we)(?:'d)? (?:want|like)) (.{3,40}?) (?:free|open|empty|clear|off)"
        r"|(?:free up|clear|nothing(?: planned)? (?:on|for)) (.{3,40}?)"
    ): _free,
    (
        r"(?:i meant? )?(?:(?:the|that|our|my) budget|that|it)(?: is| was|'s)? (?:meant )?"
        rf"(?:(?P<each>{_EACH})|(?:the |in )?total|for (?:both|all) of us|for everyone)"
        r"(?:,? not [\w ]{3,20})?"
    ): _whose_budget,
    (
        r"(?:(?:show|give|put|display|see|have|convert|switch|change|use)(?: me)? )?"
        r"(?:(?:all |the |my ){0,2}(?:prices?|costs?|everything|it|that|currency|budget) )?"
        rf"(?:in|to|into|(?<=use)) ?({currencies.UNIT})"
    ): _in_currency,
    (
        r"(?:(?:what|which) airlines?|who(?=.* fly))(?: (?:are|am|do|is|will))? (?:we|i|it)(?: be)?"
        r"(?: fly\w{0,3})?(?: with| on)?"
    ): _flights,
    (
        r"(?:(?:is there|are there|find|show|get|take|have|(?:i|we)(?:'d)? (?:want|like|need|prefer))"
        r"(?: me| us)? )?(?:an? |any )?(?:later|earlier) (?:return |outbound )?(?:flights?|return)"
        r"(?: home| back| out| there)?"
    ): _other_time,
    (
        r"(?:(?:(?:i|we)(?:'d)? (?:want|like|need) to )?(?:spend|have|stay|make) )?(?:the |our |my )?"
        rf"(?:last|final) (?:({NUMBER}) )?nights? (?:back )?in (.{{2,40}}?)"
    ): _last_nights,
    r"take (?:it|that|that one|this one)": _take_it,
}
