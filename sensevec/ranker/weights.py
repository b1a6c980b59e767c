"""The features of a candidate sense, and the weights that turn them into log-odds."""

from typing import NamedTuple

import numpy as np

from sensevec.arrays import Floats

# Each group's features with their default weights, which are rounded from a linear fit to SemCor.
GROUPS = {
    # Each view's cosine with the prototype of the sense, of its synset and of its class.
    "sense": (0.7, 0.9, 0.1, 0.1, 0.7, 1.2),
    "synset": (0, 0.4, 0.4, 0.6, 0.3, 0.8),
    "class": (0, 0.5, 0.4, 0.4, 0.8, 0.4),
    # The two wide views against the gloss, and the glosses one and two pointers away.
    "gloss": (0.9, 1.0, 1.0, 1.1, 1.6, 0.9),
    # The very words of its gloss and its relatives, in the document and in the sentence.
    "overlap": (0.3, 1.4),
    # What the words at −1, +1, −2 and +2 say of the sense, and of its part of speech.
    "collocation": (0.3, 0.4, 0.2, 0.2),
    "syntax": (0.7, 0.5, 0.2, 0.2),
    # Whatever the context; `training.senses.usage` lists them.
    "traits": (0.85, -0.2, 0, 0, 0, 0, 0, 0, -0.05, 0.1, -0.2, -0.2, 0.3, 0.6),
}
_FOR_INDUCED = {"sense": (4.2, 4.2, 1.4, 1.5, 1.2, 0.7), "traits": (0.2,)}
_TEMPERATURE = 1.2  # for text that is less like the examples than SemCor's own is
_ENDS = np.cumsum(list(map(len, GROUPS.values()))).tolist()
FIRST = dict(zip(GROUPS, [0, *_ENDS], strict=False))
FEATURES, TRAITS, HIDDEN = _ENDS[-1], len(GROUPS["traits"]), 32


class Weights(NamedTuple):
    """log-odds = linear · x + output · max(0, x hidden + bias)"""

    linear: Floats
    hidden: Floats
    bias: Floats
    output: Floats


def default_weights(*, context_only: bool = False) -> Weights:
    linear = np.concatenate(list(GROUPS.values()), dtype=np.float32) / _TEMPERATURE
    if context_only:
        linear[FIRST["traits"] :] = 0
    return _linear(linear)


def induced_weights() -> Weights:
    """An induced sense has only its own examples. These are a rounded fit to merged words."""
    linear = np.zeros(FEATURES, np.float32)
    for group, own in _FOR_INDUCED.items():
        linear[FIRST[group] : FIRST[group] + len(own)] = own
    return _linear(linear)


def _linear(linear: Floats) -> Weights:
    return Weights(linear, np.zeros((FEATURES, HIDDEN), "f4"), *np.zeros((2, HIDDEN), "f4"))
