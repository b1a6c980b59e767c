from itertools import product
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cosine
from sklearn.metrics import average_precision_score, precision_recall_curve

from sensevec import Embeddings, ScoreOptions, export, load, read_dataset, score
from sensevec.evaluation import statistics
from sensevec.evaluation.datasets import dataset_path
from tests.reference import cost
from tests.samples import write

WS353 = read_dataset("ws353")
WORDS = sorted({word.lower() for pair in WS353.pairs for word in pair})


def random_model(tokens, seed=1):
    rng = np.random.default_rng(seed)
    means, variances = rng.normal(size=(2, len(tokens), 6)).astype(np.float32)
    return Embeddings(tokens, means, np.exp(variances), rng.integers(1, 99, len(tokens)))


def test_words_score_as_in_gensim():
    export(random_model([*(word.title() for word in WORDS[:50]), *WORDS[50:380]]), "a.vec")
    _, expected, missing = KeyedVectors.load_word2vec_format("a.vec").evaluate_word_pairs(
        dataset_path("ws353")
    )
    (result,) = score("a.vec", "ws353")
    assert result.spearman_covered == pytest.approx(expected.statistic, abs=1e-4)
    assert result.covered / result.pairs == pytest.approx(1 - missing / 100)


@pytest.mark.parametrize("measure", ["cosine", "kl", "ip"])
@pytest.mark.parametrize("strategy", ["max", "weighted"])
@pytest.mark.parametrize("use", ["senses", "words"])
def test_senses_score_as_in_plain_scipy(measure, strategy, use):
    senses = {w: [f"{w.title()}_bn:0000000{n}n" for n in range(i % 3)] for i, w in enumerate(WORDS)}
    model = random_model([*WORDS[::2], *(sense for each in senses.values() for sense in each)])

    def rows(word):
        own = [word] if word in model.tokens else []
        tokens = (senses[word] or own) if use == "senses" else (own or senses[word])
        return list(map(model.tokens.index, tokens))

    def similarity(a, b):
        if measure == "cosine":
            return 1 - cosine(model.means[a].astype(float), model.means[b].astype(float))
        return -cost(
            measure, model.means[a], model.variances[a], model.means[b], model.variances[b]
        )

    def pair_score(first, second):
        if not (both := list(product(rows(first.lower()), rows(second.lower())))):
            return -np.inf
        each, weights = [similarity(*b) for b in both], [model.counts[list(b)].prod() for b in both]
        return max(each) if strategy == "max" else np.average(each, weights=weights)

    scores = np.array([pair_score(*pair) for pair in WS353.pairs])
    covered = np.isfinite(scores)
    (result,) = score(model, "ws353", ScoreOptions(measure=measure, strategy=strategy, use=use))
    assert result.covered == covered.sum() == sum(result.used.values())
    assert result.spearman == pytest.approx(stats.spearmanr(WS353.gold, scores)[0], abs=1e-4)
    assert result.spearman_covered == pytest.approx(
        stats.spearmanr(WS353.gold[covered], scores[covered])[0], abs=1e-4
    )


def test_the_manuals_example(cli):
    angles = np.arccos([0.452, 0.784, 0.643])
    rows = [f"{word}_bn:00000001n 1 0" for word in ("tiger", "book", "computer")]
    rows += [
        f"{w} {np.cos(a)} {np.sin(a)}"
        for w, a in zip(("cat", "paper", "keyboard"), angles, strict=True)
    ]
    pairs = "tiger cat 7.35\nbook paper 7.46\ncomputer keyboard 7.62\n"
    files = (
        write("a.vec", "\n".join([*rows, "tiger_bn:00000002n -1 0"])),
        write("set", pairs + "x y 1"),
    )
    (result,) = cli.json("score", *files, "--pairs", "pairs.tsv")
    assert (result["spearman_covered"], result["spearman"]) == pytest.approx((0.5, 0.8))
    assert result["used"] == {"senses": 0, "words": 0, "mixed": 3}
    _, first, *_, last = (line.split("\t") for line in Path("pairs.tsv").read_text().splitlines())
    assert (float(first[4]), *first[5:]) == (pytest.approx(0.452), "tiger_bn:00000001n", "cat")
    assert last == ["set", "x", "y", "1", "", "", ""]


@given(
    st.lists(
        st.tuples(st.booleans(), st.integers(0, 4), st.integers(0, 3)), min_size=2, max_size=25
    )
)
def test_weighted_statistics_equal_those_of_repeated_pairs(rows):
    labels, scores, weights = np.array([(True, 0, 1), (False, 1, 1), *rows], float).T
    y, x = np.repeat(labels, weights.astype(int)), np.repeat(scores, weights.astype(int))
    precision, recall, _ = precision_recall_curve(y, x)
    expected = {
        statistics.spearman: stats.spearmanr(y, x)[0],
        statistics.average_precision: average_precision_score(y, x),
        statistics.best_f1: max(2 * precision * recall / np.maximum(precision + recall, 1e-9)),
    }
    for statistic, value in expected.items():
        assert statistic(labels, scores)(weights[None])[0] == pytest.approx(value)


def test_the_interval_agrees_with_scipy():
    rng = np.random.default_rng(1)
    gold = rng.normal(size=200)
    scores = gold + rng.normal(size=200)
    expected = stats.bootstrap(
        (gold, scores),
        lambda a, b: stats.spearmanr(a, b)[0],
        paired=True,
        n_resamples=1000,
        method="percentile",
        rng=rng,
    )
    assert statistics.interval(statistics.spearman(gold, scores), 200) == pytest.approx(
        expected.confidence_interval, abs=0.02
    )


def test_the_interval_of_a_large_set_agrees_with_theory():
    """Without correlation, Spearman's variance is 1 / (n − 1)."""
    gold, scores = np.random.default_rng(1).normal(size=(2, 60_000))
    middle, half = stats.spearmanr(gold, scores)[0], 1.96 / 59_999**0.5
    assert statistics.interval(statistics.spearman(gold, scores), 60_000) == pytest.approx(
        (middle - half, middle + half), abs=0.0015
    )


def test_against_uses_the_pairs_that_both_cover(cli):
    model = random_model(WORDS)
    export(model, "a.vec")
    export(Embeddings(WORDS[:300], model.means[:300]), "part.vec")
    export(random_model(WORDS, seed=2), "other.vec")
    same = cli.json("score", "a.vec", "ws353", "--against", "part.vec")[0]["against"]
    assert same["covered"] == score("part.vec", "ws353")[0].covered
    assert (same["difference"], same["interval"]) == (0, [0, 0])
    assert "unclear" in cli("score", "a.vec", "ws353", "--against", "other.vec").stdout


def test_entailment(cli):
    means, variances = (
        np.float32([[0, 1], [0.2, 1], [3, 0], [0, 1.5]]),
        np.float32([[0.1], [1], [0.1], [0.5]]),
    )
    model = Embeddings(["dog", "animal", "car", "pet"], means, variances, np.array([5, 9, 7, 2]))
    path = write("set", "dog animal True\ndog pet True\nanimal dog False\ndog car False\nx y True")
    (result,) = score(model, path)
    assert (result.task, result.measure, result.covered) == ("entailment", "kl", 4)
    assert (result.ap, result.f1, result.direction) == (1, 1, 1)
    assert result.baselines["always_true"] == {
        "ap": 0.5,
        "f1": pytest.approx(2 / 3),
        "direction": None,
    }
    assert result.baselines["cosine"]["ap"] == pytest.approx(5 / 6)
    assert result.baselines["frequency"]["direction"] == 0.5
    graded = write("graded", "dog animal 9\nanimal dog 3\ndog car 0.5")
    assert score(model, graded, ScoreOptions(task="entailment"))[0].spearman == pytest.approx(1)
    export(model, "points.vec")
    assert "always true" in cli("score", "points.vec", path, graded).stdout
    assert "needs variances" in cli.error("score", "points.vec", path, "--measure", "kl")


def test_no_coverage_is_no_score(cli, gaussians):
    labels = write("labels", "a b yes\nb c no")
    graded, labelled = cli.json(
        "score", gaussians, write("set", "a b 1\nb c 2"), labels, "--strategy", "weighted"
    )
    assert graded["covered"] == labelled["covered"] == 0
    assert graded["spearman"] is graded["spearman_covered"] is labelled["ap"] is None


def test_semcor_end_to_end(cli, data):
    wordnet = "--wordnet", data / "wordnet-3.0.tar.xz"
    report = cli.json("parse", "semcor", "-i", data / "semcor.tar.gz", "-o", "semcor.txt", *wordnet)
    assert (report["sentences"], report["placed"]) == (37_176, 217_264)
    cli.json("train", "semcor.txt", "-o", "points.vec", "--iter", 1)
    cli.json("train-gauss", "semcor.txt", "-o", "gaussians.npz", "--iter", 2)
    cli.json("export", "gaussians.npz", "-o", "gaussians.vec", "--senses-only")
    glosses = [
        each.get("gloss") for each in cli.json("neighbors", "gaussians.npz", "bank", *wordnet)
    ]
    assert "sloping land (especially the slope beside a body of water)" in glosses

    for name in "points.vec", "gaussians.vec":
        vectors, senses = KeyedVectors.load_word2vec_format(name), {}
        assert vectors.index_to_key == load(name).tokens
        for key in vectors.index_to_key:
            senses.setdefault(key.rpartition("_")[0], []).append(vectors[key].astype(float))
        combinations = (
            product(senses.get(a.lower(), []), senses.get(b.lower(), [])) for a, b in WS353.pairs
        )
        scores = [max((1 - cosine(*both) for both in each), default=-1) for each in combinations]
        expected = stats.spearmanr(WS353.gold, np.round(scores, 12))[0]
        assert cli.json("score", name, "ws353")[0]["spearman"] == pytest.approx(expected, abs=1e-4)


def test_the_frequency_baseline_counts_words_and_not_their_senses():
    tokens = ["dog", "animal", "dog_bn:00000001n", "animal_bn:00000002n"]
    model = Embeddings(tokens, np.eye(4), np.ones((4, 1)), np.array([50, 90, 9, 1]))
    path = write("set", "dog animal yes\nanimal dog no")
    assert score(model, path)[0].baselines["frequency"]["direction"] == 1
    assert "frequency" not in score(model.only_senses(), path)[0].baselines
