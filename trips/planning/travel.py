"""Getting from one spot to another within a stop, estimated from the distance alone."""

import math
from dataclasses import dataclass
from typing import Literal

from providers.geo import Position

HopMode = Literal["walk", "transit", "taxi", "train"]

_DETOUR = 1.3  # streets and rails against the straight line
_LONGEST_WALK_KM = 1.5
_LONGEST_STEP_FREE_WALK_KM = 1.0
_WALK_MINUTES_PER_KM = 12.5
_STEP_FREE_MINUTES_PER_KM = 17.5
_BOARDING_MINUTES = 15  # reaching the stop, waiting, and the last few steps
_TOWN_KM = 30


@dataclass(frozen=True, slots=True)
class Hop:
    mode: HopMode
    minutes: int
    km: float  # along the way, not as the crow flies


def hop(a: Position, b: Position, *, no_driving: bool = False, step_free: bool = False) -> Hop:
    """On foot if it is close, by public transport across town, and by train beyond.

    Step-free travellers walk less and more slowly, and take a taxi unless they want no cars.
    """
    km = a.km_to(b) * _DETOUR
    if km <= (_LONGEST_STEP_FREE_WALK_KM if step_free else _LONGEST_WALK_KM):
        pace = _STEP_FREE_MINUTES_PER_KM if step_free else _WALK_MINUTES_PER_KM
        return Hop("walk", math.ceil(km * pace), round(km, 1))
    mode: HopMode = "train" if km > _TOWN_KM else "taxi" if step_free and not no_driving else "transit"
    return Hop(mode, math.ceil(_BOARDING_MINUTES + _riding_minutes(km)), round(km, 1))


def _riding_minutes(km: float) -> float:
    """About 24 km/h through the centre, 45 through the suburbs and 85 in the open."""
    centre = min(km, 8)
    suburbs = min(km, _TOWN_KM) - centre
    return centre * 2.5 + suburbs * 1.3 + (km - centre - suburbs) * 0.7
