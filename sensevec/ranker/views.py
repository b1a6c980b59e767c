"""A *view* of a place in a text: the words in some window around it, summed into one direction.

Training and tagging see a context in this same way. Here a *word* is a token's row plus one, and
word 0, with no vector and no weight, is nothing: a line's end, or a token with no vector.
"""

from typing import Any, NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints
from sensevec.ranker.space import WIDTH, Space, as_bytes, rarity
from sensevec.runtime.jit import callee, compiled, inlined
from sensevec.runtime.simd import Vector, add_product, full_like, vector_access
from sensevec.runtime.sums import total

DOCUMENT_BREAK = -3
"""Among ids, it ends a line as `LINE_BREAK` does, and a document too."""


class Window(NamedTuple):
    before: int
    after: int
    common_share: float
    """A word with this share of the text counts half."""
    fading: float
    """A word at distance d counts 1 / dᶠ."""


WINDOWS = {
    "document": Window(150, 150, 1e-4, 0),
    "sentence": Window(20, 20, 1e-3, 0.5),
    "previous": Window(1, 0, 1, 0),
    "next": Window(0, 1, 1, 0),
    "before": Window(3, 0, 1e-2, 0.5),
    "after": Window(0, 4, 1e-2, 0.5),
}
VIEWS, DOCUMENT, SENTENCE = len(WINDOWS), 0, 1
DOCUMENT_REACH, SENTENCE_REACH = WINDOWS["document"].before, WINDOWS["sentence"].before
_REACHES = np.array([window[:2] for window in WINDOWS.values()])
NEARNESS = np.array(
    [np.arange(1.0, SENTENCE_REACH + 1) ** -window.fading for window in WINDOWS.values()], "f4"
)
# With whole numbers as weights, the document's running sum is exact and never drifts.
_WEIGHT_STEPS = 256
_CENTRE_FROM = 20_000
_PRIOR_PLACES = 100  # the mean of only a few places would be their meaning
_ZERO, _ONE = np.float32(0), np.float32(1)

load, store = vector_access(Vector(WIDTH))


class Words(NamedTuple):
    word_of: Ints
    """For each token's row. An inflected form and a sense both stand for their lemma."""
    vectors: Ints
    weights: Floats
    """Each word's weight in each view."""
    centres: Floats
    """The mean of each view, which is taken off it: what is usual says nothing."""

    @classmethod
    def among(cls, space: Space, means: Floats, counts: Floats | Ints, lemma_rows: Ints) -> "Words":
        """`counts` are 0 for senses, and `lemma_rows` says which row stands for each."""
        has_vector = counts[lemma_rows] > 0
        word_of = np.where(has_vector, lemma_rows + 1, 0).astype(np.int32)
        pooled = np.bincount(word_of, counts)
        placed = np.zeros((len(pooled), WIDTH), np.float32)
        placed[1:] = space.place(means[: len(pooled) - 1]) * (counts[: len(pooled) - 1, None] > 0)
        weights = np.stack([rarity(pooled, w.common_share) for w in WINDOWS.values()], axis=1)
        vectors = as_bytes(placed / max(np.abs(placed).max(), 1e-30))
        return cls(
            word_of, vectors, np.ceil(_WEIGHT_STEPS * weights), np.zeros((VIEWS, WIDTH), "f4")
        )

    def centred_on(self, ids: Ints, places: Ints) -> "Words":
        sums, places = np.zeros_like(self.centres), places[:: 1 + len(places) // _CENTRE_FROM]
        add_views(self._replace(centres=sums.copy()), ids, places, 0 * places, sums[None])
        return self._replace(centres=sums / np.float32(len(places) + _PRIOR_PLACES))


class Sight(NamedTuple):
    """What is seen from the present place. It moves through a text from left to right."""

    views: Floats
    line: Ints
    """The words to the left, nearest first, and those to the right; then zeros."""
    bounds: Ints
    """Of the stretch of text that the next two cover."""
    document_sum: Floats
    document_counts: Floats


@callee
def new_sight(words: Words) -> Sight:
    return Sight(
        np.zeros((VIEWS, WIDTH), np.float32),
        np.zeros((2, SENTENCE_REACH), np.int32),
        np.zeros(2, np.int64),
        np.zeros(WIDTH, np.float32),
        np.zeros(len(words.vectors), np.float32),
    )


@inlined
def word_at(words: Words, ids: Ints, at: int) -> Any:
    return words.word_of[ids[at]] if ids[at] >= 0 else np.int32(0)


@inlined
def look(sight: Sight, words: Words, ids: Ints, start: int, end: int) -> None:
    """Set the views of the place that covers `ids[start:end]`, which may be no token."""
    _move_document_window(sight, words, ids, start, end)
    own = word_at(words, ids, start) if start < end else np.int32(0)
    # A word says nothing of its own sense, however often it recurs.
    recurrences = sight.document_counts[own] * words.weights[own, DOCUMENT]
    summed = load(sight.document_sum, 0) - recurrences * load(words.vectors, own * WIDTH)
    # With no context at all, the lack of the usual says nothing either.
    centring = np.float32(total(summed * summed) > _ZERO)
    _set_view(sight, words, DOCUMENT, summed, centring)

    read_line(sight.line, words, ids, start, end)
    for view in range(SENTENCE, VIEWS):
        summed = full_like(summed, _ZERO)
        for side in range(2):
            for distance in range(_REACHES[view, side]):
                word = sight.line[side, distance]
                if word:
                    weight = words.weights[word, view] * NEARNESS[view, distance]
                    summed = add_product(summed, weight, load(words.vectors, word * WIDTH))
        _set_view(sight, words, view, summed, centring)


@inlined
def read_line(line: Ints, words: Words, ids: Ints, start: int, end: int) -> None:
    """Fill in a `Sight.line`."""
    for side in range(2):
        at, step = end if side else start - 1, 2 * side - 1
        for distance in range(SENTENCE_REACH):
            is_inside = 0 <= at < len(ids) and ids[at] >= 0
            line[side, distance] = words.word_of[ids[at]] if is_inside else 0
            at += step * is_inside


@inlined
def _move_document_window(sight: Sight, words: Words, ids: Ints, start: int, end: int) -> None:
    low, high, summed = sight.bounds[0], sight.bounds[1], load(sight.document_sum, 0)
    first = start - DOCUMENT_REACH
    while True:
        if low < min(first, high):
            word, change, low = word_at(words, ids, low), -_ONE, low + 1
        elif high < first:
            low = high = first
            continue
        elif high == len(ids) or high >= end + DOCUMENT_REACH:
            break
        elif ids[high] != DOCUMENT_BREAK:
            word, change, high = word_at(words, ids, high), _ONE, high + 1
        elif high < start:
            first = high + 1
            continue
        else:
            break
        sight.document_counts[word] += change
        weight = change * words.weights[word, DOCUMENT]
        summed = add_product(summed, weight, load(words.vectors, word * WIDTH))
    sight.bounds[0], sight.bounds[1] = low, high
    store(sight.document_sum, 0, summed)


@inlined
def _set_view(sight: Sight, words: Words, view: int, summed: Any, centring: np.float32) -> None:
    centre = centring * load(words.centres, view * WIDTH)
    store(sight.views, view * WIDTH, shrunk(summed, 1e-20) - centre)


@inlined
def shrunk(vector: Any, shrinkage: float) -> Any:
    """`arrays.unit`, for compiled code."""
    return vector * (_ONE / (np.sqrt(total(vector * vector)) + np.float32(shrinkage)))


@compiled
def add_views(words: Words, ids: Ints, places: Ints, targets: Ints, sums: Floats) -> Ints:
    """Add the views of each one-token place, in rising order, to row `targets[place]` of `sums`.

    Return each one's two nearest words on either side.
    """
    sight, neighbours = new_sight(words), np.empty((len(places), 4), np.int32)
    for index, place in enumerate(places):
        look(sight, words, ids, place, place + 1)
        for view in range(VIEWS):
            at = (targets[index] * VIEWS + view) * WIDTH
            store(sums, at, load(sums, at) + load(sight.views, view * WIDTH))
        for slot in range(4):
            neighbours[index, slot] = neighbour(sight, slot)
    return neighbours


@inlined
def neighbour(sight: Sight, slot: int) -> Any:
    """The word at −1, +1, −2 or +2."""
    return sight.line[slot & 1, slot >> 1]
