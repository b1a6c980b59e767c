"""Energies and gradients where a Gaussian has one variance, a tier of cells at a time."""

from sensevec.model.energies import TWO, ZERO
from sensevec.runtime.simd import LANES, Vector, add_product, vector_access
from sensevec.runtime.sums import SUBTOTALS, finish_totals, subtotals
from sensevec.training.gaussian.batch import Batch, cell_of, row_of, tier_of
from sensevec.training.gaussian.layout import add_to_sides, links_of, of_sides
from sensevec.training.gaussian.rule import Rule, energy

_store_for_cell = vector_access(Vector(SUBTOTALS))[1]
_load_for_tier = vector_access(Vector(SUBTOTALS * LANES))[0]


def measure_energies(batch: Batch, tiers: int, rule: Rule) -> None:
    layout = batch.layout
    for slot in range(layout.slots):
        batch.variances[slot] = row_of(batch, slot).variance
    for word in range(layout.words):
        mean = row_of(batch, word).mean
        for link in links_of(layout, word, tiers):
            offset = mean - row_of(batch, layout.partners[link]).mean
            at = SUBTOTALS * layout.cells[link]
            _store_for_cell(batch.subtotals, at, subtotals(offset * offset))
    for tier in range(tiers):
        s = finish_totals(_load_for_tier(batch.subtotals, SUBTOTALS * LANES * tier))
        (a, b), cells = of_sides(layout, tier, batch.variances), tier_of(batch, tier)
        cells.energy, cells.by_s, cells.by_a, cells.by_b = energy(rule.use_kl, s, a, b, rule.n)


def pass_back(batch: Batch, tier: int) -> None:
    """A cell's pull is 2 ∂loss/∂s."""
    cells = tier_of(batch, tier)
    cells.pull = pull = TWO * cells.weight * cells.by_s
    by_a, by_b = cells.weight * cells.by_a, cells.weight * cells.by_b
    add_to_sides(batch.layout, tier, batch.pulls, pull, pull)
    add_to_sides(batch.layout, tier, batch.by_variance, by_a, by_b)


def find_gradient(batch: Batch, slot: int, tiers: int, rule: Rule) -> None:
    """By a mean x, with partners y: Σ pull·(x − y) = x·Σ pull − Σ pull·y."""
    by_mean = batch.pulls[slot] * row_of(batch, slot).mean
    for link in links_of(batch.layout, slot, tiers):
        partner = row_of(batch, batch.layout.partners[link])
        by_mean = add_product(by_mean, -cell_of(batch, link).pull, partner.mean)
    gradient = batch.gradients[slot]
    gradient.mean, gradient.variance = by_mean, batch.by_variance[slot]


def clear_gradient(batch: Batch, slot: int) -> None:
    batch.pulls[slot] = batch.by_variance[slot] = ZERO
