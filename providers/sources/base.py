"""What every source has in common."""

import base64
import hashlib
from collections.abc import Sequence
from typing import Protocol, TypeVar

from providers.facts import Fact
from providers.offers import Offer
from providers.queries import Query

Q_contra = TypeVar("Q_contra", bound=Query, contravariant=True)


class SourceError(Exception):
    """The source could not answer, which is not the same as finding nothing. The message is safe to show."""


class QuotaSpent(SourceError):
    """Voyager's own allowance for the source, or the account's at the source, is used up."""


class Source(Protocol[Q_contra]):
    name: str  # as it stands on receipts
    synthetic: bool  # said of the source too, so that an empty result can be labelled

    def search(self, query: Q_contra) -> Sequence[Offer | Fact]: ...


def offer_id(prefix: str, *identity: object) -> str:
    """Short enough for a model to copy, and the same for the same `identity`."""
    digest = hashlib.blake2b(repr(identity).encode(), digest_size=5).digest()
    return f"{prefix}-{base64.b32encode(digest).decode().lower()}"
