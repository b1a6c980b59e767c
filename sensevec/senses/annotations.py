"""Taking the sense tags out of encoded text, so that the passes see only words."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sensevec.arrays import Ints
from sensevec.progress import Advance
from sensevec.senses.surroundings import PLACES_AT_ONCE
from sensevec.text.corpus import Corpus

# More examples of one sense would cost time and teach little.
MAX_EXAMPLES = 2000
_IDS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Annotations:
    rows: Ints
    """The id of each sense in the text."""
    lemmas: Ints
    """The id of each one's word, or −1 if that is too rare to have one."""
    places: Ints
    """A shuffled sample of where they stood."""
    senses: Ints
    """Which stood there, as an index into `rows`."""

    def blocks(self, advance: Advance) -> Iterator[tuple[Ints, Ints]]:
        for start in range(0, len(self.places), PLACES_AT_ONCE):
            part = slice(start, start + PLACES_AT_ONCE)
            yield self.places[part], self.senses[part]
            advance(len(self.places[part]))


def take_annotations(corpus: Corpus, seed: int) -> Annotations:
    """Change `corpus.ids` so that each sense's lemma stands in its place."""
    rows = np.flatnonzero(~corpus.is_word & (corpus.counts > 0))
    random = np.random.default_rng(seed)
    is_sense = np.append(~corpus.is_word, False)  # the last is for line breaks
    samples = [np.zeros((2, 0), np.int64)]
    for start in range(0, len(corpus.ids) if len(rows) else 0, _IDS_AT_ONCE):
        ids = corpus.ids[start : start + _IDS_AT_ONCE]
        at = np.flatnonzero(is_sense[ids])
        found = ids[at]
        # A sense with no word stays, where its word count of 0 hides it.
        ids[at] = np.where(corpus.word_ids[found] < 0, found, corpus.word_ids[found])
        is_sampled = random.random(len(at)) * corpus.counts[found] < MAX_EXAMPLES
        samples.append(np.array([start + at, np.searchsorted(rows, found)])[:, is_sampled])
    places, senses = random.permutation(np.hstack(samples), axis=1)
    return Annotations(rows, np.maximum(corpus.word_ids[rows], -1), places, senses)
