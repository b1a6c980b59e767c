"""The two energies and their derivatives, for training, queries and scoring alike.

An energy here is a cost: low for Gaussians that belong together. The dimensions come in blocks
that share a variance: one block of all of them if spherical, blocks of one if diagonal. For each
block, `s` is the squared distance between the means, `a` and `b` are the first and the second
Gaussian's variance, and `n` is the number of dimensions.

Each formula returns `(energy, ∂/∂s, ∂/∂a, ∂/∂b)`. From Python it runs on NumPy arrays, with the
blocks on the last axis. In the trainer the same code is compiled for the vectors of `simd`, and
whatever a caller leaves unused is never computed.
"""

import numpy as np

from sensevec.options import Energy
from sensevec.runtime.blockwise import Values, count, log_total, ratio_total, total

# Typed, since a bare 0.5 would turn compiled float32 arithmetic into float64.
ZERO, HALF, ONE, TWO, LOG_TAU = np.array([0, 0.5, 1, 2, np.log(2 * np.pi)], np.float32)

Terms = tuple[Values, Values, Values, Values]


def kl_divergence(s: Values, a: Values, b: Values, n: Values) -> Terms:
    """KL(first ‖ second) = ½ Σ [ s/b + n (a/b − 1 + log b − log a) ]"""
    excess = s + n * (a - b)
    energy = HALF * (ratio_total(excess, b) + n * (log_total(b) - log_total(a)))
    by_s = HALF / b
    return energy, by_s, by_s * n * (a - b) / a, ZERO - TWO * by_s * by_s * excess


def expected_likelihood(s: Values, a: Values, b: Values, n: Values) -> Terms:
    """−log ∫ first·second = ½ Σ [ s/(a + b) + n log 2π(a + b) ]"""
    energy = HALF * (ratio_total(s, a + b) + n * (log_total(a + b) + count(a) * LOG_TAU))
    precision = ONE / (a + b)
    by_variance = HALF * (n * precision - s * precision * precision)
    return energy, HALF * precision, by_variance, by_variance


def energy_terms(energy: Energy, offset: Values, a: Values, b: Values) -> Terms:
    """A formula by name, on NumPy arrays."""
    formula = kl_divergence if energy == "kl" else expected_likelihood
    s = offset**2 if count(b) > 1 else total(offset**2)[..., None]
    return formula(s, a, b, count(offset) // count(b))
