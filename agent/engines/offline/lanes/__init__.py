"""Messages that ask for something other than planning. The first lane to recognise one takes it whole."""

from agent.engines.offline.lanes import (
    alerts,
    booking,
    delegating,
    destinations,
    expenses,
    guides,
    human,
    memory,
    opinions,
    policy,
)
from agent.engines.offline.reading import Setting, Step
from agent.engines.offline.text import Message

LANES = (human, memory, expenses, alerts, opinions, policy, booking, delegating, destinations, guides)


def read(text: str, setting: Setting) -> list[Step]:
    return next(filter(None, (lane.read(Message(text), setting) for lane in LANES)), [])
