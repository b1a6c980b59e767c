"""Rank statistics that take a weight for each pair, so that a bootstrap sorts only once.

A statistic maps rows of weights (how often each pair was drawn) to a value for each row, which is
NaN where it is undefined. The plain statistic is that of a row of ones.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from sensevec.arrays import Floats, Ints

Statistic = Callable[[Floats], Floats]
Interval = tuple[float, float]

RESAMPLES, LEAST_RESAMPLES = 1000, 400
# A larger set has a narrower interval, whose ends fewer resamplings fix as closely.
_MOST_DRAWS = 10_000_000
_WEIGHTS_AT_ONCE = 1 << 16


class _Ties:
    """Groups of equal values, in rising order."""

    def __init__(self, values: Floats) -> None:
        _, self.group, sizes = np.unique(values, return_inverse=True, return_counts=True)
        self._order, self._ends = np.argsort(self.group), np.cumsum(sizes) - 1

    def running_totals(self, weights: Floats) -> tuple[Floats, Floats]:
        """The weight up to and including each group, and the weight in it."""
        through = np.cumsum(weights.take(self._order, axis=1), axis=1).take(self._ends, axis=1)
        return through, np.diff(through, axis=1, prepend=0)

    def centred_ranks(self, weights: Floats) -> Floats:
        through, within = self.running_totals(weights)
        return (through - (within + through[:, -1:]) / 2).take(self.group, axis=1)


def spearman(gold: Floats, scores: Floats) -> Statistic:
    gold_ties, score_ties = _Ties(gold), _Ties(scores)

    def statistic(weights: Floats) -> Floats:
        x, y = gold_ties.centred_ranks(weights), score_ties.centred_ranks(weights)
        wx = weights * x
        return np.asarray(np.vecdot(wx, y) / np.sqrt(np.vecdot(wx, x) * np.vecdot(weights * y, y)))

    return statistic


def average_precision(labels: Floats, scores: Floats) -> Statistic:
    ties = _Ties(-scores)

    def statistic(weights: Floats) -> Floats:
        (hits, new_hits), (chosen, _) = map(ties.running_totals, (weights * labels, weights))
        return np.asarray(np.vecdot(new_hits, hits / np.maximum(chosen, 1)) / hits[:, -1])

    return statistic


def best_f1(labels: Floats, scores: Floats) -> Statistic:
    """At the best threshold."""
    ties = _Ties(-scores)

    def statistic(weights: Floats) -> Floats:
        (hits, _), (chosen, _) = map(ties.running_totals, (weights * labels, weights))
        return np.asarray((2 * hits / (chosen + hits[:, -1:])).max(axis=1))

    return statistic


def f1(hits: Floats, answered: Floats) -> Statistic:
    """The harmonic mean of the share of answers, and the share of all instances, that are right."""
    return lambda weights: 2 * (weights @ hits) / (weights @ answered + weights.sum(axis=1))


def adjusted_rand_index(first: Sequence[object] | Ints, second: Sequence[object] | Ints) -> float:
    """Hubert and Arabie's: 1 where two labellings group things alike, and 0 for chance."""

    def pairs_together(*labellings: Iterable[object]) -> int:
        return sum(math.comb(size, 2) for size in Counter(zip(*labellings, strict=True)).values())

    one, other, both = pairs_together(first), pairs_together(second), pairs_together(first, second)
    if one == other == both:
        return 1.0
    expected = one * other / math.comb(len(first), 2)
    return (both - expected) / ((one + other) / 2 - expected)


def mean(values: Floats) -> Statistic:
    return lambda weights: weights @ values / weights.sum(axis=1)


def value(statistic: Statistic, pairs: int) -> float | None:
    with np.errstate(invalid="ignore", divide="ignore"):
        result = float(statistic(np.ones((1, pairs)))[0]) if pairs else np.nan
    return None if np.isnan(result) else result


def interval(statistic: Statistic, pairs: int) -> Interval | None:
    """The middle 95% over resamplings of the pairs; the same every time."""
    if value(statistic, pairs) is None:
        return None
    random, values = np.random.default_rng(0), []
    resamples = min(RESAMPLES, max(_MOST_DRAWS // pairs, LEAST_RESAMPLES))
    parts = min(resamples, 1 + resamples * pairs // _WEIGHTS_AT_ONCE)
    for part in np.array_split(range(resamples), parts):
        drawn = (
            random.integers(pairs, size=(len(part), pairs)) + pairs * np.arange(len(part))[:, None]
        )
        weights = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        with np.errstate(invalid="ignore", divide="ignore"):
            values.append(statistic(weights.astype(float)))
    low, high = np.nanpercentile(np.concatenate(values), [2.5, 97.5])
    return float(low), float(high)
