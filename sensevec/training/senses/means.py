"""Placing senses among trained words, whichever trainer they came from.

A sense's mean is a blend of its word, its synset, the synsets near that, and its prototype: the
typical view of the sentences that it is used in.
"""

import numpy as np
from scipy.sparse import csr_array

from sensevec.arrays import Floats, Ints, lengths_of, unit
from sensevec.ranker.space import rarity
from sensevec.training.senses.descriptions import Descriptions
from sensevec.training.senses.examples import MAX_EXAMPLES
from sensevec.training.senses.recipe import Recipe

_SENSES_AT_ONCE = 2048


def blend_means(
    described: Descriptions, means: Floats, counts: Ints, sums: Floats, recipe: Recipe
) -> Floats:
    """`means` and `counts` are those of all tokens.

    `sums` add up the views of each sense's sentences, among the word vectors. They are overwritten.
    """
    rows, own, meanings = described.entries.rows, described.own_words, described.meanings
    word_counts, counts = described.word_counts, counts[rows]
    length = np.average(lengths_of(means), weights=np.sqrt(word_counts)).astype("f4")
    weights = rarity(word_counts, recipe.common_share)

    lemmas, lemma_weights = _weighted_sums(described.lemmas, weights, means)
    definitions = _shrunk_mean(*_weighted_sums(described.definitions, weights, means))
    ones = np.ones(described.size, np.float32)
    synsets = _shrunk_mean(lemmas, lemma_weights) + definitions
    relatives = _shrunk_mean(*_weighted_sums(described.pointers, ones, synsets))
    shared = recipe.far_relatives * _shrunk_mean(
        *_weighted_sums(described.pointers, ones, relatives)
    )
    shared += recipe.definition * definitions + recipe.relatives * relatives

    # Examples outweigh the prior, which is a definition or else the word, as far as they agree:
    # n views that had nothing in common would add up to a squared length of n.
    agreement = np.maximum(np.vecdot(sums, sums) / np.clip(counts, 1, MAX_EXAMPLES) - 1, 0)
    evidence, is_defined = agreement / (agreement + recipe.prior_agreement), described.is_defined
    prototype_weights = _column(length * np.where(is_defined, recipe.prototype * evidence, 1))
    by_share = recipe.word * described.shares**recipe.share_power
    by_evidence = (1 - evidence) / (evidence + recipe.least_evidence)
    word_weights = _column(by_share * np.where(is_defined, 1, by_evidence))
    floors = recipe.least_word_cosine * recipe.prior_trained / (counts + recipe.prior_trained)
    floors = _column(np.where(is_defined & (own >= 0), floors, -1))

    for start in range(0, len(rows), _SENSES_AT_ONCE):
        part = slice(start, start + _SENSES_AT_ONCE)
        words, meaning = means[own[part]] * (own[part, None] >= 0), meanings[part]
        own_weights = weights[own[part], None] * (own[part, None] >= 0)
        synonyms = lemmas[meaning] - own_weights * words, lemma_weights[meaning] - own_weights
        blend = shared[meaning] + recipe.synonyms * _shrunk_mean(*synonyms)
        blend += prototype_weights[part] * unit(sums[part], recipe.shrinkage)
        blend = unit(unit(blend) + word_weights[part] * unit(words))
        sums[part] = length * _leaning(blend, unit(words), floors[part])
    return sums


def lean_on_words(
    described: Descriptions, means: Floats, own: Floats, centre: Floats, recipe: Recipe
) -> Floats:
    """Blend each sense's `own` mean with its word, the more the larger its share of that word.

    An induced sense's examples were chosen for being alike, so alone they overstate its topic.
    """
    words = means[described.own_words] - centre
    weights = _column(recipe.word * described.shares**recipe.share_power)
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


def _weighted_sums(bags: csr_array, weights: Floats, vectors: Floats) -> tuple[Floats, Floats]:
    weighted = bags.multiply(weights).tocsr()
    return weighted @ vectors, weighted.sum(axis=1)[:, None]


def _shrunk_mean(sums: Floats, weights: Floats) -> Floats:
    return np.asarray(sums / (np.maximum(weights, 0) + np.float32(1)))
