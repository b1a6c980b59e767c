"""Learning the ranker's weights from annotated examples, by stochastic gradient descent.

The features of an example come from the other folds alone, as those of a new text would. Learning
starts from the default weights, which stay unless it does better on lemmas that it has not seen.
"""

from typing import NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints, runs
from sensevec.ranker.entries import Entries
from sensevec.ranker.features import Candidates, Places, softmax, weigh
from sensevec.ranker.network import (
    hidden_units,
    load_features,
    load_units,
    log_odds,
    store_features,
    store_units,
)
from sensevec.ranker.tables import Ranker
from sensevec.ranker.weights import FEATURES, HIDDEN, Weights
from sensevec.runtime.jit import compiled, inlined
from sensevec.runtime.simd import add_product
from sensevec.training.senses.examples import Examples
from sensevec.training.senses.recipe import Recipe

_START, _STOP, _ENTRY_START, _ENTRY_STOP, _GOLD, _LEMMA = range(6)


class Lessons(NamedTuple):
    features: Floats
    """A row for each candidate."""
    choices: Ints
    """For each example, rows of `features`: where its candidates start and stop, where those of
    the right part of speech do, and which is right. Then a number for its lemma."""


class Rivals:
    """For each sense, the entries of its lemma, under any part of speech."""

    def __init__(self, entries: Entries) -> None:
        self._entries, numbers = entries, dict[str, int]()
        self.lemmas = np.array(
            [numbers.setdefault(name[1:], len(numbers)) for name in entries.names]
        )
        self._by_lemma, self._sizes = (
            np.argsort(self.lemmas, kind="stable"),
            np.bincount(self.lemmas),
        )
        self.count = np.bincount(self.lemmas, np.diff(entries.starts))[self.lemmas][
            entries.entry_of_sense
        ]
        """How many senses each one's lemma has."""

    def some_lemmas(
        self, is_known: np.ndarray, most: int, random: np.random.Generator
    ) -> np.ndarray:
        """Whether each sense is a known one of some random lemmas, with about `most` in all."""
        chances = random.random(len(self._sizes))[self.lemmas][self._entries.entry_of_sense]
        return np.asarray(is_known & (chances * is_known.sum() < most))

    def some_examples(
        self, examples: Examples, recipe: Recipe, random: np.random.Generator
    ) -> np.ndarray:
        """Whether each is one to learn from. Its features take memory for each rival."""
        rivals = self.count[examples.senses]
        rivals *= rivals > 1
        excess = max(
            np.count_nonzero(rivals) / recipe.most_lessons, rivals.sum() / recipe.most_candidates
        )
        return np.asarray((rivals > 0) & (random.random(len(rivals)) * excess < 1))

    def lessons(self, ranker: Ranker, examples: Examples) -> Lessons:
        entries = self._entries
        entry = entries.entry_of_sense[examples.senses]
        lemmas = self.lemmas[entry]
        sizes = self._sizes[lemmas]
        rivals = self._by_lemma[runs((np.cumsum(self._sizes) - self._sizes)[lemmas], sizes)]
        places = Places(
            examples.ids,
            examples.places,
            examples.places + 1,
            np.zeros(len(lemmas), np.float32),
            np.append(0, np.cumsum(sizes)),
            rivals.astype(np.int32),
            np.zeros(len(rivals), np.float32),
        )
        bounds, senses = Candidates.at(places, entries.starts)
        features = np.empty((max(len(senses), 2), FEATURES), np.float32)
        weigh(ranker, places, features)
        gold = np.flatnonzero(senses == np.repeat(examples.senses, np.diff(bounds)))
        own = (gold + entries.starts[entry + side] - examples.senses for side in (0, 1))
        return Lessons(
            features[: len(senses)], np.column_stack([bounds[:-1], bounds[1:], *own, gold, lemmas])
        )


def learn_weights(parts: list[Lessons], start: Weights, recipe: Recipe, seed: int) -> Weights:
    """`parts` is emptied, since it is large."""
    offsets = np.cumsum([0, *(len(part.features) for part in parts)])
    choices = np.vstack(
        [p.choices + np.array([at] * _LEMMA + [0]) for p, at in zip(parts, offsets, strict=False)]
    )
    features = np.empty((offsets[-1], FEATURES), np.float32)
    while parts:
        features[offsets[len(parts) - 1] : offsets[len(parts)]] = parts[-1].features
        parts.pop()
    is_checked = choices[:, _LEMMA] % 10 == 9
    taught, checked = choices[~is_checked], choices[is_checked]
    if min(len(taught), 10 * len(checked)) < recipe.least_lessons:
        return start

    # On one scale, the features can share one learning rate.
    centre, spread = features[::20].mean(axis=0), features[::20].std(axis=0) + np.float32(0.02)
    features -= centre
    features /= spread
    before = _rescaled(start, centre, spread)
    random = np.random.default_rng(seed)
    weights = Weights(*map(np.copy, before))
    if not start.output.any():
        weights.hidden[:] = random.normal(0, 0.1, weights.hidden.shape)
    for number in range(recipe.epochs):
        rates = recipe.rate * np.array(
            [1 - number / recipe.epochs, 1 - (number + 1) / recipe.epochs]
        )
        _descend(weights, features, random.permutation(taught), rates, recipe.decay)
    losses = [_descend(each, features, checked, np.zeros(2), 0.0) for each in (weights, before)]
    if not losses[0] < losses[1]:
        return start
    linear, hidden, bias, output = _rescaled(weights, -centre / spread, 1 / spread)
    return Weights(linear / recipe.temperature, hidden, bias, output / recipe.temperature)


def _rescaled(weights: Weights, centre: Floats, spread: Floats) -> Weights:
    """The same function, but for a constant, of (features − centre) / spread."""
    hidden, bias = weights.hidden * spread[:, None], weights.bias + centre @ weights.hidden
    return Weights(weights.linear * spread, hidden, bias, weights.output)


@compiled
def _descend(
    weights: Weights, features: Floats, choices: Ints, rates: Floats, decay: float
) -> float:
    """One pass, at a rate that goes evenly from the first of `rates` to the second.

    The loss, which is returned, is −log of the right sense's probability among all the lemma's
    senses, plus that among those of its part of speech: the ranker is used in both ways.
    """
    most = 1
    for index in range(len(choices)):
        most = max(most, choices[index, _STOP] - choices[index, _START])
    among_all, within_entry = np.empty(most, np.float32), np.empty(most, np.float32)
    loss = 0.0
    for index in range(len(choices)):
        rate = np.float32(rates[0] + (rates[1] - rates[0]) * index / len(choices))
        start, size = choices[index, _START], choices[index, _STOP] - choices[index, _START]
        low, high = choices[index, _ENTRY_START] - start, choices[index, _ENTRY_STOP] - start
        gold = choices[index, _GOLD] - start
        for at in range(size):
            among_all[at] = within_entry[at] = log_odds(weights, features, start + at)
        softmax(among_all, 0, size)
        softmax(within_entry, low, high)
        loss -= np.log(among_all[gold] * within_entry[gold] + 1e-12)
        for at in range(size):
            error = among_all[at] + within_entry[at] * (low <= at < high) - 2 * (at == gold)
            if rate and abs(error) > 0.003:
                _update(weights, features, start + at, np.float32(-rate * error))
        if index % 64 == 0:
            _shrink(weights, np.float32(1 - 64 * rate * decay))
    return loss


@inlined
def _shrink(weights: Weights, factor: np.float32) -> None:
    """Assigning to a slice would take seconds to compile."""
    for at in range(0, FEATURES * HIDDEN, HIDDEN):
        store_units(weights.hidden, at, factor * load_units(weights.hidden, at))
    store_units(weights.output, 0, factor * load_units(weights.output, 0))


@inlined
def _update(weights: Weights, features: Floats, row: int, step: np.float32) -> None:
    """Add `step` times the gradient of a candidate's log-odds."""
    units, output = hidden_units(weights, features, row), load_units(weights.output, 0)
    by_input = step * output * (units > np.float32(0))
    for at in range(FEATURES):
        moved = add_product(load_units(weights.hidden, at * HIDDEN), features[row, at], by_input)
        store_units(weights.hidden, at * HIDDEN, moved)
    store_units(weights.bias, 0, load_units(weights.bias, 0) + by_input)
    store_units(weights.output, 0, output + step * units)
    linear = load_features(weights.linear, 0) + step * load_features(features, row * FEATURES)
    store_features(weights.linear, 0, linear)
