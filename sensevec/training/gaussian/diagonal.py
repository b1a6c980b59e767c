"""Energies and gradients where a Gaussian has a variance for each dimension, a cell at a time.

Each loop is compiled once for each energy, so that none has to choose inside.
"""

import numpy as np

from sensevec.model.energies import ONE, TWO, ZERO
from sensevec.runtime.jit import inlined
from sensevec.runtime.rows import lanes, prefetch
from sensevec.runtime.simd import LANES, add_product, full_like
from sensevec.runtime.sums import count
from sensevec.training.gaussian.batch import Batch, cell_of, row_of
from sensevec.training.gaussian.layout import links_of
from sensevec.training.gaussian.rule import Rule, energy


def measure_energies(batch: Batch, tiers: int, rule: Rule) -> None:
    if rule.use_kl:
        _measure(batch, tiers, use_kl=True)
    else:
        _measure(batch, tiers, use_kl=False)


def pass_back(batch: Batch, tier: int) -> None:
    """Derivatives are too many to keep, so `find_gradient` works them out."""


def find_gradient(batch: Batch, slot: int, tiers: int, rule: Rule) -> None:
    """A word adds to its contexts' gradients too, which leaves them nothing to do."""
    if slot < batch.layout.words:
        if rule.use_kl:
            _add_gradients(batch, slot, tiers, use_kl=True)
        else:
            _add_gradients(batch, slot, tiers, use_kl=False)


def clear_gradient(batch: Batch, slot: int) -> None:
    batch.gradients[slot].mean = batch.gradients[slot].variance = ZERO


@inlined
def _measure(batch: Batch, tiers: int, use_kl: bool) -> None:
    for word in range(batch.layout.words):
        if not batch.layout.shared:  # given pairs leave too few gradients to hide the wait behind
            for slot in range(word, batch.layout.slots, batch.layout.words):
                prefetch(batch.table[batch.upcoming[slot]])
        mean, b = row_of(batch, word).mean, row_of(batch, word).variance
        for link in links_of(batch.layout, word, tiers):
            context = row_of(batch, batch.layout.partners[link])
            offset, a = context.mean - mean, context.variance
            cell_of(batch, link).energy = energy(use_kl, offset * offset, a, b, ONE)[0]


@inlined
def _add_gradients(batch: Batch, word: int, tiers: int, use_kl: bool) -> None:
    """`LANES` dimensions at a time, to fit the registers. The last run on into a row's padding."""
    chosen = np.uint64(0)
    for link in links_of(batch.layout, word, tiers):
        partner, weight = batch.layout.partners[link], cell_of(batch, link).weight
        batch.chosen[chosen], batch.weights[chosen] = partner, weight
        chosen += np.uint64(weight != ZERO)  # a branch would often be mispredicted
    for at in range(0, int(count(row_of(batch, word).mean)), LANES):
        mean, b = lanes(row_of(batch, word), at).mean, lanes(row_of(batch, word), at).variance
        by_mean = by_variance = full_like(mean, ZERO)
        for index in range(chosen):
            partner, weight = batch.chosen[index], batch.weights[index]
            context = lanes(row_of(batch, partner), at)
            gradient = lanes(batch.gradients[partner], at)
            offset = context.mean - mean
            _, by_s, by_a, by_b = energy(use_kl, offset * offset, context.variance, b, ONE)
            by_offset = TWO * by_s * offset
            gradient.mean = add_product(gradient.mean, weight, by_offset)
            gradient.variance = add_product(gradient.variance, weight, by_a)
            by_mean = add_product(by_mean, weight, by_offset)
            by_variance = add_product(by_variance, weight, by_b)
        gradient = lanes(batch.gradients[word], at)
        gradient.mean, gradient.variance = ZERO - by_mean, by_variance
