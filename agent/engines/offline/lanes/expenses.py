from agent.engines.offline.reading import Setting, Step
from agent.engines.offline.text import Message


def read(message: Message, setting: Setting) -> list[Step]:
    return []
