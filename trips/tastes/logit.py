"""The model: a conditional logit over named traits, pulled towards the ranking that everyone starts with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul
from statistics import fmean

from providers.offers import Offer
from trips.planning.plan import Plan
from trips.planning.selection import is_selected
from trips.planning.taste import Taste, point_in_money
from trips.planning.traits import Traits, traits_of
from trips.planning.worth import amount_of, planned_sights, worths

RIDGE = 0.2
LASSO = 0.3  # a trait with less evidence than this has no weight at all
CAUTION = 1.0  # the number of choices at which a fit is half trusted
SCEPTICISM = 1.5  # the gain in log likelihood over the usual ranking at which a fit is half believed
_SLIPS = 0.15  # the share of clicks taken to mean nothing, so that one odd click is little evidence
# Keeping what a draft chose takes no click, so only departures from it are seen. Without this handicap, a
# traveller who mostly agrees with the drafts would seem to dislike whatever they favour.
HANDICAP = 3.0
# A flight or a stay is often removed because plans changed, which says little about it.
_REMOVAL = {"flight": 0.25, "stay": 0.25, "experience": 0.7}
_LEAST_THRIFT = -1.5  # any lower, and a higher price would be a merit in itself
_SWEEPS, _SETTLED = 12, 0.03

_FEWEST, _STANDARD_ERRORS, _NOTICEABLE = 3, 2.0, 0.25
_USUALLY, _OFTEN = 0.7, 0.35


@dataclass(frozen=True)
class Observation:
    """The first of some options won. A removal is the same with every trait negated."""

    traits: Sequence[Traits]
    priors: Sequence[float]  # in points
    weight: float = 1.0


@dataclass(frozen=True)
class Habit:
    """A trait that the choices bear out by plain counting, whatever the model says."""

    trait: str
    agreeing: int
    among: int  # the choices whose options differed in it


def pick(offer: Offer, others: Sequence[Offer], plan: Plan) -> Observation:
    offers, sights = [offer, *others], planned_sights(plan)
    worth, point = worths(offers, plan, sights), point_in_money(offers, plan)
    priors = [
        (worth[one.id] - amount_of(one, plan)) / point - HANDICAP * is_selected(one, plan) for one in offers
    ]
    return Observation(list(traits_of(offers, plan, sights).values()), [round(p, 2) for p in priors])


def removal(offer: Offer, others: Sequence[Offer], plan: Plan) -> Observation:
    traits = traits_of([offer, *others], plan, planned_sights(plan)).values()
    negated = [{name: -value for name, value in own.items()} for own in traits]
    return Observation(negated, [0.0] * len(negated), _REMOVAL[offer.kind])


def learn(observations: Sequence[Observation]) -> tuple[dict[str, float], list[Habit]]:
    """Weights and habits, from choices among offers of one kind."""
    fitted, count = _fitted(observations), sum(seen.weight for seen in observations)
    penalty = sum(RIDGE / 2 * weight**2 + LASSO * abs(weight) for weight in fitted.values())
    evidence = _log_likelihood(fitted, observations) - _log_likelihood({}, observations) - penalty
    belief = (1 + math.tanh(evidence - SCEPTICISM)) / 2  # that they have a taste of their own at all
    trust = belief * count / (count + CAUTION)
    weights = {name: scaled for name, weight in fitted.items() if (scaled := round(trust * weight, 3))}
    habits = (_habit(name, weight, observations) for name, weight in weights.items())
    return weights, [habit for habit in habits if habit]


def taste_of(weights: dict[str, float], habits: Sequence[Habit]) -> Taste:
    return Taste(weights, frozenset(habit.trait for habit in habits))


def _fitted(observations: Sequence[Observation]) -> dict[str, float]:
    """The penalised maximum likelihood, by Newton steps on one weight at a time."""
    names = sorted({name for seen in observations for own in seen.traits for name in own})
    weights = dict.fromkeys(names, 0.0)
    odds = [_chances(seen.priors) for seen in observations]
    columns = {name: _columns(name, observations) for name in names}
    for _ in range(_SWEEPS):
        furthest = 0.0
        for name, old in weights.items():
            slope, curve = -RIDGE * old, RIDGE
            for index, values in columns[name].items():
                mean = sum(map(mul, odds[index], values))
                square = sum(map(mul, odds[index], map(mul, values, values)))
                slope += observations[index].weight * (values[0] - mean)
                curve += observations[index].weight * (square - mean * mean)
            target = old + slope / curve
            target = math.copysign(max(0.0, abs(target) - LASSO / curve), target)
            if name.endswith(".cheap"):
                target = max(_LEAST_THRIFT, target)
            if step := max(-0.5, min(0.5, target - old)):  # a full step can overshoot where the curve is flat
                weights[name], furthest = old + step, max(furthest, abs(step))
                for index, values in columns[name].items():
                    pairs = zip(odds[index], values, strict=True)
                    odds[index] = _shares([p * math.exp(step * x) for p, x in pairs])
        if furthest < _SETTLED:
            break
    return weights


def _log_likelihood(weights: Traits, observations: Sequence[Observation]) -> float:
    def chance(seen: Observation) -> float:
        points = [
            prior + sum(weights.get(name, 0) * value for name, value in own.items())
            for prior, own in zip(seen.priors, seen.traits, strict=True)
        ]
        return (1 - _SLIPS) * _chances(points)[0] + _SLIPS / len(points)

    return sum(seen.weight * math.log(chance(seen)) for seen in observations)


def _chances(points: Sequence[float]) -> list[float]:
    most = max(points)
    return _shares([math.exp(max(-30, own - most)) for own in points])


def _shares(amounts: Sequence[float]) -> list[float]:
    total = sum(amounts)
    return [amount / total for amount in amounts]


def _columns(name: str, observations: Sequence[Observation]) -> dict[int, list[float]]:
    """A trait's values, by the index of each observation whose options differ in it."""
    columns = ([own.get(name, 0.0) for own in seen.traits] for seen in observations)
    return {index: values for index, values in enumerate(columns) if min(values) != max(values)}


def _habit(name: str, weight: float, observations: Sequence[Observation]) -> Habit | None:
    """It must hold in enough of the choices, and by more than picking blindly would give."""
    columns = _columns(name, observations).values()
    leads = [math.copysign(1, weight) * (values[0] - fmean(values)) for values in columns]
    agreeing = sum(lead > 0 for lead in leads)
    share = _OFTEN if name.startswith("experience.") else _USUALLY  # nobody picks one sort of sight only
    if abs(weight) < _NOTICEABLE or agreeing < max(_FEWEST, share * len(leads)):
        return None
    by_chance = math.sqrt(sum(fmean(x * x for x in values) - fmean(values) ** 2 for values in columns))
    return Habit(name, agreeing, len(leads)) if sum(leads) >= _STANDARD_ERRORS * by_chance else None
