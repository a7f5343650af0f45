"""glibc's allocator, which left to itself holds on to much that a server has freed."""

import asyncio
import ctypes
import platform

TRIM_SECONDS = 20
_M_ARENA_MAX = -8  # from malloc.h

_libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_among_threads() -> None:
    """Or else each has a heap of its own, and what one has freed is of no use to another."""
    if _libc:
        _libc.mallopt(_M_ARENA_MAX, 1)


def keep_trimming(loop: asyncio.AbstractEventLoop) -> None:
    """Hand back free pages from all over the heap. By itself it does so only at the top."""
    if _libc:
        _libc.malloc_trim(0)
        loop.call_later(TRIM_SECONDS, keep_trimming, loop)
