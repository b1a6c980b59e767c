"""Carrying what senses learnt from earlier text along, when new text moves the words.

The earlier examples are gone, but what they showed lies among the earlier words. So it goes through
the linear map that best takes the common words from their old places to their new ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensevec.arrays import Floats, Ints, as_blob, runs, unit
from sensevec.ranker.entries import Entries
from sensevec.ranker.space import BYTE_SCALE
from sensevec.ranker.tables import SLOTS, Ranker
from sensevec.ranker.views import DOCUMENT, SENTENCE, Words
from sensevec.training.senses.evidence import Evidence
from sensevec.training.senses.recipe import Recipe

_MAX_ANCHORS = 20_000


class Earlier(NamedTuple):
    """A model as it stood when its senses were last fitted."""

    means: Floats
    counts: Ints
    """Of its tokens, in all text but the present one."""
    entries: Entries
    ranker: Ranker
    glosses: Sequence[str]

    def arrays(self) -> dict[str, np.ndarray]:
        """What a checkpoint has to keep of it."""
        own = {"earlier_means": self.means, "glosses": as_blob(self.glosses)}
        return own | self.entries.arrays() | self.ranker.arrays()

    def lower_unit_chances(self, entries: Entries, chances: Floats) -> None:
        """To what the earlier text showed, where that is less."""
        now = list(map(entries.numbers.__getitem__, self.entries.names))
        chances[now] = np.minimum(chances[now], self.ranker.glossary.unit_chances)


class Carrier:
    """Senses are numbered as in the present `entries`."""

    def __init__(
        self, earlier: Earlier, entries: Entries, words: Words, means: Floats, recipe: Recipe
    ) -> None:
        self._earlier, self._recipe, self._word_of = earlier, recipe, np.append(0, words.word_of)
        self._rows = entries.rows
        self.counts = np.pad(earlier.counts, (0, len(means) - len(earlier.counts)))[entries.rows]
        """Each sense's, in all text but the present one."""
        numbers = np.zeros(len(means), np.int64)
        numbers[earlier.entries.rows] = np.arange(len(earlier.entries.rows))
        self._earlier_numbers = numbers[entries.rows]

        counts = earlier.counts.copy()
        counts[earlier.entries.rows] = 0
        anchors = np.argsort(-counts, kind="stable")[: min(_MAX_ANCHORS, np.count_nonzero(counts))]
        both = earlier.ranker.words, words
        self._view_map = _linear_map(*(w.vectors[w.word_of[anchors]].astype("f4") for w in both))
        old, new = earlier.means[anchors], means[anchors]
        self._centres = old.mean(axis=0), new.mean(axis=0)
        self._mean_map = _linear_map(old - self._centres[0], new - self._centres[1])

    def added_to(self, quoted: Evidence) -> Evidence:
        """What came from WordNet's examples, which have been read again, does not count twice."""
        usage, seen = self._earlier.ranker.usage, np.flatnonzero(self.counts[quoted.senses])
        old, counts = self._earlier_numbers[quoted.senses[seen]], self.counts[quoted.senses[seen]]

        prototypes = usage.prototypes[usage.prototype_rows[old, 0]] / np.float32(BYTE_SCALE)
        lengths = np.minimum(np.linalg.norm(prototypes, axis=2, keepdims=True), 0.995)
        sums = unit(prototypes @ self._view_map) * (
            self._recipe.shrinkage * lengths / (1 - lengths)
        )
        quotations = quoted.collocations.sum(axis=1)[seen] / SLOTS
        is_local = ~np.isin(np.arange(sums.shape[1]), (DOCUMENT, SENTENCE))
        sums[:, is_local] *= (counts / (counts + quotations))[:, None, None]
        quoted.sums[seen] += sums

        starts = usage.collocation_starts[old]
        pairs = runs(starts, sizes := usage.collocation_starts[old + 1] - starts)
        neighbours, slots = np.divmod(usage.collocation_keys[pairs], SLOTS)
        places = np.repeat(seen, sizes), self._word_of[neighbours] * SLOTS + slots
        met = csr_array((usage.collocation_counts[pairs], places), quoted.collocations.shape)
        return quoted._replace(collocations=met.maximum(quoted.collocations))

    def blended(self, senses: Ints, means: Floats, counts: Ints) -> Floats:
        """Their new `means`, drawn towards where the earlier ones now lie. `counts` are totals."""
        seen = np.flatnonzero(self.counts[senses])
        old = self._earlier.means[self._rows[senses[seen]]]
        moved = (old - self._centres[0]) @ self._mean_map + self._centres[1]
        kept = self.counts[senses[seen]] / (counts[seen] + self._recipe.prior_trained)
        means[seen] += kept[:, None] * (moved - means[seen])
        return means


def _linear_map(old: Floats, new: Floats) -> Floats:
    """The commonest words come first, and count most."""
    weighted = old / np.sqrt(1000 + np.arange(len(old)))[:, None]
    spread = weighted.T @ old
    ridge = (1e-3 * np.trace(spread) / len(spread) + 1e-30) * np.eye(len(spread))
    return np.linalg.solve(spread + ridge, weighted.T @ new).astype(np.float32)
