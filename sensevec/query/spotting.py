"""Finding the places in raw text that may have a sense.

Python analyses each distinct token once. Compiled code then walks the text.
"""

from typing import NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints, grown
from sensevec.query.phrases import NO_NODE, Phrases, follow, index_phrases
from sensevec.query.spellings import DASHES, Analyser, name_odds
from sensevec.ranker.entries import PARTS_OF_SPEECH
from sensevec.ranker.features import Places
from sensevec.ranker.views import DOCUMENT_BREAK
from sensevec.runtime.jit import compiled, inlined
from sensevec.text.interning import LINE_BREAK, PADDING, Interner, token_starts
from sensevec.text.vocabulary import DROPPED
from sensevec.wordnet.english import (
    DETERMINERS,
    FUNCTION_WORDS,
    NOUNS_AFTER_DETERMINER,
    VERBS_BEFORE_DETERMINER,
)

_MAX_SPELLINGS = 500_000  # then they are forgotten, so that memory stays flat
_MAX_ENTRIES = 6
_NOUN = 0  # as in `PARTS_OF_SPEECH`; the two columns of inflected parts are in that order too
# What is known of a spelling. Offsets are in bytes, and parts are those of `Phrases`.
(
    _ROW,
    _START,
    _END,
    _IS_CAPITALISED,
    _ENDS_SENTENCE,
    _ENDS_PHRASE,
    _IS_POSSESSIVE,
    _IS_DETERMINER,
    _DETERMINER_AT,  # −1 or 1 if it has senses only with a determiner there
    _NOUN_PART,
    _VERB_PART,
    _OWN_PART,
    _ENTRY_COUNT,
    _ENTRIES,
) = range(14)


class Spots(NamedTuple):
    places: Places
    spans: Ints
    """For each place, its first byte, the byte after its last, and its line."""
    chances: Floats
    """For each place, that it is a unit at all."""
    line_ends: Ints
    """For each line, the byte of its newline and the position in `places.ids` after its break."""


class Spotter:
    """For one thread at a time."""

    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._phrases, self._parts = index_phrases(analyser.entries)
        self._forget()

    def _forget(self) -> None:
        self._interner, self._mark = Interner(), 0
        self._facts: Ints = np.zeros((0, _ENTRIES + _MAX_ENTRIES), np.int32)
        self._odds: Floats = np.zeros((0, _MAX_ENTRIES), np.float32)

    def spot(self, text: bytes, behind: Ints) -> Spots:
        """`text` is whole lines, and `behind` the last ids of the text before it."""
        if self._interner.size > _MAX_SPELLINGS:
            self._forget()
        parted = bytearray(text + PADDING)
        for dash in map(str.encode, DASHES):
            parted = parted.replace(dash, b" " * len(dash)) if dash in parted else parted
        known, spellings = self._interner.size, self._interner.encode(parted)
        fresh, self._mark = self._interner.tokens_since(self._mark)
        if fresh:
            size = self._interner.size
            self._facts, self._odds = grown(self._facts, size), grown(self._odds, size)
            self._facts[known:size], self._odds[known:size] = zip(
                *map(self._learn, fresh), strict=True
            )
        starts, units = (
            token_starts(np.frombuffer(parted, np.uint8)),
            self._analyser.ranker.glossary.unit_chances,
        )
        return _walk(spellings, starts, behind, self._facts, self._odds, self._phrases, units)

    def _learn(self, token: str) -> tuple[list[int], list[float]]:
        row, start, end, form, entries = self._analyser.analyse(token)
        names, parts, after = self._analyser.entries.names, self._parts, token[end:]
        bases = {names[entry][0]: names[entry][1:] for entry in entries if names[entry][1:] != form}
        word = form[: end - start]
        is_content = len(word) > 1 and word not in FUNCTION_WORDS and any(map(str.isalpha, word))
        side = (word in VERBS_BEFORE_DETERMINER) - (word in NOUNS_AFTER_DETERMINER)
        # Those rules are English ones, and an induced sense may be of any language.
        kinds = PARTS_OF_SPEECH if is_content else ("-", "-v", "-n")[side]
        chances = self._analyser.ranker.glossary.unit_chances
        chosen = [
            e for e in entries if names[e][0] in kinds and ("_" in names[e] or chances[e] >= 0.5)
        ]
        del chosen[_MAX_ENTRIES:]
        padding = [0] * (_MAX_ENTRIES - len(chosen))
        is_abbreviation, is_possessive = (
            token[start + len(form) :] == "." and form + "." in parts,
            form.endswith("'s"),
        )
        facts = [
            row,
            len(token[:start].encode()),
            len(token[:end].encode()),
            token[start : start + 1].isupper(),
            not set(after).isdisjoint(".!?:"),
            bool(after) and not (is_abbreviation or (is_possessive and len(after) == 2)),
            is_possessive,
            form in DETERMINERS and not after,
            side * all(names[entry][0] != "-" for entry in chosen),
            parts.get(bases.get("n", ""), NO_NODE),
            parts.get(bases.get("v", ""), NO_NODE),
            parts.get(form + "." * is_abbreviation, NO_NODE),
            len(chosen),
        ]
        return facts + chosen + padding, [*map(entries.__getitem__, chosen), *padding]


@compiled
def _walk(
    spellings: Ints,
    byte_starts: Ints,
    behind: Ints,
    facts: Ints,
    odds: Floats,
    phrases: Phrases,
    unit_chances: Floats,
) -> Spots:
    most = len(spellings)
    ids, line_ends = np.empty(len(behind) + most, np.int32), np.empty((most, 2), np.int64)
    starts, ends, bounds = (
        np.empty(most, np.int64),
        np.empty(most, np.int64),
        np.zeros(most + 1, np.int64),
    )
    spans, names, chances = (
        np.empty((most, 3), np.int64),
        np.empty(most, "f4"),
        np.empty(most, "f4"),
    )
    entries, form_odds = (
        np.empty(most * _MAX_ENTRIES, np.int32),
        np.zeros(most * _MAX_ENTRIES, "f4"),
    )
    for size in range(len(behind)):
        ids[size] = behind[size]
    size, places, lines, at, line_start, has_capitals = len(behind), 0, 0, 0, 0, False
    while at < most:
        if spellings[at] == LINE_BREAK:
            ids[size] = DOCUMENT_BREAK if at == line_start else LINE_BREAK
            line_ends[lines, 0], line_ends[lines, 1] = byte_starts[at], size + 1
            size, lines, at, line_start = size + 1, lines + 1, at + 1, at + 1
            continue
        if at == line_start:
            has_capitals = _has_capitals(spellings, at, facts)
        own, first = facts[spellings[at]], bounds[places]
        length, node, only = _longest_phrase(spellings, at, facts, phrases, unit_chances)
        count, chance = (own[_ENTRY_COUNT], 1.0) if length == 1 else (0, 0.0)
        begins = at == line_start or own[_START] > 0 or facts[spellings[at - 1], _ENDS_SENTENCE] > 0
        if own[_DETERMINER_AT] and (
            begins or not _is_determiner(spellings[at + own[_DETERMINER_AT]], facts)
        ):
            count = 0
        for index in range(count):
            entries[first + index], form_odds[first + index] = (
                own[_ENTRIES + index],
                odds[spellings[at], index],
            )
        for pos in range(phrases.entries.shape[1] if length > 1 else 0):
            entry = phrases.entries[node, pos]
            if entry >= 0 and (only < 0 or only == pos):
                entries[first + count], count = entry, count + 1
                chance = max(chance, unit_chances[entry])

        starts[places] = size
        for token in range(at, at + length):
            ids[size] = facts[spellings[token], _ROW]
            size += ids[size] != DROPPED
        if count:
            last = at + length - 1
            ends[places], bounds[places + 1], chances[places] = size, first + count, chance
            spans[places, 0], spans[places, 2] = byte_starts[at] + own[_START], lines
            spans[places, 1] = byte_starts[last] + facts[spellings[last], _END]
            names[places] = name_odds(own[_IS_CAPITALISED] > 0, begins, has_capitals)
            places += 1
        at += length
    used = bounds[places]
    found = Places(
        ids[:size],
        starts[:places],
        ends[:places],
        names[:places],
        bounds[: places + 1],
        entries[:used],
        form_odds[:used],
    )
    return Spots(found, spans[:places], chances[:places], line_ends[:lines])


@inlined
def _is_determiner(spelling: int, facts: Ints) -> bool:
    return bool(spelling != LINE_BREAK and facts[spelling, _IS_DETERMINER])


@inlined
def _has_capitals(spellings: Ints, at: int, facts: Ints) -> bool:
    while spellings[at] != LINE_BREAK and not facts[spellings[at], _IS_CAPITALISED]:
        at += 1
    return bool(spellings[at] != LINE_BREAK)


@inlined
def _longest_phrase(
    spellings: Ints, first: int, facts: Ints, phrases: Phrases, unit_chances: Floats
) -> tuple[int, int, int]:
    """Its length, which is 1 if there is none; its node; and the part of speech, if that is fixed.

    The first word may be an inflected noun or verb, and the last an inflected noun.
    """
    length, found, found_pos = 1, NO_NODE, -1
    last_column = _OWN_PART if facts[spellings[first], _IS_POSSESSIVE] else _NOUN_PART
    for column in range(_OWN_PART, last_column - 1, -1):
        node, at = int(facts[spellings[first], column]), first
        while node != NO_NODE and not facts[spellings[at], _ENDS_PHRASE]:
            at += 1
            if spellings[at] == LINE_BREAK or facts[spellings[at], _START]:
                break
            inflected = follow(phrases, node, facts[spellings[at], _NOUN_PART])
            node = follow(phrases, node, facts[spellings[at], _OWN_PART])
            only = -1 if column == _OWN_PART else column - _NOUN_PART
            if at - first >= length and _is_unit(phrases, node, only, unit_chances):
                length, found, found_pos = at - first + 1, node, only
            elif (
                at - first >= length
                and only < 0
                and _is_unit(phrases, inflected, _NOUN, unit_chances)
            ):
                length, found, found_pos = at - first + 1, inflected, _NOUN
    return length, found, found_pos


@inlined
def _is_unit(phrases: Phrases, node: int, only: int, unit_chances: Floats) -> bool:
    is_unit = False
    for pos in range(phrases.entries.shape[1] if node != NO_NODE else 0):
        entry = phrases.entries[node, pos]
        is_unit |= entry >= 0 and (only < 0 or only == pos) and unit_chances[entry] >= 0.5
    return is_unit
