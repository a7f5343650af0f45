"""BM25 over stored terms, with embeddings if there are any. Databases only narrow the rows, so rank alike."""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Collection as Several
from dataclasses import dataclass
from functools import reduce

from django.db.models import Avg, Count, Q, QuerySet

from providers.knowledge import embeddings
from providers.knowledge.models import Collection, Passage
from providers.knowledge.questions import OF_GUIDES, OF_POLICIES, Idea, ideas_in
from providers.knowledge.terms import terms

K1, B = 1.2, 0.75
SYNONYM_WEIGHT = 0.7
INCIDENTAL_WEIGHT = 0.5
MIN_COVERAGE = 2 / 3
MIN_COVERAGE_IF_HEADED = 1 / 2
MIN_LIKENESS = 0.4
FUSION_DAMPING = 60


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float  # comparable only within one search


def search(
    question: str, collection: Collection, *, places: Several[str] = (), limit: int = 3, hybrid: bool = True
) -> list[Hit]:
    """The passages that are good enough to answer from, best first. `places` are atlas ids.

    Where embeddings are ready, a passage may also qualify by its meaning, and the two rankings are fused.
    """
    scope = Passage.objects.filter(document__collection=collection)
    if places:
        scope = scope.filter(document__place_id__in=places)
    ideas = ideas_in(question, OF_GUIDES if collection == Collection.GUIDES else OF_POLICIES)
    scores, good = _by_words(ideas, scope)
    if hybrid and ideas and (likeness := embeddings.likeness(question, scope)):
        good |= {pk for pk, cosine in likeness.items() if cosine >= MIN_LIKENESS}
        scores = _fused(scores, likeness)
    best = sorted(good, key=lambda pk: (-scores[pk], pk))[:limit]
    passages = scope.select_related("document").defer("document__body").in_bulk(best)
    # One may have gone in an edit since it was ranked.
    return [Hit(passages[pk], scores[pk]) for pk in best if pk in passages]


def _by_words(ideas: list[Idea], scope: QuerySet[Passage]) -> tuple[dict[int, float], set[int]]:
    """The score of each passage that has a word of the question, and which of them are good enough.

    A BM25 score only says which passage is least bad. A good one also covers most of what was asked, where
    a word that no passage has counts as much as the rarest.
    """
    if not ideas:
        return {}, set()
    mentions = reduce(operator.or_, (Q(terms__contains=f" {term} ") for idea in ideas for term in idea.terms))
    rows = list(scope.filter(mentions).values_list("pk", "terms", "length", "subject"))
    sizes = scope.aggregate(count=Count("pk"), mean=Avg("length"))
    if not (rows and sizes["count"]):
        return {}, set()
    counts = {pk: _frequencies(ideas, text) for pk, text, _, _ in rows}
    spread = Counter(idea for found in counts.values() for idea in found)
    rarity = {idea: _rarity(spread[idea], sizes["count"]) for idea in ideas}
    asked = [idea for idea in ideas if not idea.is_incidental and (spread[idea] or not idea.is_name)]
    if not asked:
        return {}, set()
    weight = sum(rarity[idea] for idea in asked)
    scores, good = {}, set()
    for pk, _, length, subject in rows:
        scores[pk] = _bm25(counts[pk], rarity, length / sizes["mean"])
        coverage = sum(rarity[idea] for idea in asked if idea in counts[pk]) / weight
        is_headed = any(not idea.terms.isdisjoint(subject.split()) for idea in asked)
        if coverage >= (MIN_COVERAGE_IF_HEADED if is_headed else MIN_COVERAGE):
            good.add(pk)
    return scores, good


def _fused(*rankings: dict[int, float]) -> dict[int, float]:
    """Reciprocal rank fusion, which needs no common scale."""
    fused: dict[int, float] = defaultdict(float)
    for scores in rankings:
        for rank, pk in enumerate(sorted(scores, key=scores.__getitem__, reverse=True), 1):
            fused[pk] += 1 / (FUSION_DAMPING + rank)
    return fused


def has_policy_on(question: str) -> bool:
    """Whether some policy is about this, rather than mentioning it in passing.

    The question must have a word of its title, or the start and half of a heading.
    """
    asked = {term for idea in ideas_in(question) if not idea.is_incidental for term in idea.terms}
    for hit in search(question, Collection.POLICIES, hybrid=False):
        heading = [idea.term in asked for idea in ideas_in(hit.passage.heading) if not idea.is_incidental]
        if asked.intersection(terms(hit.passage.document.title)):
            return True
        if heading and heading[0] and 2 * sum(heading) >= len(heading):
            return True
    return False


def _frequencies(ideas: list[Idea], indexed: str) -> dict[Idea, float]:
    counts = Counter(indexed.split())
    return {
        idea: frequency
        for idea in ideas
        if (frequency := counts[idea.term] + SYNONYM_WEIGHT * sum(counts[term] for term in idea.synonyms))
    }


def _rarity(passages_with_it: int, passages: int) -> float:
    found = min(max(passages_with_it, 1), passages)
    return math.log(1 + (passages - found + 0.5) / (found + 0.5))


def _bm25(frequencies: dict[Idea, float], rarity: dict[Idea, float], relative_length: float) -> float:
    damping = K1 * (1 - B + B * relative_length)
    return sum(
        rarity[idea] * (INCIDENTAL_WEIGHT if idea.is_incidental else 1) * count * (K1 + 1) / (count + damping)
        for idea, count in frequencies.items()
    )
