from contextlib import suppress
from typing import Any

from django.apps import AppConfig


class AgentConfig(AppConfig):
    name = "agent"

    def ready(self) -> None:
        from trips.memory.profile import fact_removed
        from trips.passengers.roster import details_saved
        from trips.sharing.signals import rights_lost

        details_saved.connect(_forget)
        fact_removed.connect(_purge)
        rights_lost.connect(_stop_their_turn)


def _forget(owner: Any, **signal: Any) -> None:
    from agent.privacy.forgetting import forget  # it brings in the engines, which most commands do without

    forget(owner)


def _purge(owner: Any, during: Any, **signal: Any) -> None:
    from agent.privacy.purging import purge

    purge(owner, during)


def _stop_their_turn(trip: Any, user: Any, **signal: Any) -> None:
    from agent import turns
    from trips.access import Access, Role

    with suppress(turns.Refused):  # as a viewer is, if the running turn is someone else's
        turns.stop(Access(trip, user, Role.VIEWER))
