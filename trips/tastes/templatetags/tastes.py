from typing import Any

from django import template

from trips.accounts.models import User
from trips.planning import words
from trips.tastes import store, wording
from trips.tastes.models import Learner
from trips.views.reading import Reading

register = template.Library()

_KINDS = {"flight": "flights", "stay": "stays", "experience": "sights"}


@register.simple_tag
def tastes_of(user: User) -> dict[str, Any]:
    learner = Learner.objects.filter(pk=user.pk).first() or Learner()
    counts = store.counted(user.pk)
    habits = [
        (wording.sentence(trait, learner.weights[trait]), *learner.habits[trait])
        for kind in _KINDS
        for trait in sorted(learner.habits, key=lambda trait: -abs(learner.weights[trait]))
        if trait.startswith(f"{kind}.")
    ]
    basis = [f"{words.count(counts[k], 'choice')} of {name}" for k, name in _KINDS.items() if counts[k]]
    return {"enabled": learner.enabled, "habits": habits, "basis": words.listing(basis) if basis else ""}


@register.simple_tag
def why_moved_up(reading: Reading, listing_id: int, offer_id: str) -> str:
    return reading.promotions.get(listing_id, {}).get(offer_id, "")
