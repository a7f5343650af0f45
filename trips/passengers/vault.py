"""Encryption of passengers' details, under keys that serve nothing else.

The key file is read on each use and only ever appended to, so a rotation needs no restart and can't lose a
key that something is still sealed with.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.views.decorators.debug import sensitive_variables

from trips.planning.plan import PlanError


class Unreadable(PlanError):
    """No key opens it, or the keys themselves can't be used."""


def key_file() -> Path:
    return Path(settings.VOYAGER_DATA_DIR) / "passenger_keys"


def add_key() -> None:
    _append([Fernet.generate_key().decode()])


@sensitive_variables()
def keep_keys(earlier: Sequence[str]) -> None:
    """Take on another installation's keys, oldest first. The one that encrypts here goes on doing so."""
    known = key_texts()
    if missing := [key for key in earlier if key not in known]:
        _append([*missing, *_kept()[-1:]])


@sensitive_variables()
def seal(plain: bytes) -> str:
    if not keys():
        add_key()
    return MultiFernet(keys()).encrypt(plain).decode()


@sensitive_variables()
def unseal(sealed: str) -> bytes:
    try:
        return MultiFernet(keys()).decrypt(sealed)
    except (InvalidToken, ValueError):  # the second, when there is no key at all
        raise Unreadable(
            "A passenger's details can't be read, because this server no longer has their key. "
            "Enter them again under Passengers."
        ) from None


@sensitive_variables()
def keys() -> list[Fernet]:
    return [Fernet(key) for key in key_texts()]


@sensitive_variables()
def key_texts() -> list[str]:
    """Newest first. The file's still decrypt once the setting has taken over."""
    try:
        texts = list(dict.fromkeys([*settings.VOYAGER_PASSENGER_KEYS, *reversed(_kept())]))
        for key in texts:
            Fernet(key)
    except (OSError, ValueError):
        raise Unreadable(
            "This server's passenger keys can't be used. Its operator must check VOYAGER_PASSENGER_KEYS and "
            "the file passenger_keys in the data folder: each key is 32 bytes in URL-safe base64."
        ) from None
    return texts


def _kept() -> list[str]:
    return key_file().read_text(encoding="ascii").split() if key_file().exists() else []


@sensitive_variables()
def _append(new: Sequence[str]) -> None:
    """The file's last key is the one that encrypts. It is on disk before anything depends on it."""
    with os.fdopen(os.open(key_file(), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "wb") as file:
        file.write("\n".join(["", *new, ""]).encode())
        file.flush()
        os.fsync(file.fileno())
