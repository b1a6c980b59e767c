"""Where the senses of an encoded text stand."""

from typing import NamedTuple

import numpy as np

from sensevec.arrays import Ints
from sensevec.text.corpus import Corpus

# More examples of one sense would cost time and teach little.
MAX_EXAMPLES = 2000
_IDS_AT_ONCE = 1 << 22


class Examples(NamedTuple):
    ids: Ints
    """The text."""
    places: Ints
    """In rising order."""
    senses: Ints
    """Which stands at each, as `Entries` numbers them."""

    @classmethod
    def of_rows(cls, ids: Ints, places: Ints, rows: Ints, sense_rows: Ints) -> "Examples":
        sense_of_row = np.zeros(sense_rows.max() + 1, np.int64)
        sense_of_row[sense_rows] = np.arange(len(sense_rows))
        return cls(ids, places, sense_of_row[rows])

    def only(self, chosen: np.ndarray) -> "Examples":
        return Examples(self.ids, self.places[chosen], self.senses[chosen])


def find_examples(corpus: Corpus, sense_rows: Ints, seed: int) -> Examples:
    random, places = np.random.default_rng(seed), [np.zeros(0, np.int64)]
    is_sense = np.append(~corpus.is_word, False)  # the last is for line breaks
    for start in range(0, len(corpus.ids) if corpus.has_senses else 0, _IDS_AT_ONCE):
        ids = corpus.ids[start : start + _IDS_AT_ONCE]
        at = np.flatnonzero(is_sense[ids])
        places.append(start + at[random.random(len(at)) * corpus.counts[ids[at]] < MAX_EXAMPLES])
    found = np.concatenate(places)
    return Examples.of_rows(corpus.ids, found, corpus.ids[found], sense_rows)
