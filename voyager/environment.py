"""Where settings come from: the environment, two `.env` files and the data folder."""

import codecs
import contextlib
import hashlib
import io
import os
import re
import secrets
import tempfile
from datetime import time
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from dotenv import dotenv_values

from providers.money import Money, parse_amount

PACKAGE_DIR = Path(__file__).resolve().parent
CHECKOUT = PACKAGE_DIR.parent if (PACKAGE_DIR.parent / "manage.py").is_file() else None
# A wheel carries templates/ and static/ inside the package.
ASSETS_DIR = CHECKOUT or PACKAGE_DIR
_DOLLARS = re.compile(r"[0-9]{1,9}(\.[0-9]{1,6})?")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str) -> bool:
    value = text(name, "0").lower()
    if value not in {"1", "true", "yes", "on", "0", "false", "no", "off"}:
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not {value!r}.")
    return value in {"1", "true", "yes", "on"}


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number above zero, not {value!r}.")
    return int(value)


def dollars(name: str, default: str) -> Decimal:
    value = text(name, default).removeprefix("$")
    if not _DOLLARS.fullmatch(value):
        raise ImproperlyConfigured(f"{name} must be a sum in US dollars, such as 2.50, not {value!r}.")
    return Decimal(value)


def token_prices(name: str) -> tuple[str, ...]:
    """For input, output and input read from the cache, which costs as much as input unless it is given."""
    prices = [word.removeprefix("$") for word in words(name)]
    if len(prices) not in (0, 2, 3) or not all(map(_DOLLARS.fullmatch, prices)):
        raise ImproperlyConfigured(
            f"{name} must be US dollars for a million tokens of input, of output and optionally of cached "
            f"input, such as 3 15 0.30, not {text(name)!r}."
        )
    return (*prices, *prices)[:3]


def money(name: str) -> Money | None:
    if not (value := text(name)):
        return None
    amount, _, currency = value.rpartition(" ")
    try:
        return parse_amount(amount, currency.upper())
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} must be an amount and a currency, such as 5000 USD, not {value!r}."
        ) from None


def clock(name: str) -> time | None:
    value = text(name)
    if value and not re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", value):
        raise ImproperlyConfigured(f"{name} must be a time in UTC, such as 04:30, not {value!r}.")
    return time.fromisoformat(value.zfill(5)) if value else None


def load() -> Path:
    """Read the `.env` files and return the data folder. What is set first wins."""
    if CHECKOUT:
        _read_dotenv(CHECKOUT)
    default = platformdirs.user_data_dir("voyager", appauthor=False)
    data_dir = Path(text("VOYAGER_DATA_DIR", default)).expanduser().resolve()
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Can't use {data_dir} as the data folder: {error.strerror}. Set VOYAGER_DATA_DIR to another."
        ) from error
    _read_dotenv(data_dir)
    return data_dir


def _read_dotenv(folder: Path) -> None:
    path = folder / ".env"
    if not path.is_file() or flag("VOYAGER_IGNORE_DOTENV"):
        return
    try:
        content = path.read_bytes()
        # PowerShell writes UTF-16, and Notepad may add a byte-order mark.
        lines = content.decode("utf-16" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(f"Can't read {path}. It must be a readable UTF-8 text file.") from error
    for name, value in dotenv_values(stream=io.StringIO(lines), interpolate=False).items():
        if value:
            os.environ.setdefault(name, value)


def assets_release() -> str:
    """A name that changes whenever any static file may have."""
    digest = hashlib.blake2b(digest_size=5)
    for package in ("django", "django-htmx", "django-leaflet"):
        digest.update(version(package).encode())
    for path in sorted((ASSETS_DIR / "static").rglob("*.*")):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def kept_secret(path: Path) -> str:
    """The secret in `path`, made on first use and readable by its owner alone."""
    if not path.exists():
        # Written aside and linked in, so that processes starting together agree on one whole secret.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
