"""Variety without randomness: the same key gives the same draw, in every process and Python version."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def draw(*key: object) -> float:
    """From 0 up to, but not including, 1."""
    digest = hashlib.blake2b(" ".join(map(str, key)).encode(), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


def between(low: float, high: float, *key: object) -> float:
    return low + (high - low) * draw(*key)


def shuffled(options: Iterable[T], *key: object) -> list[T]:
    return sorted(options, key=lambda option: draw(option, *key))
