"""gensim's vectors in memory, as a model."""

import sys
from typing import Any, Protocol

import numpy as np

from sensevec.errors import InputError, wrong_type
from sensevec.model.embeddings import Embeddings


class KeyedVectors(Protocol):
    """gensim's class, named without the second that importing gensim takes."""

    index_to_key: Any
    vectors: Any


def from_gensim(model: Any) -> Embeddings:
    """From `KeyedVectors`, or from a whole `Word2Vec` or `FastText`."""
    gensim, keyed = sys.modules.get("gensim.models"), getattr(model, "wv", model)
    if gensim is None or not isinstance(keyed, gensim.KeyedVectors):
        raise wrong_type("A model is a path, sensevec's Embeddings or gensim's KeyedVectors", model)
    rows = [row for row, key in enumerate(keyed.index_to_key) if key is not None]
    means = np.asarray(keyed.vectors[rows], np.float32)
    if not (means.size and np.isfinite(means).all()):
        raise InputError("The KeyedVectors are empty, or hold NaN or infinity.")
    counts = np.zeros(len(keyed.vectors), np.int64)
    known = keyed.expandos.get("count", counts)[: len(counts)]
    counts[: len(known)] = known
    # For a file with no counts, gensim makes up n, n − 1, and so on.
    is_made_up = bool((np.diff(counts[counts > 0]) == -1).all())
    tokens = [str(keyed.index_to_key[row]) for row in rows]
    return Embeddings(tokens, means, None, None if is_made_up else counts[rows])
