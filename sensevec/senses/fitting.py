"""Learning senses once the words are learnt.

Each sense starts from its word, its synset and its surroundings, and is then trained on its own
contexts while the words hold still. Its context row becomes the direction of its surroundings.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sensevec.arrays import Floats, unit
from sensevec.gaussian.model import GaussianModel
from sensevec.gaussian.pairs import train_pairs
from sensevec.gaussian.step import rule_for
from sensevec.gaussian.table import held_still, reset_sums
from sensevec.inventory import Inventory
from sensevec.progress import Advance, Progress
from sensevec.senses.annotations import Annotations
from sensevec.senses.relatives import find_relatives
from sensevec.senses.surroundings import Surroundings, rarity, window
from sensevec.text import sampling
from sensevec.text.corpus import Corpus
from sensevec.tokens import split_sense

# In a definition or among relatives, a word with this share of the text counts half.
_COMMON_IN_GLOSSES = 1e-4


@dataclass(frozen=True)
class Recipe:
    """How much there is of each ingredient. `benchmarks/senses.py` measures what each adds."""

    # In a sense's first mean.
    word: float = 0.75
    synonyms: float = 1.0
    definition: float = 1.0
    related_lemmas: float = 1.0
    surroundings: float = 1.0
    # The number of examples at which they count half.
    doubt: float = 30.0
    # Of the update step over its examples.
    passes: int = 6
    # In its usual surroundings, where one of its examples weighs 1.
    gloss: float = 2.0
    slack: float = 1.0


class SenseFitter:
    def __init__(self, model: GaussianModel, corpus: Corpus, annotations: Annotations) -> None:
        self._model, self._corpus, self._annotations = model, corpus, annotations
        self._rows, self._lemmas = annotations.rows, annotations.lemmas
        self._word_counts = np.where(corpus.is_word, model.counts, 0)
        self._novelty = corpus.counts[self._rows] / model.counts[self._rows]
        """Below 1 for a sense that was in earlier text too, and keeps what it learnt there."""

    def copy_words(self) -> None:
        """Until they are fitted, new senses are copies of their words."""
        chosen = (self._novelty == 1) & (self._lemmas >= 0)
        for half in self._model.words, self._model.contexts:
            half[self._rows[chosen]] = half[self._lemmas[chosen]]

    def fit(
        self, inventory: Inventory | None, progress: Progress, recipe: Recipe | None = None
    ) -> None:
        if not len(self._rows):
            return
        model, recipe = self._model, recipe or Recipe()
        work = (1 + recipe.passes) * len(self._annotations.places)
        with progress.task("Fitting senses", work, "examples") as advance:
            words = np.flatnonzero(self._corpus.is_word)[::-1].tolist()
            relatives = find_relatives(
                list(filter(None, (split_sense(model.tokens[row]) for row in self._rows))),
                {model.tokens[row].lower(): row for row in words},
                len(model.tokens),
                inventory,
            )
            surroundings = Surroundings(model.words["mean"], self._word_counts)
            from_gloss = recipe.gloss * surroundings.of_bags(sum(relatives[1:], relatives[0]))
            usual = unit(self._summed_examples(surroundings, advance) + from_gloss, recipe.slack)

            typical = np.sqrt(self._word_counts)
            length = float(np.average(np.linalg.norm(surroundings.means, axis=1), weights=typical))
            # As examples add up they outweigh a definition or, where there is none, the word.
            examples = self._corpus.counts[self._rows]
            evidence = (examples / (examples + recipe.doubt)).astype(np.float32)
            is_defined = relatives.definition.sum(axis=1) > 0
            trust = np.where(is_defined, evidence, 1)
            word_weight = recipe.word * np.where(is_defined, 1, 1 - evidence)
            blend = (
                word_weight[:, None] * self._from_word(surroundings.means)
                + recipe.synonyms * self._mean_of(relatives.synonyms, surroundings.means)
                + recipe.definition * self._mean_of(relatives.definition, surroundings.means)
                + recipe.related_lemmas
                * self._mean_of(relatives.related_lemmas, surroundings.means)
                + recipe.surroundings * length * trust[:, None] * _without_common_part(usual)
            )
            means = min(length, model.options.max_norm or length) * unit(blend)
            self._start(means, surroundings.centre + usual)
            self._train(surroundings.weights, trust, recipe.passes, advance)

    def _summed_examples(self, surroundings: Surroundings, advance: Advance) -> Floats:
        sums = np.zeros((len(self._rows), len(surroundings.centre)), np.float32)
        for places, senses in self._annotations.blocks(advance):
            present, index = np.unique(senses, return_inverse=True)
            adding = csr_array((np.ones(len(index), np.float32), (index, np.arange(len(index)))))
            sums[present] += adding @ surroundings.of_places(self._corpus.ids, places)
        return sums

    def _from_word(self, means: Floats) -> Floats:
        """A word's vector mostly shows its commonest sense, so a rare sense owes it less."""
        counts, groups = self._corpus.counts[self._rows], self._lemmas + 1
        share = (self._lemmas >= 0) * counts / np.bincount(groups, counts)[groups]
        return np.asarray((share**0.25).astype(np.float32)[:, None] * means[self._lemmas])

    def _mean_of(self, bags: csr_array, means: Floats) -> Floats:
        weighted = bags.multiply(rarity(self._word_counts, _COMMON_IN_GLOSSES)).tocsr()
        return np.asarray(weighted @ means / (weighted.sum(axis=1)[:, None] + 1))

    def _start(self, means: Floats, context_means: Floats) -> None:
        words, contexts, is_new = self._model.words, self._model.contexts, self._novelty == 1
        self.copy_words()  # for the variances
        fresh = words[self._rows[is_new]]
        fresh["mean"] = means[is_new]
        reset_sums(fresh)
        words[self._rows[is_new]] = fresh
        novelty = self._novelty[:, None]
        earlier = contexts["mean"][self._rows]
        contexts["mean"][self._rows] = novelty * context_means + (1 - novelty) * earlier

    def _train(self, keep: Floats, trust: Floats, passes: int, advance: Advance) -> None:
        options = self._model.options
        random, rule = np.random.default_rng(options.seed), rule_for(options)
        noise = sampling.noise_table(self._corpus.word_counts)
        # As in the passes over text, far and frequent contexts are used less often.
        nearness = 1 - np.arange(options.window) / options.window
        nearness = np.append(nearness[::-1], nearness)[:, None]
        with held_still(self._model.contexts):
            for _ in range(passes):
                for places, senses in self._annotations.blocks(advance):
                    around = window(self._corpus.ids, places, options.window).T
                    chance = keep[around] * (around >= 0) * nearness * trust[senses]
                    offset, example = np.nonzero(random.random(around.shape) < chance)
                    pairs = np.zeros((len(example), 5), np.uint32)
                    pairs[:, 0] = pairs[:, 2] = self._rows[senses[example]]
                    pairs[:, 1] = around[offset, example]
                    pairs[:, 3] = sampling.draw(noise, len(pairs), random.integers(2**63))
                    train_pairs(self._model.table, pairs, rule)


def _without_common_part(directions: Floats) -> Floats:
    """What the senses of a large corpus all share is its genre, not their meaning."""
    common = unit(directions).sum(axis=0) / (len(directions) + 100)
    return np.asarray(directions - np.linalg.norm(directions, axis=1, keepdims=True) * common)
