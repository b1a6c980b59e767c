"""One step of training: energies, the max-margin loss, its gradient, and the Adagrad update.

`batch` explains cells, slots and members. Each stage is a loop of its own over the whole batch,
short enough for the processor to work on several pairs at once.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sensevec.arrays import Ints
from sensevec.model.energies import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Terms,
    expected_likelihood,
    kl_divergence,
    squared_distance,
)
from sensevec.model.table import FROZEN_SUM
from sensevec.options import GaussianOptions
from sensevec.runtime.blockwise import Values, clip, total
from sensevec.runtime.jit import inlined
from sensevec.runtime.rows import Rows, clear, prefetch
from sensevec.runtime.simd import (
    LANES,
    add_product,
    full_like,
    is_scalar,
    load_lanes,
    store_lanes,
    sum_lanes,
)
from sensevec.training.gaussian.batch import Batch, choose_cells, choose_touched_slots

Row = Any  # one of `Rows`, with the fields of `table.empty_table`

for _formula in kl_divergence, expected_likelihood, squared_distance:
    inlined(_formula)


class Rule(NamedTuple):
    """The settings of a step, in the types that compiled code wants."""

    use_kl: bool
    first_frozen_row: np.uint32  # it and all after it are compared with, but never moved
    block_size: np.float32
    per_dimension: np.float32
    per_block: np.float32
    margin: np.float32
    mean_rate: np.float32
    variance_rate: np.float32
    least_mean_rate: np.float32
    least_variance_rate: np.float32
    max_norm: np.float32
    min_variance: np.float32
    max_variance: np.float32


def rule_for(
    options: GaussianOptions,
    least_rates: Sequence[float] = (0, 0),
    first_frozen_row: int = 2**32 - 1,
) -> Rule:
    shape = options.size / options.blocks, 1 / options.size, 1 / options.blocks
    rates = *options.rates, *least_rates
    bounds = options.max_norm or np.inf, options.min_variance, options.max_variance
    numbers = np.array([*shape, options.margin, *rates, *bounds], np.float32)
    return Rule(options.energy == "kl", np.uint32(first_frozen_row), *numbers)


@inlined
def step(
    table: Rows, members: Ints, upcoming: Ints, batch: Batch, gradients: Rows, rule: Rule
) -> Values:
    """Train on one batch and return its loss. `upcoming` are the next step's members.

    `gradients` has a row for each slot, all zero before and after. No row is locked: threads
    seldom meet, and a lost update does little harm.
    """
    measure_energies(table, members, upcoming, batch, rule)
    loss = hinge_loss(batch, rule.margin)
    add_gradients(table, members, batch, gradients, rule)
    for index in range(choose_touched_slots(batch)):
        slot = batch.chosen[index]
        if members[slot] < rule.first_frozen_row:
            descend(table[members[slot]], gradients[slot], rule)
        clear(gradients[slot])
    return loss


@inlined
def energy(s: Values, a: Values, b: Values, rule: Rule) -> Terms:
    """The context is the first Gaussian and the word the second: KL(context ‖ word)."""
    if rule.use_kl:
        return kl_divergence(s, a, b, rule.block_size)
    return expected_likelihood(s, a, b, rule.block_size)


@inlined
def measure_energies(table: Rows, members: Ints, upcoming: Ints, batch: Batch, rule: Rule) -> None:
    """A diagonal energy fills the vector registers by itself; spherical ones share them."""
    spherical = is_scalar(table[0].variance)
    choose_cells(batch, batch.present)
    for slot in range(batch.words):
        ahead = slot
        while ahead < len(upcoming):  # a few at a time, so that memory keeps up
            prefetch(table[upcoming[ahead]])
            ahead += batch.words
        mean, b = table[members[slot]].mean, table[members[slot]].variance
        for index in range(batch.starts[slot], batch.starts[slot + 1]):
            cell = batch.chosen[index]
            context = table[members[batch.context_slot[cell]]]
            s, a = squared_distance(context.mean - mean, b), context.variance
            if spherical:
                batch.s[cell], batch.a[cell], batch.b[cell] = total(s), total(a), total(b)
            else:
                batch.energy[cell] = energy(s, a, b, rule)[0]
    if spherical:
        for at in range(0, len(batch.energy), LANES):
            arguments = load_lanes(batch.s, at), load_lanes(batch.a, at), load_lanes(batch.b, at)
            terms = energy(*arguments, rule)
            store_lanes(batch.energy, at, terms[0])
            store_lanes(batch.by_s, at, terms[1])
            store_lanes(batch.by_a, at, terms[2])
            store_lanes(batch.by_b, at, terms[3])


@inlined
def hinge_loss(batch: Batch, margin: np.float32) -> Values:
    """Σ max(0, margin + E⁺ − E⁻) over each example's positive and negative pairs.

    A cell's weight, ∂loss/∂E, is the number of margins that it violates, negated for a negative.
    """
    loss = full_like(load_lanes(batch.weight, 0), ZERO)
    for at in range(0, len(batch.weight), LANES):
        store_lanes(batch.weight, at, ZERO)
    for positive in range(0, batch.positive_cells, LANES):
        bar, present = (
            margin + load_lanes(batch.energy, positive),
            load_lanes(batch.present, positive),
        )
        violations = full_like(loss, ZERO)
        for negative in range(batch.positive_cells, len(batch.weight), LANES):
            excess = bar - load_lanes(batch.energy, negative)
            violated = (excess > ZERO) * present
            loss = loss + violated * excess
            violations = violations + violated
            store_lanes(batch.weight, negative, load_lanes(batch.weight, negative) - violated)
        store_lanes(batch.weight, positive, violations)
    return sum_lanes(loss)


@inlined
def add_gradients(table: Rows, members: Ints, batch: Batch, gradients: Rows, rule: Rule) -> None:
    """The chain rule, from each cell's weight to the means and variances of its two slots."""
    choose_cells(batch, batch.weight)
    for slot in range(batch.words):
        if batch.starts[slot] == batch.starts[slot + 1]:
            continue
        mean, b = table[members[slot]].mean, table[members[slot]].variance
        by_mean, by_variance = full_like(mean, ZERO), full_like(b, ZERO)
        for index in range(batch.starts[slot], batch.starts[slot + 1]):
            cell = batch.chosen[index]
            weight, context_slot = batch.weight[cell], batch.context_slot[cell]
            context, gradient = table[members[context_slot]], gradients[context_slot]
            offset = context.mean - mean
            if is_scalar(b):
                by_s = full_like(b, batch.by_s[cell])
                by_a, by_b = full_like(b, batch.by_a[cell]), full_like(b, batch.by_b[cell])
            else:
                _, by_s, by_a, by_b = energy(squared_distance(offset, b), context.variance, b, rule)
            pull = TWO * weight * by_s
            gradient.mean = add_product(gradient.mean, pull, offset)
            gradient.variance = gradient.variance + weight * by_a
            by_mean, by_variance = add_product(by_mean, pull, offset), by_variance + weight * by_b
            batch.touched[context_slot] = 1
        gradients[slot].mean, gradients[slot].variance = ZERO - by_mean, by_variance
        batch.touched[slot] = 1


@inlined
def descend(row: Row, gradient: Row, rule: Rule) -> None:
    """Adagrad, with one sum for a row's mean and one for its log-variance; then the bounds."""
    mean_sum = row.mean_sum + total(gradient.mean * gradient.mean) * rule.per_dimension
    mean = row.mean - max(rule.mean_rate / np.sqrt(mean_sum), rule.least_mean_rate) * gradient.mean
    if rule.max_norm < np.inf:
        norm = np.sqrt(total(mean * mean))
        if norm > rule.max_norm:
            mean = mean * (rule.max_norm / norm)

    by_log = gradient.variance * row.variance
    variance_sum = row.variance_sum + total(by_log * by_log) * rule.per_block
    fall = max(rule.variance_rate / np.sqrt(variance_sum), rule.least_variance_rate) * by_log
    fall = clip(fall, -ONE, ONE)  # past 1, the series below would turn back
    variance = row.variance * (ONE - fall * (ONE - HALF * fall))  # exp(−fall), to second order

    if mean_sum < FROZEN_SUM:
        row.mean = mean
    row.variance = clip(variance, rule.min_variance, rule.max_variance)
    row.mean_sum, row.variance_sum = mean_sum, variance_sum
