"""Sparse counts of what goes with what."""

import numpy as np
from scipy.sparse import csr_array

from sensevec.arrays import Floats, Ints


def counted(rows: Ints, columns: Ints, shape: tuple[int, ...]) -> csr_array:
    """How often each pair of a row and a column occurs."""
    pairs = rows.astype(np.int32), columns.astype(np.int32)
    return csr_array((np.ones(len(rows), np.float32), pairs), shape)


def weighted_sums(
    bags: csr_array, weights: Floats, vectors: Floats | Ints
) -> tuple[Floats, Floats]:
    """Each bag's weighted sum of vectors, and its weight. Only the vectors in use are copied."""
    used, columns = np.unique(bags.indices, return_inverse=True)
    parts = bags.data * weights[bags.indices], columns, bags.indptr
    weighted = csr_array(parts, (bags.shape[0], len(used)))
    return weighted @ vectors[used].astype(np.float32), weighted.sum(axis=1)[:, None]
