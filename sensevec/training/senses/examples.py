"""Where the senses of an encoded text stand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sensevec.arrays import Ints
from sensevec.text.corpus import Corpus

# More examples of one sense would cost time and teach little.
MAX_EXAMPLES = 2000
# And where there are very many senses, so that memory goes by their number, not by the text.
EXAMPLES_IN_ALL, EXAMPLES_A_SENSE = 4_000_000, 12
_IDS_AT_ONCE = 1 << 22


class Examples(NamedTuple):
    ids: Ints
    """The text."""
    places: Ints
    """In rising order."""
    senses: Ints
    """Which stands at each, as `Entries` numbers them."""
    most: int = MAX_EXAMPLES
    """About so many were drawn of a sense that has more."""

    @classmethod
    def of_rows(cls, ids: Ints, places: Ints, rows: Ints, sense_rows: Ints) -> "Examples":
        sense_of_row = np.zeros(sense_rows.max() + 1, np.int32)
        sense_of_row[sense_rows] = np.arange(len(sense_rows))
        return cls(ids, places, sense_of_row[rows])

    def only(self, chosen: np.ndarray) -> "Examples":
        return self._replace(places=self.places[chosen], senses=self.senses[chosen])

    def of_each(self, groups: Sequence[Ints]) -> Iterator["Examples"]:
        """Those of each group in turn. Every sense is in one."""
        group_of = np.zeros(sum(map(len, groups)), np.uint16)
        for number, senses in enumerate(groups):
            group_of[senses] = number
        owners = group_of[self.senses]
        ends = np.cumsum(np.bincount(owners, minlength=len(groups)))
        return map(self.only, np.split(np.argsort(owners, kind="stable"), ends[:-1]))


def most_examples(sense_counts: Ints) -> int:
    most, allowed = MAX_EXAMPLES, EXAMPLES_IN_ALL + EXAMPLES_A_SENSE * len(sense_counts)
    while np.minimum(sense_counts, most).sum() > allowed:
        most = most * 4 // 5
    return most


def find_examples(corpus: Corpus, sense_rows: Ints, seed: int) -> Examples:
    random, places = np.random.default_rng(seed), [np.zeros(0, np.int64)]
    is_sense = np.append(~corpus.is_word, False)  # the last is for line breaks
    most = most_examples(corpus.counts[~corpus.is_word])
    for start in range(0, len(corpus.ids) if corpus.has_senses else 0, _IDS_AT_ONCE):
        ids = corpus.ids[start : start + _IDS_AT_ONCE]
        at = np.flatnonzero(is_sense[ids])
        places.append(start + at[random.random(len(at)) * corpus.counts[ids[at]] < most])
    found = np.concatenate(places)
    return Examples.of_rows(corpus.ids, found, corpus.ids[found], sense_rows)._replace(most=most)
