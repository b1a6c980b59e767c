"""The energies from dense matrices in float64, sharing nothing with the code under test."""

import numpy as np
from scipy.stats import multivariate_normal


def dense(variances, size):
    return np.diag(np.broadcast_to(np.asarray(variances, float), size))


def cost(energy, mean_a, variances_a, mean_b, variances_b):
    """KL(a ‖ b), or −log of the expected likelihood."""
    size, offset = len(mean_a), np.asarray(mean_a, float) - mean_b
    a, b = dense(variances_a, size), dense(variances_b, size)
    if energy == "ip":
        return -multivariate_normal(np.zeros(size), a + b).logpdf(offset)
    logs = np.linalg.slogdet(b)[1] - np.linalg.slogdet(a)[1]
    return (np.trace(np.linalg.solve(b, a)) + offset @ np.linalg.solve(b, offset) - size + logs) / 2


def finite_differences(function, values, step=1e-6):
    """The gradient of `function()` by an array that it reads."""
    gradient = np.zeros_like(values)
    for index in np.ndindex(values.shape):
        before = values[index]
        values[index] = before + step
        above = function()
        values[index] = before - step
        gradient[index] = (above - function()) / (2 * step)
        values[index] = before
    return gradient
