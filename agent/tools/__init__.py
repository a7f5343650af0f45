"""Everything that an engine can do."""

from collections.abc import Mapping
from typing import Any

from agent.tools import (
    alerts,
    booking,
    delegating,
    destinations,
    editing,
    expenses,
    guides,
    human,
    memory,
    opinions,
    planning,
    policy,
    searching,
    weather,
    web,
)
from agent.tools.base import Tool
from providers.queries import WebQuery
from providers.sources import registry

_MODULES = (
    *(planning, searching, editing, weather, web, guides, destinations, delegating),
    *(booking, policy, human, memory, opinions, expenses, alerts),
)
TOOLS: Mapping[str, Tool[Any]] = {
    definition.name: definition
    for module in _MODULES
    for definition in vars(module).values()
    if isinstance(definition, Tool)
}


def available() -> Mapping[str, Tool[Any]]:
    """Those that this server's keys and settings allow."""
    if registry.is_available(WebQuery(text="")):
        return TOOLS
    return {name: each for name, each in TOOLS.items() if each is not web.search_web}
