"""The ranker's tables of what examples show: prototypes, collocations and counts."""

from typing import Any

import numpy as np
from scipy.sparse import vstack

from sensevec.arrays import Floats, Ints, distinct, unit
from sensevec.ranker.entries import PARTS_OF_SPEECH
from sensevec.ranker.space import BYTE_SCALE, WIDTH
from sensevec.ranker.tables import LEVELS, SLOTS, Glossary, Usage
from sensevec.ranker.views import VIEWS, Words, load, shrunk, store
from sensevec.runtime.jit import compiled, inlined
from sensevec.runtime.simd import full_like
from sensevec.training.senses.descriptions import Descriptions, counted
from sensevec.training.senses.evidence import Evidence
from sensevec.training.senses.recipe import Recipe


class UsageMaker:
    """Makes the tables from all the evidence, or with some of it held out."""

    def __init__(
        self,
        described: Descriptions,
        words: Words,
        glossary: Glossary,
        evidence: Evidence,
        quotations: Ints,
        recipe: Recipe,
    ) -> None:
        """`quotations` is how many of WordNet's example sentences each sense has."""
        self._entries, self._evidence, self._recipe = described.entries, evidence, recipe
        size, senses = len(described.senses), evidence.senses
        self._rows = np.zeros((size, LEVELS), np.int32)
        for level, groups in enumerate((np.arange(size), described.meanings, described.classes)):
            row_of = np.zeros(groups.max() + 1, np.int32)
            with_examples = distinct(groups[senses])
            row_of[with_examples] = self._rows.max() + 1 + np.arange(len(with_examples))
            self._rows[:, level] = row_of[groups]
        self._by_synset = np.argsort(self._rows[senses, 1], kind="stable")

        self._pos = self._entries.parts_of_speech[self._entries.entry_of_sense]
        # A word's vector mostly shows its commonest sense, so likeness to it hints at frequency.
        own = words.word_of[described.own_words] * (described.own_words >= 0)
        vectors = unit(words.vectors.astype(np.float32))[own]
        self._fixed_traits = [
            np.log(np.diff(self._entries.starts))[self._entries.entry_of_sense],
            *(self._pos == pos for pos in range(3)),
            np.log1p(np.diff(described.pointers.indptr))[described.meanings],
            np.log1p(quotations),
            described.is_name,
            described.has_domain,
            *(
                np.vecdot(vectors, glossary.glosses[glossary.meanings, ring]) / BYTE_SCALE
                for ring in range(2)
            ),
        ]

    def make(self, counts: Floats, held_out: Evidence | None = None) -> Usage:
        """`counts` are those of the senses, less any that are held out."""
        evidence, entries, size = self._evidence, self._entries, len(counts)
        collocations, held_at = evidence.collocations, np.full(len(evidence.senses), -1)
        if held_out is not None:
            collocations = collocations - held_out.collocations
            held_at[np.searchsorted(evidence.senses, held_out.senses)] = range(len(held_out.senses))
        prototypes = np.zeros((self._rows.max() + 1, VIEWS, WIDTH), np.int8)
        rows, held = self._rows[evidence.senses], (held_out or evidence).sums
        _pool(
            evidence.sums, held, held_at, rows, self._by_synset, self._recipe.shrinkage, prototypes
        )

        def in_entry(values: Floats) -> Floats:
            return np.add.reduceat(values, entries.starts[:-1])[entries.entry_of_sense]

        smoothed = counts + np.float32(0.5)
        traits = [np.log(smoothed), counts > 0, np.log(smoothed / in_entry(smoothed))]
        traits += [np.log1p(in_entry(counts)), *self._fixed_traits]
        examples = collocations.sum(axis=1) / SLOTS
        by_entry = counted(entries.entry_of_sense, np.arange(size), (len(entries.names), size))
        table = vstack([collocations, by_entry @ collocations], "csr")
        table.sort_indices()
        return Usage(
            self._rows,
            prototypes,
            np.stack(traits, axis=1, dtype=np.float32),
            ((examples + 0.5) / (in_entry(examples) + 1)).astype(np.float32),
            table.indptr.astype(np.int64),
            table.indices.astype(np.int32),
            table.data.astype(np.float32),
            self._syntax(collocations),
        )

    def _syntax(self, collocations: Any) -> Floats:
        by_pos = counted(
            self._pos, np.arange(len(self._pos)), (len(PARTS_OF_SPEECH), len(self._pos))
        )
        met = (by_pos @ collocations).tocsc()
        seen = np.flatnonzero(np.diff(met.indptr))
        odds, counts = np.zeros(met.shape[::-1], np.float32), met[:, seen].toarray().T
        shares, prior = (counts.sum(axis=0) + 1) / (counts.sum() + 1), self._recipe.prior_neighbours
        odds[seen] = np.log((counts / shares + prior) / (counts.sum(axis=1, keepdims=True) + prior))
        return odds.reshape(-1, SLOTS, len(PARTS_OF_SPEECH))


@compiled
def _pool(
    sums: Floats,
    held: Floats,
    held_at: Ints,
    rows: Ints,
    order: Ints,
    shrinkage: float,
    prototypes: Ints,
) -> None:
    """Each sense's prototypes, and those of synsets and classes. `order` goes synset by synset.

    A sense adds to those little more than two examples' worth, so that no one sense rules them.
    """
    first_class = rows[:, 2].min() if len(rows) else len(prototypes)
    classes = np.zeros((len(prototypes) - first_class, VIEWS, WIDTH), np.float32)
    synset, scratch = np.zeros((VIEWS, WIDTH), np.float32), np.zeros(WIDTH, np.float32)
    for index, sense in enumerate(order):
        is_last = index + 1 == len(order) or rows[order[index + 1], 1] != rows[sense, 1]
        for view in range(VIEWS):
            summed = load(sums, (sense * VIEWS + view) * WIDTH)
            if held_at[sense] >= 0:
                summed = summed - load(held, (held_at[sense] * VIEWS + view) * WIDTH)
            _write(prototypes, rows[sense, 0], view, shrunk(summed, shrinkage), scratch)
            vote = np.float32(2) * shrunk(summed, 2)
            at = ((rows[sense, 2] - first_class) * VIEWS + view) * WIDTH
            store(classes, at, load(classes, at) + vote)
            votes = load(synset, view * WIDTH) + vote
            if is_last:
                _write(prototypes, rows[sense, 1], view, shrunk(votes, shrinkage), scratch)
            store(synset, view * WIDTH, full_like(votes, np.float32(0)) if is_last else votes)
    for row in range(len(classes)):
        for view in range(VIEWS):
            votes = load(classes, (row * VIEWS + view) * WIDTH)
            _write(prototypes, first_class + row, view, shrunk(votes, 10 * shrinkage), scratch)


@inlined
def _write(prototypes: Ints, row: int, view: int, vector: Any, scratch: Floats) -> None:
    store(scratch, 0, np.float32(BYTE_SCALE) * vector)
    for at in range(WIDTH):
        prototypes[row, view, at] = np.int8(np.int32(np.rint(scratch[at])))
