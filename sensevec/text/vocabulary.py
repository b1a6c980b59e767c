"""From the spellings in a text to the tokens that are learnt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sensevec.arrays import Ints
from sensevec.options import TrainingOptions
from sensevec.tokens import normalise, split_sense

DROPPED = -2


@dataclass(frozen=True)
class Vocabulary:
    tokens: list[str]
    counts: Ints
    word_ids: Ints
    """The word that each token teaches: itself, or a sense's lemma, or else `DROPPED`."""
    length: int
    """Tokens in the text, with those too rare to keep."""
    has_senses: bool
    """Whether the text has any, however rare."""

    @property
    def is_word(self) -> np.ndarray:
        return np.asarray(self.word_ids == np.arange(len(self.tokens)))

    @property
    def word_counts(self) -> Ints:
        return np.where(self.is_word, self.counts, 0)


def choose_vocabulary(
    spellings: list[str],
    spelling_counts: Ints,
    options: TrainingOptions,
    known: Sequence[str],
    with_lemmas: bool,
) -> tuple[Vocabulary, Ints]:
    """The vocabulary, and the id of each spelling.

    The `known` tokens keep their places, however rare; the others follow, most frequent first.
    `with_lemmas`, a sense counts towards its lemma too, which stands in for it if it is too rare.
    """
    numbers = {token: number for number, token in enumerate([*known, ""])}

    def numbered(tokens: list[str]) -> Ints:
        forms = normalise(
            tokens, keep_case=options.keep_case, keep_punctuation=options.keep_punctuation
        )
        return np.array([numbers.setdefault(form, len(numbers)) for form in forms], np.int64)

    spelt = numbered(spellings)
    senses = [token for token in numbers if ":" in token and split_sense(token)]
    has_senses, senses = bool(senses), senses if with_lemmas else []
    sense_numbers = np.array([numbers[sense] for sense in senses], np.int64)
    lemma_numbers = numbered(list(map(_lemma_as_spelt, senses)))

    counts = np.bincount(spelt, spelling_counts, len(numbers)).astype(np.int64)
    length = int(counts.sum() - counts[numbers[""]])
    np.add.at(counts, lemma_numbers, counts[sense_numbers])
    counts[numbers[""]] = 0  # punctuation alone is no token
    least = np.full(len(numbers), options.least_count)
    least[sense_numbers] = options.min_count or 1

    distinct = list(numbers)
    frequent = len(known) + np.flatnonzero((counts >= least)[len(known) :])
    # Ties go by spelling, so that ids do not depend on which thread met a token first.
    new = np.array(sorted(frequent.tolist(), key=distinct.__getitem__), np.int64)
    order = np.append(np.arange(len(known)), new[np.argsort(-counts[new], kind="stable")])
    ids = np.full(len(numbers), DROPPED, np.int32)
    ids[order] = np.arange(len(order))
    word_ids = ids.copy()
    word_ids[sense_numbers] = ids[lemma_numbers]

    tokens = [distinct[number] for number in order.tolist()]
    vocabulary = Vocabulary(tokens, counts[order], word_ids[order], length, has_senses)
    return vocabulary, np.where(ids == DROPPED, word_ids, ids)[spelt]


def _lemma_as_spelt(token: str) -> str:
    """Some tools tag a token twice, as in `able_bn:00095996a_bn:00095996a`."""
    while split_sense(token):
        token = token.rpartition("_")[0]
    return token
