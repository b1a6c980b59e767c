"""Time word2gauss as its manual uses it, and print the seconds as JSON.

text CHECKOUT COVARIANCE ENERGY THREADS CORPUS TOKENS PASSES OUTPUT_PREFIX
batches CHECKOUT COVARIANCE ENERGY WORDS PAIRS.npy
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

mode, checkout, covariance, energy, *rest = sys.argv[1:]
sys.path.insert(0, checkout)
from word2gauss import GaussianEmbedding, iter_pairs  # noqa: E402
from word2gauss.words import Vocabulary  # noqa: E402


def new_model(words):
    return GaussianEmbedding(words, 100, covariance_type=covariance, energy_type=energy.upper())


def on_text(threads, corpus, tokens, passes, prefix):
    tokens = Path(tokens).read_text().split("\n")
    vocabulary = Vocabulary({token: id for id, token in enumerate(tokens)})
    model = new_model(len(tokens))
    for number in range(1, int(passes) + 1):
        start = time.perf_counter()
        with Path(corpus).open() as lines:
            model.train(iter_pairs(lines, vocabulary), n_workers=int(threads))
        yield time.perf_counter() - start
        np.savez(f"{prefix}{number}.npz", mu=model.mu, sigma=model.sigma)


def on_batches(words, pairs):
    model, batches = new_model(int(words)), np.load(pairs)
    start = time.perf_counter()
    for batch in batches:
        model.train_batch(batch)
    yield time.perf_counter() - start


print(json.dumps(list((on_text if mode == "text" else on_batches)(*rest))))
