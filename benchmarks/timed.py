"""Time the library in a process of its own, and print the seconds as JSON.

text CORPUS MODEL.npz OPTIONS_AS_JSON
batches COVARIANCE ENERGY WORDS PAIRS.npy
"""

import json
import sys
import time
from contextlib import contextmanager

import numpy as np

import sensevec


class Stopwatch(sensevec.Progress):
    def __init__(self):
        self.rates = []

    @contextmanager
    def task(self, description, total, unit):
        start = time.perf_counter()
        yield lambda amount: None
        if description.startswith("Pass"):
            self.rates.append(total / (time.perf_counter() - start))
            self.tokens = total


def on_text(corpus, model, settings):
    options, watch = sensevec.GaussianOptions(**json.loads(settings)), Stopwatch()
    sensevec.train_gauss(["some text to compile on"] * 100, None, options)
    sensevec.train_gauss(corpus, model, options, progress=watch)
    return {"tokens": watch.tokens, "rate": 1 / np.mean(np.reciprocal(watch.rates))}


def on_batches(covariance, energy, words, pairs):
    model = sensevec.GaussianEmbedding(int(words), 100, covariance, energy_type=energy)
    batches = np.load(pairs)
    model.train_batch(batches[0, :1])  # compiles
    start = time.perf_counter()
    for batch in batches:
        model.train_batch(batch)
    return time.perf_counter() - start


if __name__ == "__main__":
    print(json.dumps({"text": on_text, "batches": on_batches}[sys.argv[1]](*sys.argv[2:])))
