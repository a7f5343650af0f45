"""The towns in which a tour begins and ends. "Leave from" names the last stop as often as it names home."""

from dataclasses import dataclass

from agent.engines.offline.names import Name
from agent.engines.offline.text import Message
from providers.places import Place

_ARRIVING = (
    r"(?:arriv\w{1,3}|land(?:ing)?)(?: in| at| into)?|(?:fl(?:y|ying|ights?)|get(?:ting)?) in ?to|into"
)
_LEAVING = r"(?:leav(?:e|ing)|depart\w{0,3}|fly(?:ing)?(?: out)?|out) (?:from|of)"
_RETURNING = r"(?<!a )return(?:ing)? from"
_GOING_HOME = r"(?<!got )(?<!came )(?<!just )(?<!'m )(?<!there and )(?:home|back) (?:from|out of)"
_NEAR_KM = 700
_ONE_TOUR_KM = 3000


@dataclass(frozen=True)
class Ends:
    first: Name | None
    last: Name
    home: Name | None  # as in "back from Faro to Leeds"

    @property
    def towns(self) -> tuple[Name, ...]:
        return (self.first, self.last) if self.first else (self.last,)


def find(message: Message, names: list[Name], home: object, *, has_stops: bool) -> Ends | None:
    """None unless the message says where the way home starts."""
    first = next((name for name in names if message.before(name.start, _ARRIVING)), None)
    for name in names:
        if name.place is None or name.place == home or (first and first.place == name.place):
            continue
        onward = next((other for other in names if message.lower[name.end : other.start] == " to "), None)
        returns = message.before(name.start, _RETURNING) and not _may_be_home(message, name, names, home)
        if returns or message.before(name.start, _GOING_HOME):
            if has_stops or any(other not in (name, onward) for other in names):
                return Ends(first, name, onward)
        elif first and not onward and _is_left_after(message, first, name, home):
            is_open_jaw = message.before(name.start, "out of")
            if is_open_jaw or not _may_be_home(message, name, names, home):
                return Ends(first, name, None)
    return None


def _may_be_home(message: Message, name: Name, names: list[Name], home: object) -> bool:
    """A town in another country than the rest, as in "flights to Rome, return from Manchester"."""
    others = [other for other in names if other is not name]
    country = name.place and name.place.country
    if not others or any(other.place and other.place.country == country for other in others):
        return False
    if isinstance(home, Place):
        return country == home.country
    return not any(message.before(other.start, "from") for other in others)


def _is_left_after(message: Message, first: Name, name: Name, home: object) -> bool:
    """Not in "arriving in Porto, leaving from Manchester", said by someone who lives in London."""
    landing, leaving = first.place, name.place
    if not (landing and leaving and first.start < name.start and message.before(name.start, _LEAVING)):
        return False
    km, near = leaving.position.km_to(landing.position), float(_NEAR_KM)
    if isinstance(home, Place):
        if leaving.country == home.country != landing.country:
            return False
        near = leaving.position.km_to(home.position)
    follows = message.before(name.start, rf"(?:and|then|but) (?:we )?(?:{_LEAVING})")
    return km < near or bool(follows and km < _ONE_TOUR_KM)
