"""Results, laid out for reading."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sensevec.cli.terminal import table
from sensevec.lexicon.senses import sense_lemmas, split_sense

if TYPE_CHECKING:
    from sensevec.evaluation.results import (
        ContextScore,
        GradedScore,
        InductionScore,
        LabelScore,
        PairScore,
        Score,
        WsdScore,
    )
    from sensevec.model.embeddings import Embeddings
    from sensevec.query.neighbors import Facts, Neighborhood

SENSES_SHOWN = 5
_GLOSS_LENGTH = 60


def written(
    embeddings: "Embeddings", output: Path, format: str
) -> tuple[dict[str, Any], list[str]]:
    senses, size = sum(1 for _ in sense_lemmas(embeddings.tokens)), embeddings.means.shape[1]
    words = len(embeddings) - senses
    line = f"Wrote {senses:,} senses and {words:,} words to {output} ({format}, {size} dimensions)"
    return {"output": str(output), "senses": senses, "words": words, "size": size}, [line]


def neighbors_data(results: Sequence["Neighborhood"]) -> list[dict[str, Any]]:
    def known(facts: "Facts") -> dict[str, Any]:
        return {k: v for k, v in vars(facts).items() if v is not None and k != "vector"}

    return [known(each) | {"neighbors": list(map(known, each.neighbors))} for each in results]


def first_senses(group: Sequence["Neighborhood"]) -> list["Neighborhood"]:
    """Of the results for one word: its first few senses, and the word itself."""
    return [
        each for at, each in enumerate(group) if at < SENSES_SHOWN or not split_sense(each.query)
    ]


def neighbors_lines(
    shown: Sequence[Sequence["Neighborhood"]], groups: Sequence[Sequence["Neighborhood"]]
) -> Iterator[str]:
    for number, (some, group) in enumerate(zip(shown, groups, strict=True)):
        yield from [""] * bool(number)
        yield from _neighborhoods(some)
        if hidden := len(group) - len(some):
            noun = "senses" if hidden > 1 else "sense"
            yield from ("", f"... and {hidden} more {noun}. --all-senses shows them all.")


def _neighborhoods(results: Sequence["Neighborhood"]) -> Iterator[str]:
    for number, result in enumerate(results):
        if number:
            yield ""
        fit = "" if result.probability is None else f"{result.probability:.0%} likely"
        yield "  ".join(filter(None, [result.query, fit, *_facts(result), result.gloss]))
        rows = [
            ("", f"{near.similarity:.3f}", near.token, *_facts(near), _shortened(near.gloss or ""))
            for near in result.neighbors
        ]
        yield from table(rows, right=(1,)) or ["  (none)"]


def _facts(facts: "Facts") -> tuple[str, str]:
    return (
        "" if facts.count is None else f"count {facts.count:,}",
        "" if facts.variance is None else f"variance {facts.variance:#.3g}",
    )


def _shortened(gloss: str) -> str:
    return gloss if len(gloss) <= _GLOSS_LENGTH else gloss[: _GLOSS_LENGTH - 3] + "..."


def score_lines(results: Sequence["Score"]) -> Iterator[str]:
    from sensevec.evaluation.results import (
        ContextScore,
        GradedScore,
        InductionScore,
        LabelScore,
        WsdScore,
    )

    sections = [
        _graded([result for result in results if isinstance(result, GradedScore)]),
        _labelled([result for result in results if isinstance(result, LabelScore)]),
        _disambiguated([result for result in results if isinstance(result, WsdScore)]),
        _induced([result for result in results if isinstance(result, InductionScore)]),
        _in_context([result for result in results if isinstance(result, ContextScore)]),
        _compared(results),
    ]
    for number, (header, *rows) in enumerate(section for section in sections if section[1:]):
        if number:
            yield ""
        yield from table([header, *rows], right=range(1, len(header)))


def _graded(results: Sequence["GradedScore"]) -> list[tuple[str, ...]]:
    header = (*_OPENING, "Spearman, all", "covered only", "95% interval")
    return [header] + [
        (*_opening(r), _figure(r.spearman), _figure(r.spearman_covered), _interval(r.interval))
        for r in results
    ]


def _labelled(results: Sequence["LabelScore"]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [(*_OPENING, "AP", "95% interval", "best F1", "direction")]
    for r in results:
        figures = _figure(r.ap), _interval(r.interval), _figure(r.f1), _figure(r.direction)
        rows.append((*_opening(r), *figures))
        for name, baseline in r.baselines.items():
            ap, f1, direction = map(_figure, baseline.values())
            rows.append(
                ("  baseline", "", "", name.replace("_", " "), "", "", ap, "", f1, direction)
            )
    return rows


def _disambiguated(results: Sequence["WsdScore"]) -> list[tuple[str, ...]]:
    header: tuple[str, ...] = ("dataset", "task", "answered", "F1", "95% interval", "first sense")
    return [(*header, "nouns", "verbs", "adjectives", "adverbs")] + [
        (
            r.dataset,
            r.task,
            f"{r.answered}/{r.instances}",
            _figure(r.f1),
            _interval(r.interval),
            _figure(r.first_sense),
            *(_figure(r.f1_by_pos.get(pos)) for pos in "nvar"),
        )
        for r in results
    ]


def _induced(results: Sequence["InductionScore"]) -> list[tuple[str, ...]]:
    header: tuple[str, ...] = ("dataset", "task", "words covered", "instances", "senses a word")
    return [(*header, "ARI", "95% interval")] + [
        (
            r.dataset,
            r.task,
            f"{r.covered}/{r.words}",
            f"{r.instances:,}",
            f"{r.senses_per_word:.1f}",
            _figure(r.ari),
            _interval(r.interval),
        )
        for r in results
    ]


def _in_context(results: Sequence["ContextScore"]) -> list[tuple[str, ...]]:
    header: tuple[str, ...] = ("dataset", "task", "gold", "covered", "AvgSimC", "MaxSimC")
    return [(*header, "words alone", "AvgSimC, covered only", "95% interval")] + [
        (
            r.dataset,
            r.task,
            str(r.gold_column),
            f"{r.covered}/{r.pairs}",
            *map(_figure, (r.spearman, r.spearman_best, r.spearman_words, r.spearman_covered)),
            _interval(r.interval),
        )
        for r in results
    ]


def _compared(results: Sequence["Score"]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [
        ("dataset", "task", "both cover", "this", "other", "difference", "95% interval", "better")
    ]
    for result in results:
        if other := result.against:
            low, high = other.interval or (0, 0)
            better = "this" if low > 0 else other.model if high < 0 else "unclear"
            figures = map(_figure, (other.score, other.other_score, other.difference))
            rows.append(
                (
                    result.dataset,
                    result.task,
                    f"{other.covered:,}",
                    *figures,
                    _interval(other.interval),
                    better,
                )
            )
    return rows


_OPENING = ("dataset", "task", "gold", "measure", "covered", "senses/words/mixed")


def _opening(result: "PairScore") -> tuple[str, ...]:
    used = "/".join(map(str, result.used.values()))
    measure = result.measure + (", weighted" if result.strategy == "weighted" else "")
    return (
        result.dataset,
        result.task,
        str(result.gold_column),
        measure,
        f"{result.covered}/{result.pairs}",
        used,
    )


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _interval(interval: tuple[float, float] | None) -> str:
    return "-" if interval is None else f"[{interval[0]:.3f}, {interval[1]:.3f}]"
