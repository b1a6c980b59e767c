"""A model's score for each pair of words, from the senses that the words stand for."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from sensevec.arrays import Floats
from sensevec.errors import OptionError
from sensevec.model.embeddings import Embeddings
from sensevec.model.measures import similarities
from sensevec.options import Measure, ScoreOptions, Use


class Matching:
    """Which rows of a model stand for the words of each pair."""

    def __init__(
        self,
        embeddings: Embeddings,
        pairs: list[tuple[str, str]],
        options: ScoreOptions,
        measure: Measure,
    ) -> None:
        self.embeddings, self._strategy = embeddings, options.strategy
        if self._strategy == "weighted" and embeddings.counts is None and embeddings.senses:
            raise OptionError(
                "--strategy weighted needs counts, and this model has none. Keep the .json that "
                "`train` wrote beside its vectors, or use --strategy max."
            )
        numbers: dict[str, int] = {}
        both = [numbers.setdefault(word, len(numbers)) for word in chain.from_iterable(pairs)]
        self._sides = [self._rows_for(word, options.use) for word in numbers]
        if embeddings.holds_taxonomy and measure != "cosine":
            # Words' and senses' variances are on two scales, so one ranking can take only one kind.
            by_senses = options.use == "senses"
            nothing = _Side([], by_senses, None)
            self._sides = [
                side if side.are_senses == by_senses else nothing for side in self._sides
            ]
        sizes = np.array([len(side.rows) for side in self._sides], np.int64)
        every_pair = np.array(both, np.int64).reshape(-1, 2)
        self.covered = sizes[every_pair].min(axis=1) > 0
        self._pairs = every_pair[self.covered]

        # Every combination of a row for the one word with a row for the other, pair after pair.
        self._rows = np.array([row for side in self._sides for row in side.rows], np.int64)
        combinations = sizes[self._pairs].prod(axis=1)
        self._starts = np.cumsum(combinations) - combinations
        self._pair = np.repeat(np.arange(len(combinations)), combinations)
        words = self._pairs[self._pair].T
        offsets = np.divmod(np.arange(len(self._pair)) - self._starts[self._pair], sizes[words[1]])
        self._places = (np.cumsum(sizes) - sizes)[words] + offsets  # in `_rows`

    def used(self) -> dict[str, int]:
        """How many covered pairs had senses on both sides, words on both, or one of each."""
        are_senses = np.array([side.are_senses for side in self._sides], bool)
        words, mixed, senses = np.bincount(are_senses[self._pairs].sum(axis=1), None, 3).tolist()
        return {"senses": senses, "words": words, "mixed": mixed}

    def scores(self, measure: Measure, *, reverse: bool = False) -> Floats:
        """For each covered pair: that of its closest senses, or a mean weighted by their counts."""
        first, second = self._rows[self._places[::-1] if reverse else self._places]
        each = similarities(self.embeddings, first, second, measure)
        if self._strategy == "max":
            return np.maximum.reduceat(each, self._starts)
        shares = [self.embeddings.shares(side.rows) for side in self._sides if side.rows]
        weights = np.concatenate([[], *shares])[self._places].prod(axis=0)
        return np.add.reduceat(each * weights, self._starts)

    def closest(self, measure: Measure) -> list[tuple[str, str]]:
        """The tokens that score highest, for each covered pair."""
        first, second = self._rows[self._places]
        each = similarities(self.embeddings, first, second, measure)
        best, tokens = np.lexsort((-each, self._pair))[self._starts], self.embeddings.tokens
        rows = zip(first[best], second[best], strict=True)
        return [(tokens[a], tokens[b]) for a, b in rows]

    def log_count_ratios(self) -> Floats | None:
        """How much more frequent the second word is, for each covered pair.

        The counts of senses alone will not do: they cover only the annotated part of the text.
        """
        counts = self.embeddings.counts
        has_word = np.array([side.word is not None for side in self._sides], bool)
        if counts is None or not has_word[self._pairs].any():
            return None
        totals = [
            max(counts[side.rows].sum(), 0 if side.word is None else counts[side.word], 1)
            for side in self._sides
        ]
        first, second = np.array(totals)[self._pairs].T
        return np.asarray(np.log(second / first))

    def _rows_for(self, word: str, use: Use) -> "_Side":
        senses, own = self.embeddings.senses_of(word), self.embeddings.find(word)
        if own is None or (senses and use == "senses"):
            return _Side(senses, True, own)
        return _Side([own], False, own)


@dataclass(frozen=True)
class _Side:
    rows: list[int]
    are_senses: bool
    word: int | None
    """The row of the word itself."""
