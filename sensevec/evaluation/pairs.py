"""Scoring a model on pairs of words, for similarity or entailment."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from sensevec.arrays import Floats
from sensevec.evaluation.datasets import Dataset, read_dataset
from sensevec.evaluation.matching import Matching
from sensevec.evaluation.results import (
    PAIRS_HEADER,
    Comparison,
    GradedScore,
    LabelScore,
    Score,
    Scored,
    compare,
)
from sensevec.evaluation.statistics import (
    Statistic,
    average_precision,
    best_f1,
    interval,
    spearman,
    value,
)
from sensevec.formats.loading import Model, load, name_of
from sensevec.model.embeddings import Embeddings
from sensevec.options import Measure, ScoreOptions, Task
from sensevec.progress import Progress


def score_pairs(
    model: Model,
    sources: list[Path],
    options: ScoreOptions,
    against: Model | None,
    progress: Progress,
) -> Iterator[Scored]:
    # Datasets are quick to read, so their mistakes come first.
    loaded = [read_dataset(source, options.columns) for source in sources]
    embeddings = load(model, progress)
    rival = None if against is None else load(against, progress)

    for dataset in loaded:
        is_entailment = dataset.has_labels or dataset.is_about_entailment
        task = options.task or ("entailment" if is_entailment else "similarity")
        trial = _Trial(embeddings, dataset, task, options)
        if trial.covered.mean() < 0.1:
            progress.note(
                f"The model covers few pairs of {dataset.name}; the first is {dataset.pairs[0]}."
            )
        comparison = None
        if rival is not None:
            name = name_of(against, rival)
            comparison = trial.compare(_Trial(rival, dataset, task, options), name)
        yield Scored(trial.result(comparison), PAIRS_HEADER, trial.rows())


class _Trial:
    """One model on one dataset."""

    def __init__(
        self, embeddings: Embeddings, dataset: Dataset, task: Task, options: ScoreOptions
    ) -> None:
        self.dataset, self.task, self.options = dataset, task, options
        self.measure: Measure = options.measure or (
            "kl" if task == "entailment" and embeddings.variances is not None else "cosine"
        )
        if self.measure != "cosine":
            embeddings.require_variances(f"--measure {self.measure}")
        self.matching = Matching(embeddings, dataset.pairs, options, self.measure)
        self.covered = self.matching.covered
        # Uncovered pairs rank last: at −1 among cosines, below everything otherwise.
        self.scores = np.full(len(self.covered), -1 if self.measure == "cosine" else -np.inf, float)
        self.scores[self.covered] = self.matching.scores(self.measure)
        self.by_labels = task == "entailment" and dataset.has_labels
        self.gold = dataset.gold if self.by_labels else dataset.ratings
        self.headline: Callable[[Floats, Floats], Statistic] = (
            average_precision if self.by_labels else spearman
        )

    def result(self, against: Comparison | None) -> Score:
        gold, scores = self.gold[self.covered], self.scores[self.covered]
        headline = self.headline(gold, scores)
        common: dict[str, Any] = {
            "dataset": self.dataset.name,
            "task": self.task,
            "gold_column": self.dataset.gold_column,
            "pairs": len(self.covered),
            "covered": len(gold),
            "used": self.matching.used(),
            "measure": self.measure,
            "strategy": self.options.strategy,
            "interval": interval(headline, len(gold)),
            "against": against,
        }
        if not self.by_labels:
            on_all = value(spearman(self.gold, self.scores), len(self.covered))
            return GradedScore(
                **common, spearman=on_all, spearman_covered=value(headline, len(gold))
            )

        baselines = {
            "always_true": _label_figures(gold, np.zeros(len(gold))),
            "cosine": _label_figures(gold, self.matching.scores("cosine")),
        }
        if (ratios := self.matching.log_count_ratios()) is not None:
            baselines["frequency"] = _label_figures(gold, ratios, -ratios)
        reverse = self.matching.scores("kl", reverse=True) if self.measure == "kl" else None
        common |= _label_figures(gold, scores, reverse)
        return LabelScore(**common, baselines=baselines)

    def compare(self, other: "_Trial", name: str) -> Comparison:
        both = self.covered & other.covered
        gold, count = self.gold[both], int(both.sum())
        ours, theirs = (self.headline(gold, trial.scores[both]) for trial in (self, other))
        return compare(ours, theirs, count, name)

    def rows(self) -> Iterator[tuple[str, ...]]:
        closest = iter(self.matching.closest(self.measure))
        found = (
            (repr(own), *next(closest)) if covered else ()
            for own, covered in zip(self.scores.tolist(), self.covered, strict=True)
        )
        yield from self.dataset.rows(found, self.covered)


def _label_figures(
    labels: Floats, scores: Floats, reverse: Floats | None = None
) -> dict[str, float | None]:
    """A symmetric measure has no `reverse`, and so no direction."""
    direction = None
    if reverse is not None and labels.any():
        direction = float((np.sign(scores - reverse)[labels == 1].mean() + 1) / 2)
    return {
        "ap": value(average_precision(labels, scores), len(labels)),
        "f1": value(best_f1(labels, scores), len(labels)),
        "direction": direction,
    }
