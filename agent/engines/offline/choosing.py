"""Taking one of the options that were shown."""

import re
from collections.abc import Callable
from typing import Any

from agent.engines.offline import days
from agent.engines.offline.occasion import Occasion
from agent.engines.offline.reading import Call, Setting, Step
from agent.engines.offline.text import NUMBER, number
from providers.offers import Experience, FlightOffer, Offer, StayOffer
from trips.planning import words
from trips.planning.matching import is_named, name_key
from trips.planning.plan import Plan

_LISTS = {"flight": "flights", "fare": "flights", "hotel": "stays", "train": "ground"}


def choose(when: Occasion | None, text: str, setting: Setting) -> list[Step] | None:
    """One of the offers last shown, by its place in the list, by a superlative or by its name."""
    offers, text = setting.offers.get("", ()), (when.rest if when else text).lower()
    pick = re.fullmatch(
        rf"(?:the )?(?:({days.ORDINAL}|last|cheapest|cheaper|fastest|quickest|shortest|best[ -]rated|top"
        rf"|best)(?: (one|option|flight|hotel|train|fare))?|(?:option|number|no\.?|#) ?({NUMBER}))",
        text,
    )
    if pick is None or (pick[1] == "cheaper" and pick[2] not in ("one", "option")):
        named = [offer for offer in offers or setting.offers.get("stays", ()) if _has_name(offer, text)]
        return _select(named[0], when) if len(named) == 1 else None
    if pick[2] in _LISTS and not (offers := setting.offers.get(_LISTS[pick[2]], ())):
        return None  # to be searched for
    if not offers:
        return (
            ["Say which list you mean, such as “the second flight” or “the cheapest hotel”."]
            if setting.plan.items
            else None
        )
    return _select_by(pick[1] or str(number(pick[3])), offers, when, setting.plan)


def _select_by(word: str, offers: tuple[Offer, ...], when: Occasion | None, plan: Plan) -> list[Step]:
    measures: dict[str, Callable[[Offer], Any]] = {
        "cheap": lambda offer: offer.price and plan.convert(offer.price),
        "fast|quick|short": lambda offer: getattr(offer, "minutes", None),
        "best.rated": lambda offer: -(getattr(offer, "rating", None) or 0) or None,
    }
    for pattern, measure in measures.items():
        if re.match(pattern, word):
            known = [offer for offer in offers if measure(offer) is not None]
            return (
                _select(min(known, key=measure), when)
                if known
                else ["I can't compare those options in that way."]
            )
    index = {"last": len(offers), "top": 1, "best": 1}.get(word) or days.ordinal(word)
    if not 1 <= index <= len(offers):
        return [f"That list has only {words.count(len(offers), 'option')}."]
    return _select(offers[index - 1], when)


def _has_name(offer: Offer, text: str) -> bool:
    key = name_key(text) - {"one", "flight", "hotel"}
    if isinstance(offer, Experience):
        return is_named(offer, text)
    names = (
        offer.airlines
        if isinstance(offer, FlightOffer)
        else [offer.name]
        if isinstance(offer, StayOffer)
        else []
    )
    return any(
        key and (key == name_key(name) - {"hotel"} or (key <= name_key(name) and text.startswith("the ")))
        for name in names
    )


def _select(offer: Offer, when: Occasion | None) -> list[Step]:
    return [Call("select_offer", {"offer_id": offer.id, **(when.arguments if when else {})})]
