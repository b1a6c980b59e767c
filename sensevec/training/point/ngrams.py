"""Keeping synset ids out of FastText's character n-grams.

Otherwise a rare sense lands beside whichever senses have similar ids. Senses of one lemma stay
distinct through the vector that FastText keeps for each whole token.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from gensim.models.fasttext import ft_ngram_hashes

from sensevec.lexicon.senses import split_sense, without_id

# One length is about twice as fast as lengths 3 to 6, and scores as well.
NGRAM_LENGTH = 5


def buckets_for(tokens: int) -> int:
    """FastText's fixed two million would take gigabytes for any vocabulary."""
    return min(max(10 * tokens, 10_000), 2_000_000)


@contextmanager
def lemma_ngrams(vectors: Any) -> Iterator[None]:
    """While training, give each sense the n-grams of its lemma alone.

    gensim takes n-grams from the whole key again whenever it rebuilds a model. So afterwards each
    sense gets those back, with a whole-token vector that makes up the difference.
    """
    whole: dict[int, np.ndarray] = {}
    for row, token in enumerate(vectors.index_to_key):
        if split_sense(token):
            lemma = without_id(token)
            hashes = ft_ngram_hashes(lemma, vectors.min_n, vectors.max_n, vectors.bucket)
            whole[row] = vectors.buckets_word[row]
            vectors.buckets_word[row] = np.array(hashes, np.uint32)
    yield
    for row, buckets in whole.items():
        vectors.buckets_word[row] = buckets
        summed = vectors.vectors[row] * (len(buckets) + 1)
        vectors.vectors_vocab[row] = summed - vectors.vectors_ngrams[buckets].sum(axis=0)
