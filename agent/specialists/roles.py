"""What each specialist may do. None may change the plan, stage a booking, remember or delegate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any

from agent import tools
from agent.specialists import analysing, researching, scouting
from agent.specialists.by_rule import Routine
from agent.tools.base import Tool
from trips.planning.plan import Plan, Specialist


@dataclass(frozen=True)
class Role:
    name: Specialist
    max_calls: int
    borrowed: tuple[str, ...]  # of the main agent's tools
    own: tuple[Tool[Any], ...]
    routine: Callable[[str, Plan], Routine]  # the same job by rule, given the task
    searches_the_web: bool = False

    @property
    def tools(self) -> Mapping[str, Tool[Any]]:
        shared = tools.available()
        return {each.name: each for each in (*self.own, *(shared[n] for n in self.borrowed if n in shared))}

    @cached_property
    def prompt(self) -> str:
        folder = files(__package__).joinpath("prompts")
        return "\n".join(folder.joinpath(f"{part}.md").read_text("utf-8") for part in ("all", self.name))


ROLES = {
    role.name: role
    for role in (
        Role(
            Specialist.RESEARCHER,
            max_calls=8,
            borrowed=("search_guides", "get_holidays", "get_weather", "search_web"),
            own=(researching.describe_place,),
            routine=researching.routine,
            searches_the_web=True,
        ),
        Role(
            Specialist.SCOUT,
            max_calls=4,
            borrowed=("search_flights", "search_ground"),
            own=(scouting.compare_airports, scouting.compare_dates),
            routine=scouting.routine,
        ),
        Role(
            Specialist.ANALYST,
            max_calls=4,
            borrowed=("get_budget", "get_trip"),
            own=(analysing.price_savings, analysing.price_upgrades),
            routine=analysing.routine,
        ),
    )
}
