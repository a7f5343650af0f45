"""Cards that show facts in a conversation. Everyone but their owner is drawn nothing."""

from django.utils.safestring import SafeString

from trips.accounts.models import User
from trips.memory import profile
from trips.memory.models import Fact
from trips.views.reading import Reading

KIND = "memory"
_WHOLE_PROFILE = "all"


def id_for(owner: User, fact: Fact | None = None) -> str:
    """It names the owner, because the card outlives the fact."""
    return f"{owner.pk}-{fact.pk if fact else _WHOLE_PROFILE}"


def draw(reading: Reading, card_id: str) -> SafeString:
    reader = reading.access.user
    owner_id, _, subject = card_id.partition("-")
    if owner_id != str(reader.pk):
        return SafeString("")
    if subject == _WHOLE_PROFILE:
        return reading.draw("memory/profile_card.html", facts=profile.facts_of(reader))
    fact = profile.facts_of(reader).filter(pk=subject).first()
    return reading.draw("memory/fact_card.html", fact=fact)


def as_text(reader: User, card_id: str) -> str:
    """The same, for a terminal."""
    facts = profile.facts_of(reader)
    if card_id == id_for(reader):
        return f"What I remember: {'; '.join(fact.trait.label for fact in facts) or 'nothing'}."
    return "".join(f"Remembered: {fact.trait.label}." for fact in facts if card_id == id_for(reader, fact))
