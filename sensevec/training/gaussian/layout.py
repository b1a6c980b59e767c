"""The shape of a training step: which words meet which contexts.

A step takes `LANES` examples side by side. A *cell* is one pair of a word and a context, and a
*tier* holds one cell of each example. The tiers of negative pairs come first, then the positive.
Each word and each context has a *slot*, the words first, and a *link* to each of its cells.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints
from sensevec.runtime.blockwise import Values
from sensevec.runtime.jit import inlined
from sensevec.runtime.simd import LANES, full_like, load_lanes, store_lanes
from sensevec.runtime.sums import sum_lanes


class Layout(NamedTuple):
    words: int
    slots: int
    negatives: int  # tiers
    shared: int  # in this many first tiers, all examples have the same context
    # For each tier, its first example's slots. The other examples' follow them.
    word_slots: Ints
    context_slots: Ints
    # For each link, its cell and the slot on the other side of that.
    cells: Ints
    partners: Ints
    bounds: Ints  # slot s has the links from `bounds[0, s]` to `bounds[t, s]` in the first t tiers


def lay_out(
    word_slots: Sequence[int], context_slots: Sequence[int], negatives: int, shared: int = 0
) -> Layout:
    cells = np.arange(len(word_slots) * LANES)
    tiers, examples = divmod(cells, LANES)
    words = np.take(word_slots, tiers) + examples
    contexts = np.take(context_slots, tiers) + examples * (tiers >= shared)
    keys = np.append(words * len(cells) + cells, contexts * len(cells) + cells)
    order, slots = np.argsort(keys), int(contexts.max()) + 1
    ends = np.arange(slots) * len(cells) + np.arange(len(word_slots) + 1)[:, None] * LANES
    links = order % len(cells), np.append(contexts, words)[order], keys[order].searchsorted(ends)
    arrays = (np.array(each, np.uint32) for each in (word_slots, context_slots, *links))
    return Layout(int(words.max()) + 1, slots, negatives, shared, *arrays)


@inlined
def links_of(layout: Layout, slot: int, tiers: int) -> range:
    return range(layout.bounds[0, slot], layout.bounds[tiers, slot])


@inlined
def of_sides(layout: Layout, tier: int, values: Floats) -> tuple[Values, Values]:
    """From a value for each slot, those of a tier's contexts and those of its words."""
    words, first = load_lanes(values, layout.word_slots[tier]), layout.context_slots[tier]
    if tier < layout.shared:
        return full_like(words, values[first]), words
    return load_lanes(values, first), words


@inlined
def add_to_sides(layout: Layout, tier: int, sums: Floats, contexts: Values, words: Values) -> None:
    """The other way: to a sum for each slot, add values for a tier's contexts and for its words."""
    first_word, first = layout.word_slots[tier], layout.context_slots[tier]
    store_lanes(sums, first_word, load_lanes(sums, first_word) + words)
    if tier < layout.shared:
        sums[first] += sum_lanes(contexts)
    else:
        store_lanes(sums, first, load_lanes(sums, first) + contexts)
