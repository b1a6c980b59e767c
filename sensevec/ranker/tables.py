"""All that the ranker reads, as it is kept in a model."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints
from sensevec.model.embeddings import Embeddings
from sensevec.model.gaussian import GaussianModel
from sensevec.ranker.entries import PARTS_OF_SPEECH, Entries
from sensevec.ranker.space import WIDTH
from sensevec.ranker.views import VIEWS, Words
from sensevec.ranker.weights import FEATURES, HIDDEN, TRAITS, Weights

LEVELS = 3
"""Of prototypes: a sense's own, its synset's and its class's."""
GLOSS_RINGS = 3
SIGNATURE_WORDS = 24
SLOTS = 4
"""Places next to a word: −1, +1, −2 and +2."""


class Usage(NamedTuple):
    """What annotated examples show."""

    prototype_rows: Ints
    """For each sense and level. Row 0 is all zeros."""
    prototypes: Ints
    """The typical views of a row's examples, as bytes: shorter where there are few."""
    traits: Floats
    shares: Floats
    """Each sense's share of its entry's examples."""
    # A sparse table of how often each sense, and then each entry, had a word in a slot.
    collocation_starts: Ints
    collocation_keys: Ints
    collocation_counts: Floats
    syntax: Floats
    """The log-odds that a word in a slot gives each part of speech."""


class Glossary(NamedTuple):
    """What the inventory says."""

    meanings: Ints
    """Each sense's row in the next three."""
    glosses: Ints
    signature_words: Ints
    """The most telling words of a gloss and of related lemmas, and then zeros."""
    signature_weights: Floats
    rank_odds: Floats
    """Where counts tie, WordNet's order of senses still says a little."""
    is_name: Floats
    entry_starts: Ints
    entry_parts_of_speech: Ints
    unit_chances: Floats
    """That an entry's words in a row are meant as one, or that its one word is a title."""


class Ranker(NamedTuple):
    words: Words
    usage: Usage
    glossary: Glossary
    weights: Weights

    def arrays(self) -> dict[str, np.ndarray]:
        return {f"ranker_{name}": array for part in self for name, array in part._asdict().items()}

    @classmethod
    def kept_in(cls, model: Embeddings, entries: Entries) -> "Ranker | None":
        """Vector files, and models of format version 1, have none."""
        if isinstance(model, GaussianModel) and "ranker_linear" in model.arrays:
            return model.checked(partial(cls._from_arrays, entries))
        return None

    @classmethod
    def _from_arrays(cls, entries: Entries, arrays: Mapping[str, np.ndarray]) -> "Ranker":
        kinds: tuple[Any, ...] = Words, Usage, Glossary, Weights
        ranker = cls(
            *(kind(*(arrays[f"ranker_{name}"] for name in kind._fields)) for kind in kinds)
        )
        _check(ranker, entries)
        return ranker


def _check(ranker: Ranker, entries: Entries) -> None:
    """Compiled code checks no bounds, so every shape and every index is checked here."""
    words, usage, glossary, _ = ranker
    senses, count, vocabulary = len(entries.rows), len(entries.names), len(words.vectors)
    meanings, pairs = len(glossary.glosses), len(usage.collocation_keys)
    # Type, shape, and for indices what they must stay below.
    expected: dict[str, tuple[str, tuple[int, ...], int | None]] = {
        "word_of": ("i4", (len(words.word_of),), vocabulary),
        "vectors": ("i1", (vocabulary, WIDTH), None),
        "weights": ("f4", (vocabulary, VIEWS), None),
        "centres": ("f4", (VIEWS, WIDTH), None),
        "prototype_rows": ("i4", (senses, LEVELS), len(usage.prototypes)),
        "prototypes": ("i1", (len(usage.prototypes), VIEWS, WIDTH), None),
        "traits": ("f4", (senses, TRAITS), None),
        "shares": ("f4", (senses,), None),
        "collocation_starts": ("i8", (senses + count + 1,), pairs + 1),
        "collocation_keys": ("i4", (pairs,), None),
        "collocation_counts": ("f4", (pairs,), None),
        "syntax": ("f4", (vocabulary, SLOTS, len(PARTS_OF_SPEECH)), None),
        "meanings": ("i4", (senses,), meanings),
        "glosses": ("i1", (meanings, GLOSS_RINGS, WIDTH), None),
        "signature_words": ("i4", (meanings, SIGNATURE_WORDS), vocabulary),
        "signature_weights": ("f4", (meanings, SIGNATURE_WORDS), None),
        "rank_odds": ("f4", (senses,), None),
        "is_name": ("f4", (senses,), None),
        "entry_starts": ("i4", (count + 1,), senses + 1),
        "entry_parts_of_speech": ("i4", (count,), len(PARTS_OF_SPEECH)),
        "unit_chances": ("f4", (count,), None),
        "linear": ("f4", (FEATURES,), None),
        "hidden": ("f4", (FEATURES, HIDDEN), None),
        "bias": ("f4", (HIDDEN,), None),
        "output": ("f4", (HIDDEN,), None),
    }
    for name, array in ranker.arrays().items():
        dtype, shape, limit = expected[name.removeprefix("ranker_")]
        if array.dtype != dtype or array.shape != shape or not array.flags.c_contiguous:
            raise ValueError(f"{name} is not {dtype} of shape {shape}")
        if limit is not None and not 0 <= array.min() <= array.max() < limit:
            raise ValueError(f"{name} points outside its table")
    if not np.array_equal(glossary.entry_starts, entries.starts):
        raise ValueError("the ranker was made for other entries")
