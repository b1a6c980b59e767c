"""The rows that a thread is training, and room for what a step works out. See `layout` first."""

from typing import Any, NamedTuple

import numpy as np

from sensevec.arrays import Floats, Integer, Ints
from sensevec.model.table import empty_like, empty_rows
from sensevec.options import MAX_NEGATIVE, MAX_WINDOW
from sensevec.runtime.jit import callee, inlined
from sensevec.runtime.rows import Rows, lane, lanes
from sensevec.runtime.simd import LANES
from sensevec.runtime.sums import SUBTOTALS
from sensevec.training.gaussian.layout import Layout

_CELL_FIELDS = (
    "present",  # 1, or 0 where a positive tier has no pair
    "energy",
    "violations",  # of the margin
    "weight",  # ∂loss/∂energy
    *("by_s", "by_a", "by_b", "pull"),  # only if spherical
)
# Room for any layout, so that one compiled step serves all.
_MOST_CELLS = (MAX_NEGATIVE + 2 * MAX_WINDOW) * LANES


class Room(NamedTuple):
    """The table, and what else has to be made in Python, for all threads."""

    table: Rows
    cells: Rows  # a row for each thread, with a value for each cell in each field
    gradients: Rows  # a row like the table's for each thread's slots


class Batch(NamedTuple):
    table: Rows
    cells: Rows
    gradients: Rows
    layout: Layout
    subtotals: Floats  # of each cell's squared distance
    # Of a word's partners, those that have a weight.
    chosen: Ints
    weights: Floats
    # For each slot.
    members: Ints  # its row of the table
    upcoming: Ints  # that of the next step
    violations: Floats
    variances: Floats
    by_variance: Floats
    pulls: Floats


def room_for(table: np.ndarray, layout: Layout, threads: int = 1) -> Room:
    cells = empty_rows(threads, dict.fromkeys(_CELL_FIELDS, (_MOST_CELLS,)))
    return Room(Rows(table), Rows(cells), Rows(empty_like(table, threads * layout.slots)))


@callee
def new_batch(room: Room, layout: Layout, thread: Integer) -> Batch:
    tiers, slots = len(layout.word_slots), layout.slots
    return Batch(
        room.table,
        room.cells[thread],
        room.gradients[thread * slots],
        layout,
        np.zeros(tiers * LANES * SUBTOTALS, np.float32),
        np.zeros(tiers, np.uint32),
        np.zeros(tiers, np.float32),
        np.zeros(slots, np.uint32),
        np.zeros(slots, np.uint32),
        np.zeros(slots, np.float32),
        np.zeros(slots, np.float32),
        np.zeros(slots, np.float32),
        np.zeros(slots, np.float32),
    )


@inlined
def advance(batch: Batch) -> None:
    for slot in range(batch.layout.slots):
        batch.members[slot] = batch.upcoming[slot]


@inlined
def tier_of(batch: Batch, tier: int) -> Any:
    return lanes(batch.cells, tier * LANES)


@inlined
def cell_of(batch: Batch, link: int) -> Any:
    return lane(batch.cells, batch.layout.cells[link])


@inlined
def row_of(batch: Batch, slot: int) -> Any:
    return batch.table[batch.members[slot]]
