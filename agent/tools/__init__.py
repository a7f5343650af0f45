"""Everything that an engine can do."""

from collections.abc import Mapping
from typing import Any

from agent.tools import editing, planning, searching
from agent.tools.base import Tool

TOOLS: Mapping[str, Tool[Any]] = {
    definition.name: definition
    for module in (planning, searching, editing)
    for definition in vars(module).values()
    if isinstance(definition, Tool)
}
