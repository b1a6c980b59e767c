"""The ranker's tables of what examples show: prototypes, collocations and counts."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from sensevec.arrays import Floats, Ints, distinct, unit
from sensevec.ranker.entries import PARTS_OF_SPEECH
from sensevec.ranker.space import BYTE_SCALE, WIDTH, as_bytes
from sensevec.ranker.tables import LEVELS, SLOTS, Glossary, Usage
from sensevec.ranker.views import VIEWS, Words, load, shrunk, store
from sensevec.runtime.jit import compiled, inlined
from sensevec.runtime.simd import full_like
from sensevec.training.senses.bags import counted
from sensevec.training.senses.descriptions import Descriptions
from sensevec.training.senses.evidence import Evidence
from sensevec.training.senses.recipe import Recipe

_SENSES_AT_ONCE = 1 << 13


class _Part(NamedTuple):
    senses: Ints
    collocations: csr_array
    class_votes: Floats


class UsageMaker:
    """Gathers evidence for the senses that are `known` to have some, whole meanings at a time."""

    def __init__(self, described: Descriptions, known: Ints, recipe: Recipe) -> None:
        self._described, self._recipe, self._parts = described, recipe, list[_Part]()
        size, count = len(described.meanings), 1
        self._rows = np.zeros((size, LEVELS), np.int32)
        for level, groups in enumerate((np.arange(size), described.meanings, described.classes)):
            row_of, with_examples = np.zeros(groups.max() + 1, np.int32), distinct(groups[known])
            row_of[with_examples] = count + np.arange(len(with_examples))
            self._rows[:, level], self._first_class, count = (
                row_of[groups],
                count,
                count + len(with_examples),
            )
        self._prototypes = np.zeros((count, VIEWS, WIDTH), np.int8)

    def add(self, evidence: Evidence) -> None:
        """Safe to call from several threads at once."""
        rows, prototypes = self._rows[evidence.senses], self._prototypes
        votes = np.zeros((len(prototypes) - self._first_class, VIEWS, WIDTH), np.float32)
        order = np.argsort(rows[:, 1], kind="stable")
        _pool(evidence.sums, rows, order, self._recipe.shrinkage, prototypes, votes)
        self._parts.append(_Part(evidence.senses, evidence.collocations, votes))

    def make(self, counts: Floats, fixed_traits: Floats) -> Usage:
        """Once all is added. `counts` are those of the senses, less any that are held out."""
        entries, size = self._described.entries, len(counts)
        self._parts.sort(key=lambda part: part.senses[:1].tolist())  # whichever thread was first
        senses, parts, votes = zip(*self._parts, strict=True)
        self._parts.clear()
        self._prototypes[self._first_class :] = as_bytes(
            unit(np.sum(votes, axis=0), 10 * self._recipe.shrinkage)
        )

        # The table has a row for each sense, and then for each entry.
        known, collocations = np.concatenate(senses), vstack(parts, "csr")
        del parts
        entry_of, places = entries.entry_of_sense[known], np.arange(len(known))
        owners = np.append(known, size + entry_of), np.tile(places, 2)
        table = counted(*owners, (size + len(entries.names), len(known))) @ collocations
        table.sort_indices()
        examples = np.bincount(known, collocations.sum(axis=1), size) / SLOTS
        by_pos = counted(
            entries.parts_of_speech[entry_of], places, (len(PARTS_OF_SPEECH), len(known))
        )

        def in_entry(values: Floats) -> Floats:
            return np.add.reduceat(values, entries.starts[:-1])[entries.entry_of_sense]

        smoothed = counts + np.float32(0.5)
        traits = [np.log(smoothed), counts > 0, np.log(smoothed / in_entry(smoothed))]
        return Usage(
            self._rows,
            self._prototypes,
            np.column_stack([*traits, np.log1p(in_entry(counts)), fixed_traits]),
            ((examples + 0.5) / (in_entry(examples) + 1)).astype(np.float32),
            table.indptr.astype(np.int64),
            table.indices.astype(np.int32, copy=False),
            table.data.astype(np.float32, copy=False),
            self._syntax((by_pos @ collocations).tocsc()),
        )

    def _syntax(self, met: Any) -> Floats:
        seen = np.flatnonzero(np.diff(met.indptr))
        odds, counts = np.zeros(met.shape[::-1], np.float32), met[:, seen].toarray().T
        shares, prior = (counts.sum(axis=0) + 1) / (counts.sum() + 1), self._recipe.prior_neighbours
        odds[seen] = np.log((counts / shares + prior) / (counts.sum(axis=1, keepdims=True) + prior))
        return odds.reshape(-1, SLOTS, len(PARTS_OF_SPEECH))


def fixed_traits(
    described: Descriptions, words: Words, glossary: Glossary, quotations: Ints
) -> Floats:
    """Those that no example changes. `quotations` counts each sense's sentences in WordNet."""
    entries = described.entries
    pos = entries.parts_of_speech[entries.entry_of_sense]
    # A word's vector mostly shows its commonest sense, so likeness to it hints at frequency.
    own = words.word_of[described.own_words] * (described.own_words >= 0)
    likeness = np.empty((len(own), 2), np.float32)
    for start in range(0, len(own), _SENSES_AT_ONCE):
        part = slice(start, start + _SENSES_AT_ONCE)
        vectors = unit(words.vectors[own[part], None].astype(np.float32))
        likeness[part] = (
            np.vecdot(vectors, glossary.glosses[glossary.meanings[part], :2]) / BYTE_SCALE
        )
    traits = [
        np.log(np.diff(entries.starts))[entries.entry_of_sense],
        *(pos == each for each in range(3)),
        np.log1p(np.diff(described.pointers.indptr))[described.meanings],
        np.log1p(quotations),
        described.is_name,
        described.has_domain,
        *likeness.T,
    ]
    return np.stack(traits, axis=1, dtype=np.float32)


@compiled
def _pool(
    sums: Floats, rows: Ints, order: Ints, shrinkage: float, prototypes: Ints, classes: Floats
) -> None:
    """Each sense's and synset's prototypes, and the votes for classes. `order` goes by synset.

    A sense's vote is little more than two examples' worth, so that no one sense rules the others.
    """
    first_class = len(prototypes) - len(classes)
    synset, scratch = np.zeros((VIEWS, WIDTH), np.float32), np.zeros(WIDTH, np.float32)
    for index, sense in enumerate(order):
        is_last = index + 1 == len(order) or rows[order[index + 1], 1] != rows[sense, 1]
        for view in range(VIEWS):
            summed = load(sums, (sense * VIEWS + view) * WIDTH)
            _write(prototypes, rows[sense, 0], view, shrunk(summed, shrinkage), scratch)
            vote = np.float32(2) * shrunk(summed, 2)
            at = ((rows[sense, 2] - first_class) * VIEWS + view) * WIDTH
            store(classes, at, load(classes, at) + vote)
            votes = load(synset, view * WIDTH) + vote
            if is_last:
                _write(prototypes, rows[sense, 1], view, shrunk(votes, shrinkage), scratch)
            store(synset, view * WIDTH, full_like(votes, np.float32(0)) if is_last else votes)


@inlined
def _write(prototypes: Ints, row: int, view: int, vector: Any, scratch: Floats) -> None:
    store(scratch, 0, np.float32(BYTE_SCALE) * vector)
    for at in range(WIDTH):
        prototypes[row, view, at] = np.int8(np.int32(np.rint(scratch[at])))
