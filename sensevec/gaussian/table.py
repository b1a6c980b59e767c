"""The array of Gaussians that training works on: a row holds all that an update touches."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from sensevec.gaussian.energies import clip
from sensevec.options import GaussianOptions

CACHE_LINE = 64

# Adagrad's sums start above zero, which keeps a row's first steps from being full-sized.
FIRST_MEAN_SUM = 1000.0
FIRST_VARIANCE_SUM = 1.0

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Start:
    """How new rows are drawn. Variances are then moved inside their bounds."""

    mean_spread: float = 0.01
    variance: float | None = None
    variance_spread: float = 0.0


def empty_table(rows: int, size: int, blocks: int) -> np.ndarray:
    """Zeroed rows that each start a cache line, so that threads never share one."""
    fields = np.dtype(
        [
            ("mean", "f4", (size,)),
            ("variance", "f4", (blocks,)),
            ("mean_sum", "f4"),
            ("variance_sum", "f4"),
        ]
    )
    stride = -(-fields.itemsize // CACHE_LINE) * CACHE_LINE
    names = fields.names or ()
    padded = np.dtype({"names": names, "formats": [fields[n] for n in names], "itemsize": stride})
    return empty_like(np.empty(0, padded), rows)


def empty_like(table: np.ndarray, rows: int) -> np.ndarray:
    memory = np.zeros(rows * table.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(rows, table.dtype, memory, offset=-memory.ctypes.data % CACHE_LINE)


def initialise(
    rows: np.ndarray, options: GaussianOptions, start: Start, random: np.random.Generator
) -> None:
    # Either energy then starts by dividing the squared distance by 0.1.
    variance = start.variance or (0.1 if options.energy == "kl" else 0.05)
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        part = rows[first : first + _ROWS_AT_ONCE]
        part["mean"] = start.mean_spread * random.standard_normal(part["mean"].shape, np.float32)
        noise = random.standard_normal(part["variance"].shape) if start.variance_spread else 0
        drawn = variance + start.variance_spread * noise
        part["variance"] = clip(drawn, options.min_variance, options.max_variance)
    reset_sums(rows)


@contextmanager
def held_still(rows: np.ndarray) -> Iterator[None]:
    """Adagrad does not move a row whose sums are vast."""
    sums = rows["mean_sum"].copy(), rows["variance_sum"].copy()
    rows["mean_sum"] = rows["variance_sum"] = 1e36
    try:
        yield
    finally:
        rows["mean_sum"], rows["variance_sum"] = sums


def reset_sums(rows: np.ndarray) -> None:
    rows["mean_sum"], rows["variance_sum"] = FIRST_MEAN_SUM, FIRST_VARIANCE_SUM
