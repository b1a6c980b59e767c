"""`score --task induction` and `--task context`, against scikit-learn and SciPy."""

import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cosine
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_rand_score

import sensevec
from sensevec.evaluation.statistics import adjusted_rand_index
from tests.samples import pack, write

USES = [
    ("water1", "water2", "a"),
    ("money1", "", "b"),
    ("", "water3", "a"),
    ("money2", "money3", "c"),
]
ARI = adjusted_rand_score(["a", "b", "a", "c"], [2, 1, 2, 1])


def semeval(words=("bank.n", "water9.v", "absent.n")):
    contexts = "".join(f"{left}\t{right}\n" for left, right, _ in USES)
    keys = [f"{w} {w}.{n} {w}.{use[2]}\n" for w in words for n, use in enumerate(USES, 1)]
    return {
        "dataset.txt": "".join(f"{word} {len(USES)}\n{contexts}" for word in words),
        "key.txt": "".join(reversed(keys)),
    }


def coarse(shift=0):
    lines = (f"{bool(left) + shift}\t{left} Bank {right} .\n" for left, right, _ in USES)
    return {"bank/test.data.txt": "".join(lines), "bank/test.gold.txt": "0\n1\n0\n2\n"}


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
def test_ari_is_scikit_learns(pairs):
    first, second = zip(*pairs, strict=True)
    assert adjusted_rand_index(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_both_layouts_are_scored_with_no_flag(cli, induced, gaussians):
    folders = pack("semeval", semeval()), pack("coarse", coarse())
    first, second = cli.json(
        "score", induced, *folders, "--pairs", "uses.tsv", "--against", gaussians
    )
    assert first["ari_by_word"] == {"bank.n": pytest.approx(ARI), "water9.v": 0, "absent.n": 0}
    figures = [first[key] for key in ("words", "covered", "instances", "ari", "senses_per_word")]
    assert figures == pytest.approx([3, 2, 12, ARI / 3, 4 / 3])
    assert (second["task"], second["ari"]) == ("induction", pytest.approx(ARI))
    assert second["against"]["other_score"] == pytest.approx(ARI)
    rows = list(csv.DictReader(Path("uses.tsv").read_text().splitlines(), delimiter="\t"))
    assert [row["token"][-1] for row in rows[-4:]] == list("2121")
    for path in (
        "semeval/dataset.txt",
        "semeval/key.txt",
        "coarse/bank",
        "coarse/bank/test.data.txt",
    ):
        assert f"{ARI / (1 + 2 * ('sem' in path)):.3f}" in cli("score", induced, path).stdout


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (semeval() | {"key.txt": semeval(["bank.n"])["key.txt"]}, "no label for 'water9.v.1'"),
        (semeval(["bank.n"]) | {"key.txt": semeval()["key.txt"]}, "no context for"),
        (semeval() | {"dataset.txt": "bank.n 4\na\tb\n"}, "has 1 contexts, not 4"),
        (semeval() | {"dataset.txt": "bank.n 1\na b\n"}, "line 2"),
        (coarse(shift=1), "count from 0"),
        (coarse(shift=9), "line 1"),
        (coarse() | {"bank/test.gold.txt": "0\n"}, "1 labels for 4"),
        ({"bank/test.data.txt": "0\tbank\n"}, "Cannot read set/bank/test.gold.txt"),
        ({f"inner/{name}": text for name, text in (semeval() | coarse()).items()}, "no labelled"),
        ({"notes.txt": ""}, "no labelled uses"),
    ],
)
def test_a_damaged_set_is_refused(cli, induced, files, cause):
    assert cause in cli.error("score", induced, pack("set", files), "--task", "induction")


def test_no_file_of_a_set_is_overwritten(cli, induced):
    assert "overwrite" in cli.error(
        "score", induced, pack("set", semeval()), "--pairs", "set/key.txt"
    )


def test_context_agrees_with_the_plain_formulas(cli, induced):
    random, model = np.random.default_rng(0), sensevec.load(induced)
    ranker, lines, expected = sensevec.Disambiguator(model), [], []
    for number in range(40):
        words = random.choice(["bank", "will", "water1", "bird3"], 2)
        sides = [
            f"{a}7 <b> {w} </b> {b}8"
            for w in words
            for a, b in [random.choice(["water", "money", "bird"], 2)]
        ]
        lines.append(
            "\t".join(
                [str(number), words[0], "n", words[1], "v", *sides, f"{random.random():.3f}", "1"]
            )
        )
        one, other = (
            ranker.rank([(word, side)])[0] if word in model.senses else [(word, 1)]
            for word, side in zip(words, sides, strict=True)
        )
        near = {
            (a, b): round(1 - cosine(model[a].astype(float), model[b].astype(float)), 9)
            for a, _ in [*one, (words[0], 0)]
            for b, _ in [*other, (words[1], 0)]
        }
        average = sum(p * q * near[a, b] for a, p in one for b, q in other)
        expected.append(
            [float(lines[-1].split("\t")[-2]), average, near[one[0][0], other[0][0]], near[*words]]
        )
    lines.append("40\tbank\tn\tabsent\tn\t<b> bank </b>\t<b> absent </b>\t0.5\t1")
    gold, *scores = np.array([*expected, [0.5, -1, -1, -1]]).T
    (result,) = cli.json("score", induced, write("scws.txt", "\n".join(lines)), "--task", "context")
    assert (result["pairs"], result["covered"]) == (41, 40)
    found = [result[key] for key in ("spearman", "spearman_best", "spearman_words")]
    assert found == pytest.approx([spearmanr(gold, each)[0] for each in scores])
    assert "<b>" in cli.error("score", induced, "ws353", "--task", "context")


def test_the_published_sets_are_read_whole(induced, data):
    sets = data / "induction" / "semeval-2010", data / "induction" / "CoarseWSD-20"
    assert [(r.words, r.instances) for r in sensevec.score(induced, sets)] == [
        (100, 8915),
        (10, 8973),
    ]
    scws, options = data / "similarity" / "scws-ratings.txt", sensevec.ScoreOptions(task="context")
    assert sensevec.score(induced, scws, options)[0].pairs == 2003
