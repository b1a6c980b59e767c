"""The ranker's tables of what the inventory says, which need no annotated text."""

import numpy as np
from scipy.sparse import csr_array

from sensevec.arrays import Floats, Ints, unit
from sensevec.ranker.space import WIDTH, as_bytes, rarity
from sensevec.ranker.tables import GLOSS_RINGS, SIGNATURE_WORDS, Glossary
from sensevec.ranker.views import SENTENCE, Words
from sensevec.training.senses.bags import counted, weighted_sums
from sensevec.training.senses.descriptions import Descriptions
from sensevec.training.senses.examples import Examples
from sensevec.training.senses.recipe import Recipe
from sensevec.training.senses.units import unit_chances


def make_glossary(
    described: Descriptions, words: Words, counts: Ints, examples: Examples, recipe: Recipe
) -> Glossary:
    """`counts` are those of all tokens, a word's including its senses'."""
    entries = described.entries
    word_counts = np.bincount(words.word_of, described.word_counts).astype(float)
    as_words = counted(np.arange(len(counts)), words.word_of, (len(counts), len(words.vectors)))
    lemmas = described.lemmas @ as_words
    glosses = lemmas + (described.definitions + described.usage_examples.bags) @ as_words
    # A sense that has nothing but its own lemma is not described at all.
    is_described = np.diff(glosses.indptr) > 1
    glosses = glosses.multiply(is_described[:, None]).tocsr()
    glosses.eliminate_zeros()

    used, meanings = np.unique(described.meanings, return_inverse=True)
    rings = np.zeros((len(used), GLOSS_RINGS, WIDTH), np.int8)
    for block in described.blocks():
        rows = slice(*np.searchsorted(used, [block.meanings.start, block.meanings.stop]))
        for number, ring in enumerate(
            _rings(glosses[block.meanings], described.pointers_in(block), words)
        ):
            rings[rows, number] = as_bytes(ring[used[rows] - block.meanings.start])

    related = recipe.related_overlap * (described.pointers @ lemmas).sqrt()
    telling = (glosses.sign() + related).multiply(rarity(word_counts, recipe.telling_share)).tocsr()
    sense_counts = counts[entries.rows] + described.prior_counts
    return Glossary(
        meanings.astype(np.int32),
        rings,
        *_strongest(telling[used]),
        _rank_odds(described, sense_counts, recipe),
        described.is_name,
        entries.starts,
        entries.parts_of_speech,
        unit_chances(described, words, word_counts, sense_counts, examples, recipe),
    )


def _rings(glosses: csr_array, pointers: csr_array, words: Words) -> tuple[Floats, ...]:
    """The direction of each gloss, and of those one and two pointers away."""
    is_described = np.diff(glosses.indptr) > 0
    own = unit(weighted_sums(glosses, words.weights[:, SENTENCE], words.vectors)[0])
    own = unit(own - is_described[:, None] * own.sum(axis=0) / np.float32(is_described.sum() + 100))
    near = unit(pointers @ own)
    return own, near, unit(pointers @ near)


def _strongest(weights: csr_array) -> tuple[Ints, Floats]:
    """The columns and the values of each row's highest."""
    rows = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
    order = np.argsort(rows + 1 / (2 + weights.data.astype(float)), kind="stable")
    ranks = np.arange(len(rows)) - weights.indptr[rows]
    rows, ranks, order = (each[ranks < SIGNATURE_WORDS] for each in (rows, ranks, order))
    shape = weights.shape[0], SIGNATURE_WORDS
    columns, values = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    columns[rows, ranks], values[rows, ranks] = weights.indices[order], weights.data[order]
    return columns, values


def _rank_odds(described: Descriptions, counts: Floats, recipe: Recipe) -> Floats:
    """Not a learnt feature: WordNet's order comes from SemCor, and would give its answers away."""
    entries, places = described.entries, np.arange(len(counts))
    is_tied = np.append(False, (np.diff(counts) == 0) & (np.diff(entries.entry_of_sense) == 0))
    is_tied &= np.array([bool(listing.key) for listing in described.listings])
    ahead = places - np.maximum.accumulate(np.where(is_tied, 0, places))
    return (-recipe.rank_weight * np.log1p(ahead)).astype(np.float32)
