"""Carrying what senses learnt from earlier text along, when new text moves the words.

The earlier examples are gone, but what they showed lies among the earlier words. So it goes through
the linear map that best takes the common words from their old places to their new ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensevec.arrays import Floats, Ints, as_blob, unit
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

    def evidence(
        self, entries: Entries, words: Words, quoted: Evidence, recipe: Recipe
    ) -> Evidence:
        """Less what came from WordNet's examples, which have been read again as `quoted`."""
        usage, size = self.ranker.usage, len(entries.rows)
        sense_now = np.zeros(entries.rows.max() + 1, np.int64)
        sense_now[entries.rows] = np.arange(size)
        sense_now, counts = sense_now[self.entries.rows], self.counts[self.entries.rows]
        seen = np.flatnonzero(counts > 0)
        seen = seen[np.argsort(sense_now[seen])]

        prototypes = usage.prototypes[usage.prototype_rows[seen, 0]] / np.float32(BYTE_SCALE)
        lengths = np.minimum(np.linalg.norm(prototypes, axis=2, keepdims=True), 0.995)
        rows = self._anchors()
        before = self.ranker.words
        old, new = (each.vectors[each.word_of[rows]].astype(np.float32) for each in (before, words))
        sums = unit(prototypes @ _linear_map(old, new)) * (
            recipe.shrinkage * lengths / (1 - lengths)
        )
        quotations = quoted.collocations.sum(axis=1)[sense_now[seen]] / SLOTS
        is_local = ~np.isin(np.arange(sums.shape[1]), (DOCUMENT, SENTENCE))
        sums[:, is_local] *= (counts[seen] / (counts[seen] + quotations))[:, None, None]

        starts = usage.collocation_starts[: len(counts) + 1]
        neighbours, slots = np.divmod(usage.collocation_keys[: starts[-1]], SLOTS)
        keys = np.append(0, words.word_of)[neighbours] * SLOTS + slots
        places = np.repeat(sense_now, np.diff(starts)), keys
        met = csr_array((usage.collocation_counts[: starts[-1]], places), quoted.collocations.shape)
        return Evidence(sense_now[seen], sums, (met - quoted.collocations).maximum(0))

    def lower_unit_chances(self, entries: Entries, chances: Floats) -> None:
        """To what the earlier text showed, where that is less."""
        now = list(map(entries.numbers.__getitem__, self.entries.names))
        chances[now] = np.minimum(chances[now], self.ranker.glossary.unit_chances)

    def moved(self, rows: Ints, means: Floats) -> Floats:
        """Where these rows' earlier means lie now that the words are at `means`."""
        anchors = self._anchors()
        old, new = self.means[anchors], means[anchors]
        carry = _linear_map(old - old.mean(axis=0), new - new.mean(axis=0))
        return np.asarray((self.means[rows] - old.mean(axis=0)) @ carry + new.mean(axis=0))

    def _anchors(self) -> Ints:
        counts = self.counts.copy()
        counts[self.entries.rows] = 0
        return np.argsort(-counts, kind="stable")[: min(_MAX_ANCHORS, np.count_nonzero(counts))]


def _linear_map(old: Floats, new: Floats) -> Floats:
    """The commonest words come first, and count most."""
    weighted = old / np.sqrt(1000 + np.arange(len(old)))[:, None]
    spread = weighted.T @ old
    ridge = (1e-3 * np.trace(spread) / len(spread) + 1e-30) * np.eye(len(spread))
    return np.linalg.solve(spread + ridge, weighted.T @ new).astype(np.float32)
