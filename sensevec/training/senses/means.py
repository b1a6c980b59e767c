"""Placing senses among trained words, whichever trainer they came from.

A sense's mean is a blend of its word, its synset, the synsets near that, and its prototype: the
typical view of the sentences that it is used in.
"""

import numpy as np

from sensevec.arrays import Floats, Ints, lengths_of, unit
from sensevec.ranker.space import rarity
from sensevec.training.senses.bags import weighted_sums
from sensevec.training.senses.descriptions import Block, Descriptions
from sensevec.training.senses.recipe import Recipe

_SENSES_AT_ONCE = 2048


class Blender:
    def __init__(
        self,
        described: Descriptions,
        means: Floats,
        counts: Ints,
        most_examples: int,
        recipe: Recipe,
    ) -> None:
        """`means` and `counts` are those of all tokens."""
        self._described, self._means, self._recipe = described, means, recipe
        self._counts, self._most = counts[described.entries.rows], most_examples
        word_counts = described.word_counts
        self._length = np.average(lengths_of(means), weights=np.sqrt(word_counts)).astype("f4")
        self._weights = rarity(word_counts, recipe.common_share)
        self._lemmas, self._definitions = described.lemmas, described.definitions

    def blend(self, block: Block, sums: Floats) -> Floats:
        """`sums` add up each sense's sentence views, among the words. They are overwritten."""
        described, means, weights, recipe = (
            self._described,
            self._means,
            self._weights,
            self._recipe,
        )
        own, counts = described.own_words[block.senses], self._counts[block.senses]
        meanings = described.meanings[block.senses] - block.meanings.start
        lemmas, lemma_weights = weighted_sums(self._lemmas[block.meanings], weights, means)
        shared = self._shared(block, _shrunk_mean(lemmas, lemma_weights))

        # Examples outweigh the prior, which is a definition or else the word, as far as they agree:
        # n views that had nothing in common would add up to a squared length of n.
        agreement = np.maximum(np.vecdot(sums, sums) / np.clip(counts, 1, self._most) - 1, 0)
        evidence = agreement / (agreement + recipe.prior_agreement)
        is_defined, length = described.is_defined[block.senses], self._length
        prototype_weights = _column(length * np.where(is_defined, recipe.prototype * evidence, 1))
        by_share = recipe.word * described.shares[block.senses] ** recipe.share_power
        by_evidence = (1 - evidence) / (evidence + recipe.least_evidence)
        word_weights = _column(by_share * np.where(is_defined, 1, by_evidence))
        floors = recipe.least_word_cosine * recipe.prior_trained / (counts + recipe.prior_trained)
        floors = _column(np.where(is_defined & (own >= 0), floors, -1))

        for start in range(0, len(own), _SENSES_AT_ONCE):
            part = slice(start, start + _SENSES_AT_ONCE)
            words, meaning = means[own[part]] * (own[part, None] >= 0), meanings[part]
            own_weights = weights[own[part], None] * (own[part, None] >= 0)
            synonyms = lemmas[meaning] - own_weights * words, lemma_weights[meaning] - own_weights
            blend = shared[meaning] + recipe.synonyms * _shrunk_mean(*synonyms)
            blend += prototype_weights[part] * unit(sums[part], recipe.shrinkage)
            blend = unit(unit(blend) + word_weights[part] * unit(words))
            sums[part] = length * _leaning(blend, unit(words), floors[part])
        return sums

    def _shared(self, block: Block, lemmas: Floats) -> Floats:
        """What all senses of each meaning get from its definition and its relatives."""
        bags, recipe = self._definitions[block.meanings], self._recipe
        definitions = _shrunk_mean(*weighted_sums(bags, self._weights, self._means))
        pointers = self._described.pointers_in(block)
        degrees = pointers.sum(axis=1)[:, None]
        relatives = _shrunk_mean(pointers @ (lemmas + definitions), degrees)
        shared = recipe.far_relatives * _shrunk_mean(pointers @ relatives, degrees)
        shared += recipe.definition * definitions + recipe.relatives * relatives
        return shared


def lean_on_words(
    described: Descriptions,
    means: Floats,
    senses: Ints | slice,
    own: Floats,
    centre: Floats,
    recipe: Recipe,
) -> Floats:
    """Blend each sense's `own` mean with its word, the more the larger its share of that word.

    An induced sense's examples were chosen for being alike, so alone they overstate its topic.
    """
    words = means[described.own_words[senses]] - centre
    weights = _column(recipe.word * described.shares[senses] ** recipe.share_power)
    return centre + unit(unit(own - centre) + weights * unit(words)) * _column(lengths_of(words))


def _leaning(directions: Floats, towards: Floats, least_cosines: Floats) -> Floats:
    """Each unit vector, turned just far enough to have the least cosine with its other one."""
    cosines = np.vecdot(directions, towards)[:, None]
    across, cosines = (
        unit(directions - cosines * towards),
        np.clip(cosines, least_cosines, 1),
    )
    return np.asarray(cosines * towards + np.sqrt(1 - cosines**2) * across)


def _column(values: Floats) -> Floats:
    return values.astype(np.float32)[:, None]


def _shrunk_mean(sums: Floats, weights: Floats) -> Floats:
    return np.asarray(sums / (np.maximum(weights, 0) + np.float32(1)))
