"""Rate limits, counted in the cache so that every process shares them."""

import hashlib

from django.core.cache import cache


def allow(name: str, key: str, *, limit: int, seconds: int) -> bool:
    """Count one attempt at `name` by `key`, and say whether it is among the first `limit`.

    A window opens with the first attempt and lasts `seconds`.
    """
    counter = f"limit:{name}:{hashlib.sha256(key.encode()).hexdigest()}"
    while not cache.add(counter, 1, timeout=seconds):
        try:
            count = cache.incr(counter)
        except ValueError:
            continue  # The window closed between the two calls.
        if count == 1:
            # It closed inside Redis's check-then-increment, which leaves a counter with no expiry.
            cache.touch(counter, seconds)
        return count <= limit
    return limit >= 1
