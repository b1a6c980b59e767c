"""From a candidate's features to its log-odds: a linear part, and one small hidden layer."""

from typing import Any

import numpy as np

from sensevec.arrays import Floats
from sensevec.ranker.weights import FEATURES, HIDDEN, Weights
from sensevec.runtime.jit import inlined
from sensevec.runtime.simd import Vector, add_product, vector_access
from sensevec.runtime.sums import total

load_units, store_units = vector_access(Vector(HIDDEN))
load_features, store_features = vector_access(Vector(FEATURES))


@inlined
def hidden_units(weights: Weights, features: Floats, row: int) -> Any:
    # Two sums, so that the processor need not wait for each addition before the next.
    even, odd = load_units(weights.bias, 0), np.float32(0) * load_units(weights.bias, 0)
    for at in range(0, FEATURES, 2):
        even = add_product(even, features[row, at], load_units(weights.hidden, at * HIDDEN))
        odd = add_product(odd, features[row, at + 1], load_units(weights.hidden, (at + 1) * HIDDEN))
    return (even + odd > np.float32(0)) * (even + odd)


@inlined
def log_odds(weights: Weights, features: Floats, row: int) -> Any:
    linear = total(load_features(weights.linear, 0) * load_features(features, row * FEATURES))
    return linear + total(load_units(weights.output, 0) * hidden_units(weights, features, row))
