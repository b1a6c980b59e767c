"""Operations on the last axis of NumPy arrays, which `simd` and `sums` define for Numba too.

A formula that is written with them runs both ways, and in Python needs no Numba.
"""

from typing import Any

import numpy as np

Values = Any  # a NumPy array, or in compiled code a `simd.Vector` or a float32


def total(values: Values) -> Values:
    return values.sum(axis=-1)


def log_total(values: Values) -> Values:
    return np.log(values).sum(axis=-1)


def ratio_total(tops: Values, bottoms: Values) -> Values:
    return (tops / bottoms).sum(axis=-1)


def count(values: Values) -> Values:
    return values.shape[-1]


def clip(values: Values, low: Values, high: Values) -> Values:
    return np.clip(values, low, high)
