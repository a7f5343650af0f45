"""Python's garbage collector, which spends an eighth of a start looking through modules that never die."""

import gc

_USUAL = gc.get_threshold()


def relax() -> None:
    """Collect seldom, while a process loads."""
    gc.set_threshold(100_000)


def settle() -> None:
    """Collect as usual, but never what is loaded by now: that would make each full pass a pause of 150 ms."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_USUAL)
