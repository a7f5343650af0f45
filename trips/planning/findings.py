"""What the checker says about a plan."""

from dataclasses import dataclass
from enum import StrEnum


class Rule(StrEnum):
    CLOSED = "closed"
    OVERLAP = "overlap"
    TRAVEL_TIME = "travel_time"
    AIRPORT_MARGIN = "airport_margin"
    WRONG_PLACE = "wrong_place"
    NO_BED = "no_bed"
    UNUSED_NIGHT = "unused_night"
    NO_TRANSPORT = "no_transport"
    DUPLICATE = "duplicate"
    OVER_BUDGET = "over_budget"
    REQUIREMENT = "requirement"
    EXPIRED_OFFER = "expired_offer"
    TOO_FULL = "too_full"


class Level(StrEnum):
    ERROR = "error"  # can't be done as planned
    WARNING = "warning"  # risky or incomplete
    UNCHECKED = "unchecked"  # the facts to check it are missing


class Remedy(StrEnum):
    MOVE = "move"  # find the item another time
    SHELVE = "shelve"  # keep the item as an undated idea
    REMOVE = "remove"
    REDRAFT = "redraft"  # search again for whatever is missing, stale, unsuitable or too dear


@dataclass(frozen=True)
class Repair:
    """A one-click way to put a finding right."""

    remedy: Remedy
    label: str  # the button's text
    item_id: str = ""


@dataclass(frozen=True)
class Finding:
    rule: Rule
    level: Level
    message: str
    item_ids: tuple[str, ...] = ()
    repair: Repair | None = None
