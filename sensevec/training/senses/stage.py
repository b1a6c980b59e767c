"""Fitting senses among any word vectors, and making the ranker that chooses among them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sensevec.arrays import Floats, Ints, as_blob, distinct, unit
from sensevec.options import TrainingOptions
from sensevec.ranker.space import Space
from sensevec.ranker.tables import Ranker
from sensevec.ranker.views import SENTENCE, Words
from sensevec.runtime.threads import usable_threads
from sensevec.training.senses.carrying import Earlier
from sensevec.training.senses.descriptions import Descriptions
from sensevec.training.senses.evidence import Evidence, quoted_evidence, quoted_examples
from sensevec.training.senses.examples import MAX_EXAMPLES, Examples
from sensevec.training.senses.glossary import make_glossary
from sensevec.training.senses.learning import Lessons, Rivals, learn_weights
from sensevec.training.senses.means import blend_means, lean_on_words
from sensevec.training.senses.recipe import Recipe
from sensevec.training.senses.usage import UsageMaker

# A fold is made of stretches of the annotated text, each so long that it holds whole documents.
_STRETCHES = 100
_PLAIN_PLACES = 2000


class SenseStage:
    def __init__(
        self,
        examples: Examples,
        described: Descriptions,
        means: Floats,
        counts: Ints,
        options: TrainingOptions,
        recipe: Recipe,
        earlier: Earlier | None = None,
    ) -> None:
        """`means` and `counts` are those of all tokens, over all the text trained on."""
        self.described, self._options, self._recipe, self._earlier = (
            described,
            options,
            recipe,
            earlier,
        )
        rows = described.entries.rows
        self._means, self._counts = np.ascontiguousarray(means), counts
        self.examples = examples

        word_counts = described.word_counts
        self._space = Space.of_words(self._means, word_counts)
        words = Words.among(self._space, self._means, word_counts, described.lemma_rows)
        # What annotated sentences all share is their genre, not their meaning.
        anywhere = np.random.default_rng(options.seed).integers(
            len(examples.ids), size=_PLAIN_PLACES
        )
        self._words = words.centred_on(examples.ids, distinct(self.examples.places, anywhere))

        count = len(self.examples.places)
        self._folds = np.arange(count) * _STRETCHES // max(count, 1) % recipe.folds
        self._quoted = quoted_examples(described)
        with self._pool() as pool:
            self._fold_evidence = list(pool.map(self._evidence_of_fold, range(recipe.folds)))
        parts = [quoted_evidence(self._quoted, self._words, len(rows)), *self._fold_evidence]
        if earlier is not None:
            parts.append(earlier.evidence(described.entries, self._words, parts[0], recipe))
        self._evidence = Evidence.total(parts)

    def means(self) -> Floats:
        """For each sense, in the order of `described.entries`."""
        rows, recipe = self.described.entries.rows, self._recipe
        senses, sums, _ = self._evidence
        among_words = np.zeros((len(rows), self._means.shape[1]), np.float32)
        lengths = np.linalg.norm(sums[:, SENTENCE], axis=1, keepdims=True)
        among_words[senses] = lengths * unit(self._space.directions(sums[:, SENTENCE]))
        if recipe.is_for_induced:
            means = self.near_words(self._space.centre + among_words)
        else:
            means = blend_means(self.described, self._means, self._counts, among_words, recipe)
        if (earlier := self._earlier) is not None:
            old = np.flatnonzero(rows < len(earlier.counts))
            kept = earlier.counts[rows[old]] / (self._counts[rows[old]] + recipe.prior_trained)
            means[old] += kept[:, None] * (earlier.moved(rows[old], self._means) - means[old])
        return means

    def near_words(self, means: Floats) -> Floats:
        return lean_on_words(self.described, self._means, means, self._space.centre, self._recipe)

    def ranker(self) -> Ranker:
        described, recipe, size = self.described, self._recipe, len(self.described.senses)
        glossary = make_glossary(described, self._words, self._counts, self.examples, recipe)
        if self._earlier is not None:
            self._earlier.lower_unit_chances(described.entries, glossary.unit_chances)
        quotations = np.bincount(self._quoted.senses, minlength=size)
        maker = UsageMaker(described, self._words, glossary, self._evidence, quotations, recipe)
        counts = (self._counts[described.entries.rows] + described.prior_counts).astype(np.float32)
        weights = recipe.first_weights() if self._earlier is None else self._earlier.ranker.weights

        rivals = Rivals(described.entries)
        is_lesson = rivals.count[self.examples.senses] > 1
        chance = recipe.most_lessons / max(is_lesson.sum(), 1)
        is_lesson &= np.random.default_rng(self._options.seed).random(len(is_lesson)) < chance

        in_text = self._counts.copy()
        if self._earlier is not None:
            in_text[: len(self._earlier.counts)] -= self._earlier.counts
        stands_for = np.maximum(in_text[described.entries.rows] / MAX_EXAMPLES, 1)

        def lessons_of(fold: int) -> Lessons:
            held = self.examples.only(self._folds == fold)
            left = np.maximum(counts - np.bincount(held.senses, minlength=size) * stands_for, 0)
            usage = maker.make(left.astype(np.float32), self._fold_evidence[fold])
            examples = self.examples.only(is_lesson & (self._folds == fold))
            return rivals.lessons(Ranker(self._words, usage, glossary, weights), examples)

        with self._pool() as pool:
            folds = range(recipe.folds if is_lesson.sum() >= recipe.least_lessons else 0)
            lessons = list(pool.map(lessons_of, folds))
            usage = pool.submit(maker.make, counts)
            if lessons:
                weights = learn_weights(lessons, weights, recipe, self._options.seed)
        return Ranker(self._words, usage.result(), glossary, weights)

    def arrays(self) -> dict[str, np.ndarray]:
        """All that a model keeps for choosing senses, and for finding them by WordNet's names."""
        keys = (listing.key.partition("%")[2] for listing in self.described.listings)
        numbers = np.array([listing.number for listing in self.described.listings], np.int16)
        names: dict[str, np.ndarray] = {"sense_keys": as_blob(keys), "sense_numbers": numbers}
        return self.described.entries.arrays() | names | self.ranker().arrays()

    def _evidence_of_fold(self, fold: int) -> Evidence:
        examples = self.examples.only(self._folds == fold)
        return Evidence.of_examples(
            examples,
            self._words,
            len(self.described.senses),
            has_collocations=not self._recipe.is_for_induced,
        )

    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(usable_threads(self._options.threads))
