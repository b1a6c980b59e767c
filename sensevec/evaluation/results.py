"""What `score` returns. A figure is None where it is undefined, as when no pair is covered."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sensevec.arrays import Floats
from sensevec.evaluation.statistics import Interval, Statistic, interval, value
from sensevec.options import Measure, Strategy, Task

PAIRS_HEADER = "dataset", "word1", "word2", "gold", "score", "token1", "token2"


@dataclass(frozen=True)
class Comparison:
    """Two models by a task's main figure: on the pairs that both cover, or on all instances."""

    model: str
    covered: int
    score: float | None
    other_score: float | None
    difference: float | None
    interval: Interval | None
    """Of the difference, from resampling the same pairs for both models."""


def compare(ours: Statistic, theirs: Statistic, count: int, name: str) -> Comparison:
    def difference(weights: Floats) -> Floats:
        return ours(weights) - theirs(weights)

    own, rival, gain = (value(statistic, count) for statistic in (ours, theirs, difference))
    return Comparison(name, count, own, rival, gain, interval(difference, count))


@dataclass(frozen=True, kw_only=True)
class PairScore:
    dataset: str
    task: Task
    gold_column: str | int
    """Its name, or its number if there is no header."""
    pairs: int
    covered: int
    used: dict[str, int]
    """Covered pairs by what stood for their words: `senses`, `words` or `mixed`."""
    measure: Measure
    strategy: Strategy
    interval: Interval | None
    """95%, of `spearman_covered` or of `ap`."""
    against: Comparison | None


@dataclass(frozen=True, kw_only=True)
class GradedScore(PairScore):
    spearman: float | None
    """Over all pairs, with those not covered ranked last."""
    spearman_covered: float | None


@dataclass(frozen=True, kw_only=True)
class LabelScore(PairScore):
    ap: float | None
    f1: float | None
    direction: float | None
    """The share of true pairs that score higher than their reverse; a tie counts half."""
    baselines: dict[str, dict[str, float | None]]


@dataclass(frozen=True, kw_only=True)
class WsdScore:
    dataset: str
    task: Task
    instances: int
    answered: int
    """Those whose lemma and part of speech the model has."""
    f1: float | None
    interval: Interval | None
    f1_by_pos: dict[str, float]
    first_sense: float | None
    """The F1 of WordNet's first sense, or without WordNet of the model's commonest."""
    ambiguous: int
    """Those for which the model has several senses. The next three are shares of these."""
    accuracy: float | None
    accuracy_context_only: float | None
    most_frequent_sense: float | None
    against: Comparison | None


@dataclass(frozen=True, kw_only=True)
class InductionScore:
    dataset: str
    task: Task
    words: int
    covered: int
    """Words that the model has. Any other counts as having one sense."""
    instances: int
    ari: float | None
    """The mean over words of the adjusted Rand index."""
    interval: Interval | None
    ari_by_word: dict[str, float]
    senses_per_word: float
    against: Comparison | None


@dataclass(frozen=True, kw_only=True)
class ContextScore:
    """Each Spearman is over all pairs, with those not covered ranked last, unless it says not."""

    dataset: str
    task: Task
    gold_column: str | int
    pairs: int
    covered: int
    spearman: float | None
    """AvgSimC: the cosines of all senses, weighted by their probabilities in the two contexts."""
    spearman_best: float | None
    """MaxSimC: the cosine of the likeliest senses."""
    spearman_words: float | None
    """The cosine of the words, whatever the contexts."""
    spearman_covered: float | None
    interval: Interval | None
    """Of `spearman_covered`."""
    against: Comparison | None


Score = GradedScore | LabelScore | WsdScore | InductionScore | ContextScore


class Scored(NamedTuple):
    """A result, and the table behind it that `--pairs` writes."""

    result: Score
    header: tuple[str, ...]
    rows: Iterable[tuple[str, ...]]
