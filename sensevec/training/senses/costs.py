"""The memory that the sense stage will take, from figures that `benchmarks/wiki.py` measures."""

import numpy as np

from sensevec.arrays import Ints
from sensevec.options import Senses
from sensevec.text.corpus import Corpus
from sensevec.training.induction.recipe import Splitting
from sensevec.training.senses.examples import most_examples

_WORDNET_SENSES = 206_941
_A_SENSE, _A_SENSE_WITHOUT_RANKER, _AN_EXAMPLE = 2400, 900, 100
_LESSONS = 10**9  # at most


def expected_senses(corpus: Corpus, kind: Senses | None) -> Ints:
    """About how many examples each of a run's senses will have, the text's own first."""
    counts, recipe = corpus.counts[~corpus.is_word], Splitting()
    added = {
        "wordnet": np.zeros(max(_WORDNET_SENSES - len(counts), 0), np.int64),
        "induced": np.full(
            np.count_nonzero(corpus.word_counts >= recipe.least_count), recipe.most_examples
        ),
    }
    return np.append(counts, added.get(kind or "", counts[:0]))


def bytes_to_fit(sense_counts: Ints, *, with_ranker: bool) -> int:
    examples = int(np.minimum(sense_counts, most_examples(sense_counts)).sum())
    if not with_ranker:
        return len(sense_counts) * _A_SENSE_WITHOUT_RANKER + examples * _AN_EXAMPLE // 2
    lessons = min(_LESSONS, 5000 * examples)
    return len(sense_counts) * _A_SENSE + examples * _AN_EXAMPLE + lessons
