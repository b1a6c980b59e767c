"""One step of training: energies, the max-margin loss, its gradient, and the Adagrad update.

`layout` explains cells, tiers and slots. Each stage is a loop of its own over the whole batch,
short enough for the processor to work on several pairs at once.
"""

from functools import partial
from typing import Any

import numpy as np

from sensevec.model.energies import HALF, ONE, ZERO
from sensevec.model.table import FROZEN_SUM
from sensevec.runtime.blockwise import Values, clip
from sensevec.runtime.jit import either, inlined
from sensevec.runtime.rows import is_scalar, prefetch
from sensevec.runtime.simd import align_stack, full_like
from sensevec.runtime.sums import sum_lanes, total
from sensevec.training.gaussian import diagonal, spherical
from sensevec.training.gaussian.batch import Batch, row_of, tier_of
from sensevec.training.gaussian.layout import add_to_sides
from sensevec.training.gaussian.rule import Rule

_by_covariance = partial(either, lambda batch: is_scalar(batch[0], "variance"))
measure_energies = _by_covariance(spherical.measure_energies, diagonal.measure_energies)
pass_back = _by_covariance(spherical.pass_back, diagonal.pass_back)
find_gradient = _by_covariance(spherical.find_gradient, diagonal.find_gradient)
clear_gradient = _by_covariance(spherical.clear_gradient, diagonal.clear_gradient)


@inlined
def step(batch: Batch, tiers: int, rule: Rule) -> Values:
    """Train on a batch's first `tiers`, and return their loss.

    No row is locked: threads seldom meet, and a lost update does little harm.
    """
    align_stack()
    measure_energies(batch, tiers, rule)
    loss = hinge_loss(batch, tiers, rule.margin)
    for tier in range(tiers):
        violations = tier_of(batch, tier).violations
        add_to_sides(batch.layout, tier, batch.violations, violations, violations)
        pass_back(batch, tier)
    for slot in range(batch.layout.slots):
        prefetch(batch.table[batch.upcoming[slot]])  # one at a time, so that memory keeps up
        if batch.violations[slot]:
            find_gradient(batch, slot, tiers, rule)
    for slot in range(batch.layout.slots):
        if batch.violations[slot]:
            if batch.members[slot] < rule.first_frozen_row:
                descend(row_of(batch, slot), batch.gradients[slot], rule)
            clear_gradient(batch, slot)
            batch.violations[slot] = ZERO
    return loss


@inlined
def hinge_loss(batch: Batch, tiers: int, margin: np.float32) -> Values:
    """Σ max(0, margin + E⁺ − E⁻) over each example's positive and negative pairs.

    A cell's weight, ∂loss/∂E, is the number of margins that it violates, negated for a negative.
    """
    negatives, loss = batch.layout.negatives, full_like(tier_of(batch, 0).energy, ZERO)
    for tier in range(negatives):
        tier_of(batch, tier).violations = ZERO
    for tier in range(negatives, tiers):
        positive, violations = tier_of(batch, tier), full_like(loss, ZERO)
        bar, present = margin + positive.energy, positive.present
        for other in range(negatives):
            negative = tier_of(batch, other)
            excess = bar - negative.energy
            violated = (excess > ZERO) * present
            loss += violated * excess
            violations += violated
            negative.violations += violated
        positive.weight = positive.violations = violations
    for tier in range(negatives):
        tier_of(batch, tier).weight = ZERO - tier_of(batch, tier).violations
    return sum_lanes(loss)


@inlined
def descend(row: Any, gradient: Any, rule: Rule) -> None:
    """Adagrad, with one sum for a row's mean and one for its log-variance; then the bounds."""
    if row.mean_sum < FROZEN_SUM:
        row.mean_sum += total(gradient.mean * gradient.mean) * rule.per_dimension
        rate = max(rule.mean_rate / np.sqrt(row.mean_sum), rule.least_mean_rate)
        row.mean -= rate * gradient.mean
        if rule.max_norm < np.inf:
            row.mean *= min(rule.max_norm / np.sqrt(total(row.mean * row.mean)), ONE)

    by_log = gradient.variance * row.variance
    row.variance_sum += total(by_log * by_log) * rule.per_block
    fall = max(rule.variance_rate / np.sqrt(row.variance_sum), rule.least_variance_rate) * by_log
    fall = clip(fall, -ONE, ONE)  # past 1, the series below would turn back
    variance = row.variance * (ONE - fall * (ONE - HALF * fall))  # exp(−fall), to second order
    row.variance = clip(variance, rule.min_variance, rule.max_variance)
