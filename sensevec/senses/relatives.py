"""The words that describe each sense: its synonyms, and what WordNet says of its synset."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensevec.inventory import Inventory
from sensevec.tokens import Sense, normalise
from sensevec.wordnet import Synset

# `person` has hundreds of hyponyms, which say little about it.
_MAX_RELATIVES = 30


class Relatives(NamedTuple):
    """Counts of words, in a row for each sense. Its own lemma is never among them."""

    synonyms: csr_array
    definition: csr_array
    examples: csr_array
    related_lemmas: csr_array
    """Of the synsets one pointer away."""


def find_relatives(
    senses: Sequence[Sense], words: dict[str, int], width: int, inventory: Inventory | None
) -> Relatives:
    """`words` gives the column, out of `width`, of each lower-cased word."""
    lemmas_seen: dict[str, set[str]] = {}
    for sense in senses:
        lemmas_seen.setdefault(sense.synset, set()).add(sense.lemma)

    @cache
    def entries(synset: str) -> list[Synset]:
        return inventory.entries(synset) if inventory else []

    def lemmas(synsets: Iterable[str]) -> list[str]:
        return [lemma for synset in synsets for entry in entries(synset) for lemma in entry.lemmas]

    def described(synset: str) -> list[list[int]]:
        own = entries(synset)
        texts = (
            sorted(lemmas_seen[synset].union(lemmas([synset]))),
            _tokenised(entry.definition for entry in own),
            _tokenised(entry.examples for entry in own),
            lemmas([other for entry in own for other in entry.related()][:_MAX_RELATIVES]),
        )
        return [[words[word] for word in text if word in words] for text in texts]

    descriptions = {synset: described(synset) for synset in lemmas_seen}
    own_columns = np.array([words.get(sense.lemma, -1) for sense in senses])
    parts = zip(*(descriptions[sense.synset] for sense in senses), strict=True)
    return Relatives(*(_counts(rows, width, own_columns) for rows in parts))


def _tokenised(texts: Iterable[str]) -> list[str]:
    return normalise(" ".join(texts).split(), keep_case=False, keep_punctuation=False)


def _counts(rows: Sequence[list[int]], width: int, left_out: np.ndarray) -> csr_array:
    sizes = list(map(len, rows))
    columns = np.array([column for row in rows for column in row], np.int64)
    ones = (columns != np.repeat(left_out, sizes)).astype(np.float32)
    return csr_array((ones, columns, np.cumsum([0, *sizes])), (len(rows), width))
