"""What a context says of each sense that a place may have. `weights.GROUPS` lists the features."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints
from sensevec.ranker.network import log_odds
from sensevec.ranker.space import BYTE_SCALE, WIDTH
from sensevec.ranker.tables import GLOSS_RINGS, LEVELS, SIGNATURE_WORDS, SLOTS, Ranker, Usage
from sensevec.ranker.views import (
    NEARNESS,
    SENTENCE,
    SENTENCE_REACH,
    VIEWS,
    Sight,
    load,
    look,
    neighbour,
    new_sight,
    word_at,
)
from sensevec.ranker.weights import FEATURES, FIRST, TRAITS
from sensevec.runtime.bytes import prefetch_row
from sensevec.runtime.jit import compiled, inlined
from sensevec.runtime.sums import total

_GLOSS, _OVERLAP, _COLLOCATION, _SYNTAX, _TRAITS = (
    FIRST[name] for name in ("gloss", "overlap", "collocation", "syntax", "traits")
)
_AHEAD = 4  # candidates
_CANDIDATES_AT_ONCE = 1 << 21
_ZERO, _HALF, _ONE, _PER_BYTE = np.array([0, 0.5, 1, 1 / BYTE_SCALE], np.float32)


class Places(NamedTuple):
    """Where in a text senses are wanted, from left to right, and what each place may be."""

    ids: Ints
    """Rows of the model, with `LINE_BREAK` and `DOCUMENT_BREAK`."""
    starts: Ints
    ends: Ints
    name_odds: Floats
    """What a place's capitals, or lack of them, add for a sense that is a name."""
    bounds: Ints
    """Place `p` may be any of `entries[bounds[p] : bounds[p + 1]]`."""
    entries: Ints
    form_odds: Floats
    """For each of `entries`, the log of the chance that it is spelt as here."""

    def candidate_bounds(self, entry_starts: Ints) -> Ints:
        sizes = entry_starts[self.entries + 1] - entry_starts[self.entries]
        return np.append(0, np.cumsum(sizes))[self.bounds]

    def between(self, first: int, last: int) -> "Places":
        own, bounds = slice(first, last), self.bounds[first : last + 1]
        choices = self.entries[bounds[0] : bounds[-1]], self.form_odds[bounds[0] : bounds[-1]]
        spans = self.starts[own], self.ends[own], self.name_odds[own]
        return Places(self.ids, *spans, bounds - bounds[0], *choices)


class Candidates(NamedTuple):
    bounds: Ints
    """Place `p` has `senses[bounds[p] : bounds[p + 1]]`."""
    senses: Ints

    @classmethod
    def at(cls, places: Places, entry_starts: Ints) -> "Candidates":
        senses = _in_order(places.entries, entry_starts)[: -2 * _AHEAD]
        return cls(places.candidate_bounds(entry_starts), senses)


def choose(ranker: Ranker, places: Places) -> tuple[Ints, Floats]:
    """Each place's best sense and its probability. In parts, as a lemma may have thousands."""
    parts = places.candidate_bounds(ranker.glossary.entry_starts)[:-1] // _CANDIDATES_AT_ONCE
    cuts, senses, chances = [0, *np.flatnonzero(np.diff(parts)) + 1, len(parts)], [], []
    for first, last in pairwise(cuts):
        own, best = weigh(ranker, places.between(first, last), no_features())
        senses.append(best[:, 0])
        chances.append(own[best[:, 1]])
    return np.concatenate(senses), np.concatenate(chances)


@compiled
def weigh(ranker: Ranker, places: Places, features: Floats) -> tuple[Floats, Ints]:
    """The probability of each of the `Candidates`, and each place's best sense and its index.

    `features` has either one row, to work in, or a row to keep for each candidate.
    """
    words, usage, glossary, weights = ranker
    entry_starts = glossary.entry_starts
    upcoming = _in_order(places.entries, entry_starts)
    chances, best = (
        np.empty(len(upcoming) - 2 * _AHEAD, np.float32),
        np.zeros((len(places.starts), 2), np.int64),
    )
    sight, nearness = new_sight(words), np.zeros(len(words.vectors), np.float32)
    entry_counts, keeps = np.empty(SLOTS, np.float32), len(features) > 1

    candidate = 0
    for place in range(len(places.starts)):
        first, last = places.bounds[place], places.bounds[place + 1]
        entry, start, end = places.entries[first], places.starts[place], places.ends[place]
        best[place, 0], best[place, 1] = entry_starts[entry], candidate
        if last == first + 1 and entry_starts[entry + 1] == entry_starts[entry] + 1 and not keeps:
            chances[candidate], candidate = 1, candidate + 1
            continue
        look(sight, words, places.ids, start, end)
        own = word_at(words, places.ids, start) if start < end else 0
        recurrences, sight.document_counts[own] = sight.document_counts[own], 0
        _mark_sentence(sight, nearness, _ONE)
        nearness[own] = 0

        opening = candidate
        for index in range(first, last):
            entry = places.entries[index]
            for slot in range(SLOTS):
                entry_counts[slot] = _met(usage, len(usage.shares) + entry, sight, slot)
            for sense in range(entry_starts[entry], entry_starts[entry + 1]):
                row = candidate * keeps
                _prefetch(ranker, upcoming[candidate + _AHEAD], upcoming[candidate + 2 * _AHEAD])
                _compare_views(ranker, sight, sense, features, row)
                _compare_words(ranker, sight, nearness, entry_counts, entry, sense, features, row)
                chances[candidate] = (
                    log_odds(weights, features, row)
                    + places.form_odds[index]
                    + glossary.rank_odds[sense]
                    + glossary.is_name[sense] * places.name_odds[place]
                )
                if chances[candidate] > chances[best[place, 1]]:
                    best[place, 0], best[place, 1] = sense, candidate
                candidate += 1
        softmax(chances, opening, candidate)
        _mark_sentence(sight, nearness, _ZERO)
        sight.document_counts[own] = recurrences
    return chances, best


@compiled
def _in_order(entries: Ints, entry_starts: Ints) -> Ints:
    """The senses of these entries, and a few zeros to look ahead to."""
    count = 2 * _AHEAD
    for entry in entries:
        count += entry_starts[entry + 1] - entry_starts[entry]
    senses, count = np.zeros(count, np.int32), 0
    for entry in entries:
        for sense in range(entry_starts[entry], entry_starts[entry + 1]):
            senses[count], count = sense, count + 1
    return senses


@inlined
def _prefetch(ranker: Ranker, soon: int, later: int) -> None:
    """Waiting for memory would take longer than all the arithmetic."""
    _, usage, glossary, _ = ranker
    for level in range(LEVELS - 1):  # the few classes stay in the cache
        if usage.prototype_rows[soon, level]:
            prefetch_row(usage.prototypes, usage.prototype_rows[soon, level])
    prefetch_row(glossary.glosses, glossary.meanings[soon])
    prefetch_row(glossary.signature_words, glossary.meanings[soon])
    prefetch_row(glossary.signature_weights, glossary.meanings[soon])
    prefetch_row(usage.prototype_rows, later)
    prefetch_row(usage.traits, later)
    prefetch_row(usage.collocation_starts, later)
    prefetch_row(glossary.meanings, later)


def no_features() -> Floats:
    return np.empty((1, FEATURES), np.float32)


@inlined
def softmax(values: Floats, start: int, stop: int) -> None:
    highest, summed = values[start], _ZERO
    for at in range(start, stop):
        highest = max(highest, values[at])
    for at in range(start, stop):
        values[at] = np.exp(values[at] - highest)
        summed += values[at]
    for at in range(start, stop):
        values[at] /= summed


@inlined
def _compare_views(ranker: Ranker, sight: Sight, sense: int, features: Floats, row: int) -> None:
    _, usage, glossary, _ = ranker
    for level in range(LEVELS):
        first = usage.prototype_rows[sense, level] * VIEWS
        for view in range(VIEWS):
            cosine = _cosine(sight, view, usage.prototypes, first + view) if first else _ZERO
            features[row, level * VIEWS + view] = cosine
    first = glossary.meanings[sense] * GLOSS_RINGS
    for ring in range(GLOSS_RINGS):
        for view in range(2):  # the document and the sentence
            features[row, _GLOSS + 2 * ring + view] = _cosine(
                sight, view, glossary.glosses, first + ring
            )


@inlined
def _cosine(sight: Sight, view: int, table: Ints, row: int) -> Any:
    return total(load(sight.views, view * WIDTH) * load(table, row * WIDTH)) * _PER_BYTE


@inlined
def _compare_words(
    ranker: Ranker,
    sight: Sight,
    nearness: Floats,
    entry_counts: Floats,
    entry: int,
    sense: int,
    features: Floats,
    row: int,
) -> None:
    _, usage, glossary, _ = ranker
    meaning, in_document, in_sentence = glossary.meanings[sense], _ZERO, _ZERO
    for at in range(SIGNATURE_WORDS):
        word = np.uint32(glossary.signature_words[meaning, at])
        in_document += glossary.signature_weights[meaning, at] * sight.document_counts[word]
        in_sentence += glossary.signature_weights[meaning, at] * nearness[word]
    features[row, _OVERLAP] = np.sqrt(_ONE + in_document + in_document) - _ONE
    features[row, _OVERLAP + 1] = np.sqrt(_ONE + in_sentence + in_sentence) - _ONE

    pos = glossary.entry_parts_of_speech[entry]
    for slot in range(SLOTS):
        surprise = _ZERO
        if entry_counts[slot]:  # how much more often than its share the sense had this neighbour
            expected = entry_counts[slot] * usage.shares[sense]
            surprise = np.log((_met(usage, sense, sight, slot) + _HALF) / (expected + _HALF))
        features[row, _COLLOCATION + slot] = surprise
        features[row, _SYNTAX + slot] = usage.syntax[neighbour(sight, slot), slot, pos]
    for trait in range(TRAITS):
        features[row, _TRAITS + trait] = usage.traits[sense, trait]


@inlined
def _met(usage: Usage, row: int, sight: Sight, slot: int) -> Any:
    """How often a row's examples had the word that is now in a slot."""
    key, low = neighbour(sight, slot) * SLOTS + slot, usage.collocation_starts[row]
    size = usage.collocation_starts[row + 1] - low
    if size <= 0:
        return _ZERO
    while size > 1:  # a binary search without branches, which would be mispredicted
        half = size >> 1
        low += half * (usage.collocation_keys[np.uint64(low + half)] <= key)
        size -= half
    return usage.collocation_counts[low] * np.float32(usage.collocation_keys[low] == key)


@inlined
def _mark_sentence(sight: Sight, nearness: Floats, value: Any) -> None:
    for distance in range(SENTENCE_REACH - 1, -1, -1):  # the nearest occurrence wins
        for side in range(2):
            nearness[np.uint32(sight.line[side, distance])] = value * NEARNESS[SENTENCE, distance]
