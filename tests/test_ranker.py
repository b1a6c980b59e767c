"""The ranker's compiled code, against plain NumPy."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensevec import GaussianOptions, Tagger, load, train_gauss
from sensevec.ranker import views
from sensevec.ranker.entries import Entries
from sensevec.ranker.features import Candidates, Places, weigh
from sensevec.ranker.tables import Ranker
from sensevec.ranker.views import DOCUMENT_BREAK, WINDOWS
from sensevec.ranker.weights import FEATURES, FIRST, HIDDEN, Weights, default_weights
from sensevec.training.senses import learning
from sensevec.training.senses.recipe import Recipe
from tests.reference import finite_differences
from tests.samples import MONEY, RIVER, SIZE, write


@pytest.fixture(scope="module")
def opened(all_senses):
    model = load(all_senses)
    return model, (entries := Entries.of_model(model)), Ranker.kept_in(model, entries)


def plain_views(words, ids, place):
    own, result = words.word_of[ids[place]], []
    for view, (name, window) in enumerate(WINDOWS.items()):
        stops, summed = [DOCUMENT_BREAK] if name == "document" else [DOCUMENT_BREAK, -1], 0.0
        for side in ids[:place][::-1][: window.before], ids[place + 1 :][: window.after]:
            for distance, id in enumerate(side, 1):
                if id in stops:
                    break
                word = words.word_of[id] if id >= 0 else 0
                if name != "document" or word != own:
                    summed += (
                        words.weights[word, view]
                        / distance**window.fading
                        * words.vectors[word].astype(float)
                    )
        result.append(np.zeros(words.vectors.shape[1]) + summed / (np.linalg.norm(summed) or 1))
    has_context = result[list(WINDOWS).index("document")].any()
    return np.array(result) - has_context * words.centres


@given(st.integers(0, 99), st.sampled_from([0, 0.002, 0.1]), st.sampled_from([0.003, 0.5]))
def test_views(opened, seed, breaks, density):
    words, random = opened[2].words, np.random.default_rng(seed)
    ids = random.integers(-1, len(words.word_of), 900).astype(np.int32)
    ids[random.random(900) < breaks] = DOCUMENT_BREAK
    places = np.flatnonzero((random.random(900) < density) & (ids >= 0))[-12:]
    sums = np.zeros((len(places), *words.centres.shape), np.float32)
    views.add_views(words, ids, places, np.arange(len(places)), sums)
    for place, found in zip(places, sums, strict=True):
        assert found == pytest.approx(plain_views(words, ids, place), abs=1e-5)


def random_weights(random):
    shapes = FEATURES, (FEATURES, HIDDEN), HIDDEN, HIDDEN
    return Weights(*(random.normal(0, 0.2, shape).astype(np.float32) for shape in shapes))


def plain_log_odds(weights, features):
    return (
        features @ weights.linear
        + np.maximum(features @ weights.hidden + weights.bias, 0) @ weights.output
    )


def test_features_and_probabilities(opened, text):
    model, entries, ranker = opened
    ranker = ranker._replace(weights=random_weights(np.random.default_rng(1)))
    ids = np.int32([model.find(word) for word in ("water1", "water2", "bank", "money3", "water1")])
    asked = np.int32(entries.of_lemma("bank"))
    none = np.zeros(2, np.float32)
    places = Places(ids, np.array([2]), np.array([3]), none[:1], np.array([0, 2]), asked, none)
    senses = Candidates.at(places, entries.starts).senses
    chances, best = weigh(ranker, places, features := np.zeros((3, FEATURES), np.float32))

    odds = np.exp(plain_log_odds(ranker.weights, features) + ranker.glossary.rank_odds[senses])
    assert chances == pytest.approx(odds / odds.sum(), abs=1e-5)
    assert best.tolist() == [[senses[odds.argmax()], odds.argmax()]]

    river, (_, usage, glossary, _) = entries.rows[senses].tolist().index(model.find(RIVER)), ranker
    own, seen = features[river], plain_views(ranker.words, ids, 2)
    prototypes = usage.prototypes[usage.prototype_rows[senses[river]]] / 127
    assert own[: FIRST["gloss"]] == pytest.approx((prototypes * seen).sum(axis=2).ravel(), abs=1e-5)
    glosses = glossary.glosses[glossary.meanings[senses[river]]] / 127
    assert own[FIRST["gloss"] :][:6] == pytest.approx((glosses @ seen[:2].T).ravel(), abs=1e-5)
    assert (own[FIRST["overlap"] :][:2] > 0).all()  # its gloss quotes `water1 water2`
    tokens = text.read_text().split()
    after_water2 = Counter(b for a, b in pairwise(tokens) if a == "water2")[RIVER]
    share = (tokens.count(RIVER) + 0.5) / (tokens.count(RIVER) + tokens.count(MONEY) + 1)
    assert own[FIRST["collocation"]] == pytest.approx(
        np.log((after_water2 + 0.5) / (share * after_water2 + 0.5)), abs=1e-5
    )


def test_a_step_of_learning_matches_finite_differences():
    random = np.random.default_rng(1)
    weights, features = random_weights(random), random.normal(0, 0.5, (4, FEATURES)).astype("f4")
    exact = Weights(*(each.astype(float) for each in weights))

    def loss():
        odds = np.exp(plain_log_odds(exact, features))
        return -np.log(odds[2] / odds.sum()) - np.log(odds[2] / odds[1:3].sum())

    choice, rate = np.array([[0, 4, 1, 3, 2, 0]]), 1e-4
    assert learning._descend(weights, features, choice, np.full(2, rate), 0.0) == pytest.approx(
        loss()
    )
    for moved, before in zip(weights, exact, strict=True):
        assert (before - moved) / rate == pytest.approx(finite_differences(loss, before), abs=3e-3)


def test_weights_are_learnt_where_there_are_enough_examples(opened):
    """Here the commoner sense never follows `money`, whatever else is in the sentence."""
    random = np.random.default_rng(1)
    lines = []
    for lemma in random.integers(40, size=2 * Recipe.least_lessons):
        topic, rare = random.choice(["water", "bird"]), random.random() < 0.3
        others = " ".join(f"{topic}{n}" for n in random.integers(9, size=6))
        lines.append(f"{others} {'money' if rare else 'coin'} w{lemma}_ind:{1 + rare}\n")
    options = GaussianOptions(size=SIZE, threads=1)
    model = train_gauss(write("many.txt", "".join(lines)), None, options)
    assert model.arrays["ranker_output"].any()
    assert np.array_equal(opened[2].weights.linear, default_weights().linear)
    (tag,) = Tagger(model).tag("bird1 bird2 money w9")
    assert (tag.token, tag.probability) == ("w9_ind:2", pytest.approx(1, abs=0.03))
    again = train_gauss("many.txt", None, options)
    assert all(np.array_equal(array, again.arrays[name]) for name, array in model.arrays.items())
