"""Fitting senses among any word vectors, and making the ranker that chooses among them."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints, as_blob, distinct, lengths_of, unit
from sensevec.options import TrainingOptions
from sensevec.ranker.space import Space
from sensevec.ranker.tables import Glossary, Ranker
from sensevec.ranker.views import SENTENCE, Words
from sensevec.ranker.weights import Weights
from sensevec.runtime.threads import map_in_order, usable_threads
from sensevec.training.senses.carrying import Carrier, Earlier
from sensevec.training.senses.descriptions import Block, Descriptions
from sensevec.training.senses.evidence import Evidence, quoted_evidence, quoted_examples
from sensevec.training.senses.examples import Examples
from sensevec.training.senses.glossary import make_glossary
from sensevec.training.senses.learning import Lessons, Rivals, learn_weights
from sensevec.training.senses.means import Blender, lean_on_words
from sensevec.training.senses.recipe import Recipe
from sensevec.training.senses.usage import UsageMaker, fixed_traits

# A fold is made of stretches of the annotated text, each so long that it holds whole documents.
_STRETCHES = 100
_PLAIN_PLACES = 2000


class Taught(NamedTuple):
    glossary: Glossary
    fixed_traits: Floats
    weights: Weights


class SenseStage:
    """`place` and `teach` may run side by side, and `arrays` follows both."""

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
        self._examples, self._described, self._earlier = examples, described, earlier
        self._means, self._counts, self._recipe = means, counts, recipe
        self._seed, self._threads = options.seed, usable_threads(options.threads)

        self._space = Space.of_words(means, described.word_counts)
        words = Words.among(self._space, means, described.word_counts, described.lemma_rows)
        # What annotated sentences all share is their genre, not their meaning.
        anywhere = np.random.default_rng(self._seed).integers(len(examples.ids), size=_PLAIN_PLACES)
        self._words = words.centred_on(examples.ids, distinct(examples.places, anywhere))

        self._quoted, size = quoted_examples(described), len(described.meanings)
        self._quotations = np.bincount(self._quoted.senses, minlength=size)
        self._carrier = earlier and Carrier(earlier, described.entries, self._words, means, recipe)
        self._earlier_counts = self._carrier.counts if self._carrier else 0
        seen = np.bincount(examples.senses, minlength=size)
        self._is_known = seen + self._quotations + self._earlier_counts > 0
        """Whether there is any evidence for each sense."""
        self._sense_counts = (counts[described.entries.rows] + described.prior_counts).astype("f4")
        self._blender = Blender(described, means, counts, examples.most, recipe)

    def place(self, *, for_ranker: bool = True) -> UsageMaker:
        """Write the senses' rows of `means`. Their evidence is kept only `for_ranker`."""
        usage = UsageMaker(
            self._described, np.flatnonzero(self._is_known & for_ranker), self._recipe
        )

        def place_block(job: tuple[Block, Examples, Examples]) -> None:
            block, examples, quoted = job
            evidence = self._evidence(block.senses[self._is_known[block.senses]], examples, quoted)
            self._means[self._described.entries.rows[block.senses]] = self._means_of(
                block, evidence
            )
            if for_ranker:
                usage.add(evidence)

        blocks = list(self._described.blocks())
        shares = (
            each.of_each([block.senses for block in blocks])
            for each in (self._examples, self._quoted)
        )
        with ThreadPoolExecutor(self._threads) as pool:
            list(map_in_order(pool, place_block, zip(blocks, *shares, strict=True), self._threads))
        return usage

    def near_words(self, means: Floats, senses: Ints | slice = slice(None)) -> Floats:
        centre = self._space.centre
        return lean_on_words(self._described, self._means, senses, means, centre, self._recipe)

    def teach(self) -> Taught:
        described, earlier, recipe = self._described, self._earlier, self._recipe
        glossary = make_glossary(described, self._words, self._counts, self._examples, recipe)
        if earlier is not None:
            earlier.lower_unit_chances(described.entries, glossary.unit_chances)
        traits = fixed_traits(described, self._words, glossary, self._quotations)
        untaught = Taught(
            glossary, traits, earlier.ranker.weights if earlier else recipe.first_weights()
        )
        if recipe.is_for_induced or not (lessons := self._lessons(untaught)):
            return untaught
        return untaught._replace(
            weights=learn_weights(lessons, untaught.weights, recipe, self._seed)
        )

    def arrays(self, usage: UsageMaker, taught: Taught) -> dict[str, np.ndarray]:
        """All that a model keeps for choosing senses, and for finding them by WordNet's names."""
        keys = (listing.key.partition("%")[2] for listing in self._described.listings)
        numbers = np.array([listing.number for listing in self._described.listings], np.int16)
        names: dict[str, np.ndarray] = {"sense_keys": as_blob(keys), "sense_numbers": numbers}
        ranker = self._ranker(usage, self._sense_counts, taught)
        return self._described.entries.arrays() | names | ranker.arrays()

    def _ranker(self, usage: UsageMaker, counts: Floats, taught: Taught) -> Ranker:
        tables = usage.make(counts, taught.fixed_traits)
        return Ranker(self._words, tables, taught.glossary, taught.weights)

    def _evidence(self, senses: Ints, examples: Examples, quoted: Examples) -> Evidence:
        evidence = quoted_evidence(senses, quoted, self._words)
        if self._carrier:
            evidence = self._carrier.added_to(evidence)
        return evidence.adding(examples, self._words, collocations=not self._recipe.is_for_induced)

    def _means_of(self, block: Block, evidence: Evidence) -> Floats:
        sentences = evidence.sums[:, SENTENCE]
        sums = np.zeros((len(block.senses), self._means.shape[1]), np.float32)
        sums[self._is_known[block.senses]] = lengths_of(sentences)[:, None] * unit(
            self._space.directions(sentences)
        )
        if self._recipe.is_for_induced:
            means = self.near_words(self._space.centre + sums, block.senses)
        else:
            means = self._blender.blend(block, sums)
        counts = self._counts[self._described.entries.rows[block.senses]]
        return self._carrier.blended(block.senses, means, counts) if self._carrier else means

    def _lessons(self, untaught: Taught) -> list[Lessons]:
        """For each fold, from tables that have the evidence of the other folds alone."""
        described, recipe, rivals = self._described, self._recipe, Rivals(self._described.entries)
        random = np.random.default_rng(self._seed)
        is_studied = rivals.some_lemmas(self._is_known, recipe.most_studied, random)
        examples, quoted = (
            each.only(is_studied[each.senses]) for each in (self._examples, self._quoted)
        )
        is_lesson = rivals.some_examples(examples, recipe, random)
        if is_lesson.sum() < recipe.least_lessons:
            return []
        folds = np.arange(len(is_lesson)) * _STRETCHES // len(is_lesson) % recipe.folds
        senses, _, collocations = whole = self._evidence(
            np.flatnonzero(is_studied), examples, quoted
        )
        in_text = self._counts[described.entries.rows] - self._earlier_counts
        stands_for = np.maximum(in_text / examples.most, 1)

        def lessons_of(fold: int) -> Lessons:
            held = examples.only(folds == fold)
            _, sums, met = Evidence.none_of(senses, self._words).adding(held, self._words)
            usage = UsageMaker(described, senses, recipe)
            usage.add(Evidence(senses, np.subtract(whole.sums, sums, sums), collocations - met))
            del sums
            left = (
                self._sense_counts - np.bincount(held.senses, minlength=len(in_text)) * stands_for
            )
            ranker = self._ranker(usage, np.maximum(left, 0).astype(np.float32), untaught)
            return rivals.lessons(ranker, examples.only(is_lesson & (folds == fold)))

        with ThreadPoolExecutor(min(self._threads, 2)) as pool:
            return list(pool.map(lessons_of, range(recipe.folds)))
