"""The uses of words as senses of a model: their tokens, counts, examples and glosses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensevec.arrays import Ints
from sensevec.lexicon.senses import SenseId, join_sense, without_id
from sensevec.model.table import GaussianTable, Start
from sensevec.options import GaussianOptions
from sensevec.progress import Progress
from sensevec.ranker.features import Places, choose
from sensevec.ranker.space import Space
from sensevec.ranker.views import Words
from sensevec.runtime.threads import usable_threads
from sensevec.text.corpus import Corpus
from sensevec.training.induction.candidates import worth_splitting
from sensevec.training.induction.clues import glosses_of
from sensevec.training.induction.occurrences import Occurrences
from sensevec.training.induction.recipe import Splitting
from sensevec.training.induction.splitting import split_words
from sensevec.training.senses.carrying import Earlier
from sensevec.training.senses.descriptions import word_rows


class Induced(NamedTuple):
    places: Ints
    """Examples, in rising order."""
    rows: Ints
    """The sense at each."""
    glosses: list[str]
    """For each row of the table."""


def induce_senses(
    table: GaussianTable,
    corpus: Corpus,
    options: GaussianOptions,
    recipe: Splitting,
    earlier: Earlier | None,
    progress: Progress,
) -> Induced:
    """Add senses to the table. A word that has `earlier` ones keeps them, and gets no others."""
    inducer = _Inducer(table, corpus, options, recipe, earlier.glosses if earlier else [])
    if earlier is not None:
        inducer.recognise(earlier)
    inducer.split(progress)
    return inducer.finish()


class _Inducer:
    def __init__(
        self,
        table: GaussianTable,
        corpus: Corpus,
        options: GaussianOptions,
        recipe: Splitting,
        glosses: Sequence[str],
    ) -> None:
        self._table, self._corpus, self._options = table, corpus, options
        self._recipe = recipe._replace(
            least_passages=max(recipe.least_passages, options.least_count)
        )
        # A lemma has no letter case, so all spellings of a word share their senses.
        rows = word_rows(table.tokens, corpus.is_word, table.counts)
        taught = [without_id(token).lower() for token in table.tokens]
        lemma_rows = np.array(list(map(rows.get, taught, range(len(taught)))))
        means, counts = table.words["mean"], table.counts * corpus.is_word
        self._words = Words.among(Space.of_words(means, counts), means, counts, lemma_rows)
        self._totals, self._counts = (
            np.bincount(self._words.word_of, each).astype(np.int64)
            for each in (counts, corpus.word_counts)
        )
        self._owners = np.where(corpus.is_word, 0, self._words.word_of)
        """For each row, the word that it is a sense of, if any, as `Words` numbers them."""
        self._glosses = [*glosses, *[""] * (len(table.tokens) - len(glosses))]
        self._sizes = np.zeros(len(table.tokens), np.int64)
        """For each row, its places in the sample."""
        self._examples: list[tuple[Ints, Ints]] = []

    def recognise(self, earlier: Earlier) -> None:
        """Label places of the words that have senses already, as `tag` would."""
        entries, ranker = earlier.entries, earlier.ranker
        own = self._owners[entries.rows[entries.starts[:-1]]]
        starts, places = self._sample(own, 3 * self._recipe.most_examples)
        order = np.argsort(places)
        places, asked = places[order], np.repeat(np.arange(len(own)), np.diff(starts))[order]
        zeros, bounds = np.zeros(len(places), np.float32), np.arange(len(places) + 1)
        where = Places(
            self._corpus.ids, places, places + 1, zeros, bounds, asked.astype("i4"), zeros
        )
        word_of = np.pad(ranker.words.word_of, (0, len(self._owners) - len(ranker.words.word_of)))
        ranker = ranker._replace(words=ranker.words._replace(word_of=word_of))
        rows = entries.rows[choose(ranker, where)[0]]
        self._examples.append((places, rows))
        self._sizes = np.bincount(rows, minlength=len(self._sizes))

    def split(self, progress: Progress) -> None:
        """Give a row to each use of each other word that has several."""
        table, ids, recipe, seed = self._table, self._corpus.ids, self._recipe, self._options.seed
        own = worth_splitting(table.tokens, ids, self._words, self._counts, recipe, seed)
        own, threads = np.setdiff1d(own, self._owners), usable_threads(self._options.threads)
        found, shares = self._sample(own, recipe.most_places), self._totals / self._totals.sum()
        with progress.task("Splitting words", len(own), "words") as advance:
            uses = split_words(ids, self._words, shares, own, found, recipe, seed, threads, advance)

        word, rank = np.nonzero(np.sort(-uses.sizes, axis=1))
        chosen = word, np.argsort(-uses.sizes, axis=1, kind="stable")[word, rank]
        rows = np.zeros(uses.sizes.shape, np.int32)
        rows[chosen] = len(table.tokens) + np.arange(len(word))
        at = np.flatnonzero(uses.labels >= 0)
        owners = np.searchsorted(found.starts, at, "right") - 1
        self._examples.append((found.places[at], rows[owners, uses.labels[at]]))
        self._sizes = np.append(self._sizes, uses.sizes[chosen])
        self._glosses += glosses_of(self._corpus, uses.clues[chosen], uses.typical_places[chosen])
        self._owners = np.append(self._owners, own[word])
        table.add_tokens([table.tokens[row] for row in own[word] - 1], self._options, Start(0))

    def finish(self) -> Induced:
        self._count()
        self._name()
        (places, rows), width = (
            map(np.concatenate, zip(*self._examples, strict=True)),
            len(self._sizes),
        )
        # One sort of both together is several times as fast as an indirect one.
        places, rows = np.divmod(np.sort(places * width + rows), width)
        return Induced(places, rows, self._glosses)

    def _count(self) -> None:
        """Share out what is not yet counted of each word, as its sampled places are shared."""
        sizes, counts = self._sizes, self._table.counts
        rows = np.flatnonzero(sizes)
        rows = rows[np.argsort(self._owners[rows], kind="stable")]
        owners, vocabulary = self._owners[rows], len(self._totals)
        left = (self._totals - np.bincount(self._owners, counts, vocabulary))[owners]
        shares = np.maximum(left, 0) * sizes[rows] / np.bincount(owners, sizes[rows])[owners]
        counts[rows] += np.diff(np.rint(np.cumsum(shares)), prepend=0).astype(np.int64)

    def _name(self) -> None:
        """Number each word's senses by falling count."""
        tokens, rows = self._table.tokens, np.flatnonzero(self._owners)
        rows = rows[np.lexsort((-self._table.counts[rows], self._owners[rows]))]
        numbers = 1 + np.arange(len(rows)) - np.searchsorted(self._owners[rows], self._owners[rows])
        for row, number in zip(rows.tolist(), numbers.tolist(), strict=True):
            tokens[row] = join_sense(without_id(tokens[row]), SenseId(f"ind:{number}"))

    def _sample(self, own: Ints, most: int) -> Occurrences:
        numbers = np.full(len(self._counts), -1)
        numbers[own] = range(len(own))
        return Occurrences.sample(
            self._corpus.ids,
            numbers[self._words.word_of],
            self._counts[own],
            most,
            self._options.seed,
        )
