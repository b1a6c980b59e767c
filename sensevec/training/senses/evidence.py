"""What a set of examples shows of its senses, in a form that adds up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensevec.arrays import Floats, Ints, distinct
from sensevec.ranker.space import WIDTH
from sensevec.ranker.tables import SLOTS
from sensevec.ranker.views import (
    DOCUMENT,
    DOCUMENT_BREAK,
    SENTENCE,
    VIEWS,
    Words,
    add_views,
    load,
    store,
)
from sensevec.runtime.jit import compiled
from sensevec.training.senses.descriptions import Descriptions, counted
from sensevec.training.senses.examples import Examples


class Evidence(NamedTuple):
    senses: Ints
    """Those that have examples, in rising order."""
    sums: Floats
    """For each of them, each view summed over its examples."""
    collocations: csr_array
    """For every sense, how often each word was in each slot."""

    @classmethod
    def of_examples(
        cls, examples: Examples, words: Words, size: int, *, has_collocations: bool = True
    ) -> "Evidence":
        """`size` is the number of senses in all."""
        is_seen = np.bincount(examples.senses, minlength=size) > 0
        senses, targets = np.flatnonzero(is_seen), (np.cumsum(is_seen) - 1)[examples.senses]
        sums = np.zeros((len(senses), VIEWS, WIDTH), np.float32)
        neighbours = add_views(words, examples.ids, examples.places, targets, sums)
        kept, shape = slice(None if has_collocations else 0), (size, SLOTS * len(words.vectors))
        keys = SLOTS * neighbours[kept] + np.arange(SLOTS)
        met = counted(np.repeat(examples.senses[kept], SLOTS), keys.ravel(), shape)
        return cls(senses, sums, met)

    @classmethod
    def total(cls, parts: Sequence["Evidence"]) -> "Evidence":
        senses = distinct(*(part.senses for part in parts))
        sums = np.zeros((len(senses), VIEWS, WIDTH), np.float32)
        for part in parts:
            _add_rows(sums, np.searchsorted(senses, part.senses), part.sums)
        return cls(
            senses, sums, sum((part.collocations for part in parts[1:]), parts[0].collocations)
        )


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


def quoted_evidence(examples: Examples, words: Words, size: int) -> Evidence:
    """Such sentences show a word's company. Their topic is in the gloss already."""
    evidence = Evidence.of_examples(examples, words.centred_on(examples.ids, examples.places), size)
    evidence.sums[:, [DOCUMENT, SENTENCE]] = 0
    return evidence


@compiled
def _add_rows(sums: Floats, rows: Ints, more: Floats) -> None:
    for index, row in enumerate(rows):
        for view in range(VIEWS):
            at = (row * VIEWS + view) * WIDTH
            store(sums, at, load(sums, at) + load(more, (index * VIEWS + view) * WIDTH))
