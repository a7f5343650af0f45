"""Python's garbage collector, which spends much of a short run looking through modules that never die."""

import atexit
import gc

_OBJECTS_IN_A_START = 500_000
_OBJECTS_BETWEEN_PASSES = 5000  # at Python's own 700, collecting is 7% of a turn
_PASSES_BETWEEN_DEEPER_ONES = 3
_DEEPER_PASSES_BETWEEN_FULL_ONES = 40  # each stops a server with 500 sockets for 0.3 s, and finds little


def relax() -> None:
    """Collect seldom while a process loads, and not at all as it ends."""
    gc.set_threshold(_OBJECTS_IN_A_START)
    atexit.register(gc.freeze)


def settle() -> None:
    """Collect more often, but never what is loaded by now: each full pass would be a pause of 150 ms."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_PASSES, _PASSES_BETWEEN_DEEPER_ONES, _DEEPER_PASSES_BETWEEN_FULL_ONES)
