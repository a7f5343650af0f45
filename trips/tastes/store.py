"""Keeping a traveller's decisions, and the taste that is fitted to them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

from django.db import transaction

from trips.models import Listing, Trip
from trips.planning.plan import Change
from trips.planning.taste import NO_TASTE, Taste
from trips.tastes import logit, wording
from trips.tastes.models import Decision, Learner, Promotion

DECISIONS_KEPT = 60  # of each kind, so old tastes fade
PROMOTIONS_KEPT = 100


@dataclass(frozen=True, kw_only=True)
class Decided(Change):
    """A change that was the traveller's own choice. It is learned from only if it is saved."""

    kind: str
    subject: str
    observation: logit.Observation


def taste_for(user_id: int | None) -> Taste:
    learner = Learner.objects.filter(pk=user_id, enabled=True).first() if user_id else None
    return Taste(learner.weights, frozenset(learner.habits)) if learner else NO_TASTE


def is_learning(user_id: int) -> bool:
    return not Learner.objects.filter(pk=user_id, enabled=False).exists()


@transaction.atomic
def record(user_id: int, trip: Trip, revision: int, decided: Decided) -> None:
    learner = _locked(user_id)
    if not learner.enabled:
        return
    learner.decisions.create(
        trip=trip,
        revision=revision,
        kind=decided.kind,
        subject=decided.subject,
        observation=asdict(decided.observation),
    )
    oldest = learner.decisions.filter(kind=decided.kind).order_by("-pk").values("pk")[DECISIONS_KEPT:]
    learner.decisions.filter(pk__in=oldest).delete()
    _refit(learner, [decided.kind])


@transaction.atomic
def follow_undo(trip: Trip, revision: int) -> None:
    """Only decisions that led to this revision count, so undoing an undo brings one back."""
    decisions = list(Decision.objects.filter(trip=trip).defer("observation"))
    if not decisions:
        return
    restored = dict(trip.revisions.exclude(restores=None).values_list("number", "restores"))
    lineage = set()
    while revision:
        lineage.add(revision)
        revision = restored.get(revision, revision - 1) or 0
    flipped = [one for one in decisions if one.undone == (one.revision in lineage)]
    for one in flipped:
        one.undone = not one.undone
    for user_id in sorted({one.learner_id for one in flipped}):
        learner, own = _locked(user_id), [one for one in flipped if one.learner_id == user_id]
        Decision.objects.bulk_update(own, ["undone"])
        _refit(learner, {one.kind for one in own})


@transaction.atomic
def switch(user_id: int, *, enabled: bool) -> None:
    Learner.objects.filter(pk=_locked(user_id).pk).update(enabled=enabled)


@transaction.atomic
def reset(user_id: int) -> None:
    learner = _locked(user_id)
    learner.decisions.all().delete()
    learner.promotions.all().delete()
    learner.weights, learner.habits = {}, {}
    learner.save()


def counted(user_id: int) -> Counter[str]:
    """By kind, the decisions on which the taste rests."""
    standing = Decision.objects.filter(learner=user_id, undone=False)
    return Counter(kind for kind, _ in set(standing.values_list("kind", "subject")))


def note_promotions(user_id: int, listing: Listing, traits: Mapping[str, str], taste: Taste) -> None:
    reasons = {offer_id: [trait, taste.weights[trait]] for offer_id, trait in traits.items()}
    Promotion.objects.create(listing=listing, learner_id=user_id, reasons=reasons)
    oldest = Promotion.objects.filter(learner=user_id).order_by("-pk").values("pk")[PROMOTIONS_KEPT:]
    Promotion.objects.filter(pk__in=oldest).delete()


def promotions_for(user_id: int, trip: Trip) -> dict[int, dict[str, str]]:
    """By listing and offer, why it was moved up for this reader, while their choices still bear that out."""
    own = Promotion.objects.filter(learner=user_id, learner__enabled=True, listing__trip=trip)
    return {
        one.pk: {
            offer_id: wording.sentence(trait, weight)
            for offer_id, (trait, weight) in one.reasons.items()
            if trait in one.learner.habits and weight * one.learner.weights[trait] > 0
        }
        for one in own.select_related("learner")
    }


def _locked(user_id: int) -> Learner:
    return Learner.objects.select_for_update().get_or_create(user_id=user_id)[0]


def _refit(learner: Learner, kinds: Iterable[str]) -> None:
    for kind in kinds:
        standing = learner.decisions.filter(kind=kind, undone=False).order_by("pk")
        last_words = dict(standing.values_list("subject", "observation"))
        weights, habits = logit.learn([logit.Observation(**stored) for stored in last_words.values()])
        others = [trait for trait in learner.weights if not trait.startswith(f"{kind}.")]
        learner.weights = {trait: learner.weights[trait] for trait in others} | weights
        learner.habits = {trait: learner.habits[trait] for trait in others if trait in learner.habits}
        learner.habits |= {habit.trait: [habit.agreeing, habit.among] for habit in habits}
    learner.save()
