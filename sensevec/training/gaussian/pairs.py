"""Training on explicit pairs of ids, in word2gauss's layout.

An example is (positive left, positive right, negative left, negative right, side). On side 0 the
left ids are words and the right ones contexts; on side 1 it is the other way round. Side 2 is side
0 within the word table alone, which is how a hierarchy is embedded.
"""

import numpy as np

from sensevec.arrays import Ints
from sensevec.errors import OptionError
from sensevec.runtime.jit import compiled, inlined
from sensevec.runtime.rows import lane
from sensevec.runtime.simd import LANES
from sensevec.training.gaussian.batch import Batch, Room, advance, new_batch, room_for
from sensevec.training.gaussian.layout import Layout, lay_out
from sensevec.training.gaussian.rule import Rule
from sensevec.training.gaussian.step import step

UNKNOWN = 2**32 - 1
ONE_TABLE = 2

# By whether both pairs of every example have one word, which then gets one update, not two opposed.
_LAYOUTS = {
    True: lay_out([0, 0], [LANES, 2 * LANES], negatives=1),
    False: lay_out([0, LANES], [2 * LANES, 3 * LANES], negatives=1),
}
_EXAMPLES_AT_ONCE = 1 << 20  # Ctrl-C is noticed between calls


def train_pairs(table: np.ndarray, examples: Ints, rule: Rule) -> float:
    """Train on the examples that hold no unknown id, in this thread; return their summed loss."""
    examples, size = _as_examples(examples), len(table) // 2
    if (row := _first_invalid(examples, size)) >= 0:
        raise OptionError(
            f"Row {row} of the pairs is {examples[row].tolist()}: ids must be below {size} "
            f"(or {UNKNOWN} for unknown), and the side 0, 1 or 2."
        )
    layout = _LAYOUTS[_share_their_words(examples)]
    room = room_for(table, layout)
    return sum(
        _train(room, layout, examples[start : start + _EXAMPLES_AT_ONCE], size, rule)
        for start in range(0, len(examples), _EXAMPLES_AT_ONCE)
    )


def _as_examples(examples: Ints) -> Ints:
    array = np.asarray(examples)
    if array.ndim != 2 or array.shape[1] != 5 or array.dtype.kind not in "iu":
        raise OptionError(f"Pairs must be integers in 5 columns, not {array.dtype} {array.shape}.")
    if array.dtype != np.uint32 and array.size and not -1 <= array.min() <= array.max() <= UNKNOWN:
        raise OptionError("Pairs hold an id outside the range of uint32.")
    return np.ascontiguousarray(array, np.uint32)  # -1 becomes UNKNOWN


@compiled
def _first_invalid(examples: Ints, size: int) -> int:
    for row in range(len(examples)):
        invalid = examples[row, 4] > ONE_TABLE
        for column in range(4):
            invalid |= (examples[row, column] >= size) & (examples[row, column] != UNKNOWN)
        if invalid:
            return row
    return -1


@compiled
def _train(room: Room, layout: Layout, examples: Ints, size: int, rule: Rule) -> float:
    batch = new_batch(room, layout, 0)
    row, count = _take_examples(examples, 0, size, batch)
    loss = 0.0
    while count:
        advance(batch)
        for example in range(LANES):
            lane(batch.cells, LANES + example).present = example < count
        row, count = _take_examples(examples, row, size, batch)
        loss += step(batch, 2, rule)
    return loss


@compiled
def _share_their_words(examples: Ints) -> bool:
    shared = True
    for row in range(len(examples)):
        column = examples[row, 4] & 1
        shared &= examples[row, column] == examples[row, 2 + column]
    return shared


@inlined
def _take_examples(examples: Ints, row: int, size: int, batch: Batch) -> tuple[int, int]:
    """Choose the upcoming members from `row` on; return the next row, and how many were taken."""
    count, layout = 0, batch.layout
    while count < LANES and row < len(examples):
        side, known = examples[row, 4], True
        first_context = 0 if side == ONE_TABLE else size
        for pair in range(2):
            known &= max(examples[row, 2 * pair], examples[row, 2 * pair + 1]) != UNKNOWN
        if known:
            for tier in range(2):
                column = 2 * (1 - tier) + (side & 1)
                word, context = examples[row, column], first_context + examples[row, column ^ 1]
                batch.upcoming[layout.word_slots[tier] + count] = word
                batch.upcoming[layout.context_slots[tier] + count] = context
            count += 1
        row += 1
    return row, count
