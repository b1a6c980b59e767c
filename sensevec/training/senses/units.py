"""Whether the words of an entry, found in a row, are meant as one.

`prison cell` and `of course` nearly always are, and `the city` and `go to` seldom. Wikipedia has
titles for very few of a word's meanings, so there the question arises for one word too: `It`.
"""

import numpy as np

from sensevec.arrays import Floats, Ints, distinct
from sensevec.ranker.views import Words
from sensevec.training.senses.descriptions import Descriptions
from sensevec.training.senses.examples import Examples
from sensevec.training.senses.recipe import Recipe

_LONGEST_COUNTED = 3
_MAX_PLACES = 1 << 20


def unit_chances(
    described: Descriptions,
    words: Words,
    word_counts: Floats,
    sense_counts: Floats,
    examples: Examples,
    recipe: Recipe,
) -> Floats:
    """How often each entry was tagged whole, against how often its words were not meant so.

    The latter is counted where one of them was tagged by itself, and is at least what chance gives.
    """
    entries = described.entries
    chances, firsts = np.ones(len(entries.names), np.float32), entries.starts[:-1]
    linked = np.add.reduceat(sense_counts * described.is_link, firsts)
    own = words.word_of[described.own_words[firsts]] * (described.own_words[firsts] >= 0)
    np.divide(linked, linked + recipe.least_linked * word_counts[own], chances, where=linked > 0)
    several = [entry for entry, name in enumerate(entries.names) if "_" in name]
    ids, lines = described.encoded(entries.names[entry][1:].replace("_", " ") for entry in several)
    parts, lines = words.word_of[ids[ids >= 0]], lines[ids >= 0]
    lengths = np.bincount(lines, minlength=len(several))
    is_known = lengths == [entries.names[entry].count("_") + 1 for entry in several]

    shares = np.log(np.maximum(word_counts[parts], 1) / word_counts.sum())
    apart = np.exp(np.bincount(lines, shares, len(several))) * recipe.meetings * sense_counts.sum()
    for length in distinct(lengths[(lengths > 1) & (lengths <= _LONGEST_COUNTED)]).tolist():
        own = np.flatnonzero(lengths == length)
        phrases = parts[(np.cumsum(lengths) - lengths)[own, None] + np.arange(length)]
        apart[own] = np.maximum(apart[own], _times_met(phrases, words, examples))
    tagged = np.add.reduceat(sense_counts, firsts)[several] + recipe.prior_units
    priors = np.array(recipe.prior_apart)[entries.parts_of_speech[several]]
    chances[several] = tagged / (tagged + apart * is_known + priors)
    return chances


def _times_met(phrases: Ints, words: Words, examples: Examples) -> Floats:
    """How often each row of words stood in the text with a tag on one of them."""
    length, step = phrases.shape[1], 1 + len(examples.places) // _MAX_PLACES
    starts = distinct(examples.places[::step, None] - np.arange(length))
    ids = examples.ids.take(starts[:, None] + np.arange(length), mode="clip")
    met = np.sort(_fingerprints(np.where(ids >= 0, words.word_of[ids], 0)))
    wanted = _fingerprints(phrases)
    times = np.searchsorted(met, wanted, "right") - np.searchsorted(met, wanted)
    return np.array(step * times, float)


def _fingerprints(rows: Ints) -> Ints:
    return np.asarray(rows @ np.array([1, 1 << 21, 1 << 42])[: rows.shape[1]])
