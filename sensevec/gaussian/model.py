"""A Gaussian model with all that further training needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sensevec.arrays import Ints
from sensevec.errors import DivergenceError
from sensevec.gaussian.table import Start, empty_like, empty_table, initialise
from sensevec.memory import check_model_fits
from sensevec.options import GaussianOptions


@dataclass(eq=False, repr=False)
class GaussianModel:
    options: GaussianOptions
    table: np.ndarray
    """A row for each token as a word, and then a row for each as a context."""
    tokens: list[str]
    counts: Ints
    """How often each token was seen in all the text trained on; all zero if that is unknown."""
    text_digest: str = ""
    """Identifies the latest text, so that finishing a run can be told from starting another."""
    losses: list[float] = field(default_factory=list)
    """The mean loss of each pass made over that text."""
    least_rates: Sequence[float] = (0.0, 0.0)
    """word2gauss's floors under Adagrad's rates, for means and for variances."""

    is_finished: bool = False
    """False in a checkpoint, whose senses are yet to be fitted."""
    used_wordnet: bool = False

    @classmethod
    def empty(cls, options: GaussianOptions) -> "GaussianModel":
        return cls(options, empty_table(0, options.size, options.blocks), [], np.zeros(0, np.int64))

    @property
    def words(self) -> np.ndarray:
        return self.table[: len(self.tokens)]

    @property
    def contexts(self) -> np.ndarray:
        return self.table[len(self.tokens) :]

    def add_tokens(self, tokens: Sequence[object], start: Start) -> None:
        """Each is named by its `str`."""
        if not tokens:
            return
        old, new = len(self.tokens), len(self.tokens) + len(tokens)
        check_model_fits(new, 2 * self.table.itemsize)
        table = empty_like(self.table, 2 * new)
        random = np.random.default_rng([self.options.seed, old])
        for half, rows in zip(np.split(table, 2), (self.words, self.contexts), strict=True):
            half[:old] = rows
            initialise(half[old:], self.options, start, random)
        self.table, self.tokens = table, [*self.tokens, *map(str, tokens)]
        self.counts = np.append(self.counts, np.zeros(len(tokens), np.int64))

    def is_finite(self) -> bool:
        values = self.table.view(np.float32)
        return bool(np.isfinite(values.min(initial=0)) and np.isfinite(values.max(initial=0)))

    def check_finite(self) -> None:
        if not self.is_finite():
            raise divergence()


def divergence() -> DivergenceError:
    return DivergenceError(
        "Training diverged: some values are no longer finite, and they were not saved. "
        "Lower --mean-rate, or raise --min-variance."
    )
