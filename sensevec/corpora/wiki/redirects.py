"""Following redirects, which may come anywhere in a dump. Millions fit, since none is an object."""

import numpy as np

from sensevec.arrays import Bytes, Ints
from sensevec.corpora.wiki.characters import BLANK, MARK, hashed, is_mark
from sensevec.runtime.bytes import copy_bytes
from sensevec.runtime.jit import compiled, inlined

_MAX_HOPS = 4
_CHECK_BITS = 20  # of a title's hash, kept in its slot so that other titles are seldom read


class Redirects:
    def __init__(self, pairs: bytearray, count: int) -> None:
        """`pairs` has each title and its target, with a space after each."""
        self._pairs = np.frombuffer(pairs, np.uint8)
        self._slots = np.zeros(1 << (3 * count // 2).bit_length(), np.int64)
        _index(self._pairs, self._slots)

    def follow(self, text: bytes) -> tuple[Bytes, int]:
        """Whole lines with each title replaced by the one that it leads to; and how many were."""
        return _follow(np.frombuffer(text, np.uint8), self._pairs, self._slots)


@inlined
def _title_at(text: Bytes, at: int) -> tuple[int, int]:
    """Its hash and its end."""
    key = 0
    while text[at] > BLANK:
        key, at = hashed(key, text[at]), at + 1
    return key * 0x2545F4914F6CDD1D >> 8, at


@inlined
def _slot_of(text: Bytes, at: int, pairs: Bytes, slots: Ints) -> tuple[int, int]:
    """The slot that has a title, or else where it would go; and the check bits."""
    key, end = _title_at(text, at)
    slot, check = key >> _CHECK_BITS & len(slots) - 1, key & (1 << _CHECK_BITS) - 1
    while slots[slot]:
        if slots[slot] & (1 << _CHECK_BITS) - 1 == check:
            start, same = (slots[slot] >> _CHECK_BITS) - 1, 0
            while at + same < end and text[at + same] == pairs[start + same]:
                same += 1
            if at + same == end and pairs[start + same] == BLANK:
                break
        slot = slot + 1 & len(slots) - 1
    return slot, check


@compiled
def _index(pairs: Bytes, slots: Ints) -> None:
    at = 0
    while at < len(pairs):
        slot, check = _slot_of(pairs, at, pairs, slots)
        slots[slot] = at + 1 << _CHECK_BITS | check
        at = _end_of(pairs, _end_of(pairs, at) + 1) + 1


@inlined
def _end_of(text: Bytes, at: int) -> int:
    while text[at] > BLANK:
        at += 1
    return at


@inlined
def _target_of(text: Bytes, at: int, pairs: Bytes, slots: Ints) -> int:
    """Where it starts in `pairs`; 0 if the title is no redirect."""
    found = slots[_slot_of(text, at, pairs, slots)[0]]
    return _end_of(pairs, (found >> _CHECK_BITS) - 1) + 1 if found else 0


@compiled
def _follow(text: Bytes, pairs: Bytes, slots: Ints) -> tuple[Bytes, int]:
    places, targets = (
        np.empty(len(text) // len(MARK), np.int64),
        np.empty(len(text) // len(MARK), np.int64),
    )
    count, room, at = 0, len(text), len(MARK)
    while at < len(text):
        is_title = text[np.uint64(at - 1)] == MARK[-1] and is_mark(text, at - len(MARK))
        target = _target_of(text, at, pairs, slots) if is_title else 0
        for _ in range(_MAX_HOPS * (target > 0)):
            further = _target_of(pairs, target, pairs, slots)
            if not further:
                places[count], targets[count] = at, target
                count, room = count + 1, room + _end_of(pairs, target) - target
                break
            target = further  # a loop leads nowhere, and its title stays
        at = (_end_of(text, at) if is_title else at) + 1

    out, size, done = np.empty(room, np.uint8), 0, 0
    for place, target in zip(places[:count], targets[:count]):  # noqa: B905
        size, done = copy_bytes(text, done, place, out, size), _end_of(text, place)
        size = copy_bytes(pairs, target, _end_of(pairs, target), out, size)
    return out[: copy_bytes(text, done, len(text), out, size)], count
