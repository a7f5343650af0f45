"""Parts of a page that are drawn once and used again, since an edit leaves most of a trip as it was."""

import pickle
import threading
from collections import OrderedDict
from hashlib import blake2b
from time import monotonic

from django.template import Context, Node, NodeList
from django.template.base import FilterExpression

# Held in this process alone, and briefly, because a place's details may not be stored.
HELD_SECONDS = 10 * 60
MAX_HELD_CHARS = 3_000_000  # about thirty trips of a week


class Held:
    """The newest fragments. Old ones are dropped as new ones arrive."""

    def __init__(self) -> None:
        self._fragments: OrderedDict[object, tuple[float, str]] = OrderedDict()
        self._chars = 0
        self._lock = threading.Lock()

    def get(self, key: object) -> str | None:
        found = self._fragments.get(key)
        return found[1] if found else None

    def add(self, key: object, html: str) -> None:
        now = monotonic()
        with self._lock:
            if key not in self._fragments:
                self._fragments[key] = now + HELD_SECONDS, html
                self._chars += len(html)
            while self._chars > MAX_HELD_CHARS or self._oldest_is_due(now):
                _, (_, dropped) = self._fragments.popitem(last=False)
                self._chars -= len(dropped)

    def _oldest_is_due(self, now: float) -> bool:
        due, _ = next(iter(self._fragments.values()), (now, ""))
        return due < now


_held = Held()


class RememberedNode(Node):
    """Its content sees only the values that it is remembered by, so it can't be stale or another's."""

    def __init__(self, nodelist: NodeList, values: dict[str, FilterExpression]) -> None:
        self.nodelist, self.values = nodelist, values

    def render(self, context: Context) -> str:
        values = {name: value.resolve(context) for name, value in self.values.items()}
        # Equality won't do: one instant in two zones is equal, and shows as two times.
        key = self, blake2b(pickle.dumps(values), digest_size=16).digest()
        if (html := _held.get(key)) is None:
            html = self.nodelist.render(context.new(values))
            _held.add(key, html)
        return html
