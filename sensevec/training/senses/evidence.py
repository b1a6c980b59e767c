"""What a set of examples shows of its senses, in a form that adds up."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensevec.arrays import Floats, Ints
from sensevec.ranker.space import WIDTH
from sensevec.ranker.tables import SLOTS
from sensevec.ranker.views import (
    DOCUMENT,
    DOCUMENT_BREAK,
    SENTENCE,
    VIEWS,
    Words,
    add_views,
)
from sensevec.training.senses.bags import counted
from sensevec.training.senses.descriptions import Descriptions
from sensevec.training.senses.examples import Examples


class Evidence(NamedTuple):
    senses: Ints
    """In rising order."""
    sums: Floats
    """For each of them, each view summed over its examples."""
    collocations: csr_array
    """For each of them, how often each word was in each slot."""

    @classmethod
    def none_of(cls, senses: Ints, words: Words) -> "Evidence":
        sums = np.zeros((len(senses), VIEWS, WIDTH), np.float32)
        return cls(senses, sums, csr_array((len(senses), SLOTS * len(words.vectors)), dtype="f4"))

    def adding(self, examples: Examples, words: Words, *, collocations: bool = True) -> "Evidence":
        """They are examples of these senses. The sums change in place."""
        targets = np.searchsorted(self.senses, examples.senses)
        neighbours = add_views(words, examples.ids, examples.places, targets, self.sums)
        if not collocations:
            return self
        keys: Ints = np.ravel(SLOTS * neighbours + np.arange(SLOTS, dtype=np.int32))
        met = counted(np.repeat(targets, SLOTS), keys, self.collocations.shape)
        return self._replace(collocations=self.collocations + met)


def quoted_examples(described: Descriptions) -> Examples:
    """WordNet's example sentences as annotated text, where they have a lemma of their synset."""
    quoted, lemma_rows = described.usage_examples, described.lemma_rows
    senses = np.flatnonzero(described.own_words >= 0)
    width = np.int64(len(lemma_rows))
    keys = described.meanings[senses] * width + described.own_words[senses]
    senses, keys = np.append(senses[np.argsort(keys)], -1), np.append(np.sort(keys), -1)
    found = np.full(len(quoted.ids), -1)
    for rows in lemma_rows[quoted.ids], quoted.ids:
        at = np.searchsorted(keys[:-1], wanted := quoted.meanings * width + rows)
        found = np.where((keys[at] == wanted) & (quoted.ids >= 0), senses[at], found)
    places = np.flatnonzero(found >= 0)
    places = places[np.unique(quoted.lines[places], return_index=True)[1]]
    return Examples(np.where(quoted.ids < 0, DOCUMENT_BREAK, quoted.ids), places, found[places])


def quoted_evidence(senses: Ints, quoted: Examples, words: Words) -> Evidence:
    """Such sentences show a word's company. Their topic is in the gloss already."""
    evidence = Evidence.none_of(senses, words)
    if len(quoted.places):
        evidence = evidence.adding(quoted, words.centred_on(quoted.ids, quoted.places))
        evidence.sums[:, [DOCUMENT, SENTENCE]] = 0
    return evidence
