"""The settings of a step, and the energy that they choose."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensevec.model.energies import Terms, expected_likelihood, kl_divergence
from sensevec.options import GaussianOptions
from sensevec.runtime.blockwise import Values
from sensevec.runtime.jit import inlined

inlined(kl_divergence)
inlined(expected_likelihood)


class Rule(NamedTuple):
    """The settings of a step, in the types that compiled code wants."""

    use_kl: bool
    first_frozen_row: np.uint32  # it and all after it are compared with, but never moved
    n: np.float32  # dimensions in a block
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
def energy(use_kl: bool, s: Values, a: Values, b: Values, n: Values) -> Terms:
    """The context is the first Gaussian and the word the second: KL(context ‖ word)."""
    return kl_divergence(s, a, b, n) if use_kl else expected_likelihood(s, a, b, n)
