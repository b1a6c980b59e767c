"""`train-gauss` against word2gauss and gensim, at 100 dimensions and window 5."""

import json
import sys
import time
from contextlib import contextmanager
from itertools import islice, product

import numpy as np

import sensevec
from benchmarks import harness
from benchmarks.harness import PEERS, compare, heading, ours, quality, row, run, seconds_of

VARIANTS = list(product(("spherical", "diagonal"), ("ip", "kl")))
PEER_PASSES = {("spherical", "kl"): 3}  # its default variant; the others get one
BATCH_ROWS, BATCHES = 15_000, 600


class Stopwatch(sensevec.Progress):
    """Times the passes of a run, and everything before the first."""

    def __init__(self):
        self.start, self.reading, self.passes = time.perf_counter(), None, []

    @contextmanager
    def task(self, description, total, unit):
        start = time.perf_counter()
        yield lambda amount: None
        if description.startswith("Pass"):
            self.reading = self.reading or start - self.start
            self.passes.append(time.perf_counter() - start)
            self.tokens = total

    @property
    def rate(self):
        return self.tokens / np.mean(self.passes)


def timed_training(args, **settings):
    watch = Stopwatch()
    options = sensevec.GaussianOptions(**{"threads": args.threads} | settings)
    return sensevec.load(sensevec.train_gauss(args.corpus, None, options, progress=watch)), watch


def figures(model, args):
    return [*quality(model, args.men), sensevec.score(model, args.baroni)[0].ap]


def main(args, scratch):
    small = scratch / "small.txt"
    with args.corpus.open() as lines:
        small.write_text("".join(islice(lines, 200)))
    start_up(small, scratch)
    for covariance in "spherical", "diagonal":
        sensevec.train_gauss(small, None, sensevec.GaussianOptions(covariance=covariance))
    tokens, curves = variants(args, scratch)
    curves |= whole_processes(args, scratch, curves["word2gauss"][-1][0])
    scaling(args)
    batches(args, tokens, scratch)
    if args.plot:
        draw(curves, args.plot)


def start_up(small, scratch):
    heading("on 200 lines", "whole process")
    harness.ENVIRONMENT["NUMBA_CACHE_DIR"] = str(scratch / "cache")
    for name in "first run, which compiles", "later runs":
        row(name, f"{ours('train-gauss', small, '-o', scratch / 'small.npz').seconds:.2f} s")


def variants(args, scratch):
    heading(
        "variant",
        "trainer",
        "passes",
        "tokens/s",
        "ratio",
        "WS-353",
        "SimLex",
        "MEN",
        "mean",
        "Baroni AP",
    )
    curves = {}
    for covariance, energy in VARIANTS:
        model, watch = timed_training(args, covariance=covariance, energy=energy)
        _, unthinned = timed_training(args, covariance=covariance, energy=energy, sample=0, iter=1)
        (scratch / "tokens.txt").write_text("\n".join(model.tokens))
        passes = PEER_PASSES.get((covariance, energy), 1)
        peer = [args.peer_python, PEERS / "word2gauss_runs.py", "text", args.word2gauss]
        inputs = args.threads, args.corpus, scratch / "tokens.txt", passes, scratch / "peer"
        seconds = run(*peer, covariance, energy, *inputs).json
        scores = []
        for number in range(1, passes + 1):
            with np.load(scratch / f"peer{number}.npz") as saved:
                words = saved["mu"][: len(model)], saved["sigma"][: len(model)]
            scores.append(figures(sensevec.Embeddings(model.tokens, *words), args))
        if passes > 1:
            curves["word2gauss"] = list(
                zip(np.cumsum(seconds), (s[3] for s in scores), strict=True)
            )

        name, peer_rate = f"{covariance} {energy}", watch.tokens / np.mean(seconds)
        for trainer, made, rate, cells in [
            ("word2gauss", passes, peer_rate, scores[-1]),
            ("sensevec", len(watch.passes), watch.rate, figures(model, args)),
            ("sensevec `--sample 0`", 1, unthinned.rate, [""] * 5),
        ]:
            row(name, trainer, made, f"{rate / 1e6:.2f}M", f"{rate / peer_rate:.1f}×", *cells)
    return model.tokens, curves


def whole_processes(args, scratch, word2gauss_seconds):
    heading("whole process", "passes", "time", "WS-353", "SimLex", "MEN", "mean", "Baroni AP")
    curves = {"sensevec": []}

    def record(name, passes, seconds, model):
        scores = figures(model, args)
        curves.setdefault(name, []).append((seconds, scores[3]))
        row(name, passes, f"{seconds:.1f} s", *scores)

    model = scratch / "model.npz"
    for passes in 1, 3, 5:
        command = "train-gauss", args.corpus, "-o", model, "--iter", passes
        record("sensevec", passes, ours(*command, "--threads", args.threads).seconds, model)
    query = harness.best_of(3, lambda: ours("neighbors", model, "bank"))
    shared = {"vector_size": 100, "window": 5, "sample": 1e-4, "epochs": 5, "workers": args.threads}
    for name, own in ("gensim skip-gram", {"sg": 1}), ("gensim CBOW", {"alpha": 0.05}):
        script = (
            sys.executable,
            PEERS / "gensim_runs.py",
            "train",
            args.corpus,
            scratch / "peer.vec",
        )
        record(name, 5, run(*script, json.dumps(shared | own)).seconds, scratch / "peer.vec")

    heading("job", "peer", "sensevec", "ratio")
    (_, three, five), skip_gram = curves["sensevec"], curves["gensim skip-gram"][0]
    compare("3 passes, against word2gauss's training alone", word2gauss_seconds, three[0])
    compare("5 passes, against gensim skip-gram", skip_gram[0], five[0])
    row("`neighbors` on that model", "", f"{query.seconds:.2f} s", "")
    return curves


def scaling(args):
    heading(
        "variant", "counting and encoding", "a pass, 1 thread", f"{args.threads} threads", "ratio"
    )
    for covariance in "spherical", "diagonal", "spherical":
        one = timed_training(args, covariance=covariance, iter=1, threads=1)[1]
        many = timed_training(args, covariance=covariance, iter=1)[1]
        times = many.reading, *one.passes, *many.passes
        row(covariance, *(f"{t:.2f} s" for t in times), f"{many.rate / one.rate:.2f}×")


def batches(args, tokens, scratch):
    heading(f"`train_batch`, {BATCH_ROWS * BATCHES:,} rows", "word2gauss", "sensevec", "ratio")
    pairs, rows = [], 0
    with args.corpus.open() as lines:
        for batch in sensevec.iter_pairs(lines, sensevec.Vocabulary(tokens, seed=1)):
            pairs.append(batch)
            if (rows := rows + len(batch)) >= BATCH_ROWS * BATCHES:
                break
    even = np.concatenate(pairs)[: min(rows // BATCH_ROWS, BATCHES) * BATCH_ROWS]
    np.save(scratch / "pairs.npy", even := even.reshape(-1, BATCH_ROWS, 5))
    for covariance, energy in VARIANTS:
        peer = [args.peer_python, PEERS / "word2gauss_runs.py", "batches", args.word2gauss]
        (seconds,) = run(*peer, covariance, energy, len(tokens), scratch / "pairs.npy").json
        model = sensevec.GaussianEmbedding(len(tokens), 100, covariance, energy_type=energy)
        model.train_batch(even[0, :1])
        own = seconds_of(lambda model=model: list(map(model.train_batch, even)))
        compare(f"{covariance} {energy}", seconds, own)


def draw(curves, path):
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams["svg.fonttype"] = "none"
    figure = Figure((7, 4), layout="constrained")
    labels = {"xlabel": "seconds", "ylabel": "mean Spearman on WS-353, SimLex-999 and MEN"}
    axes = figure.add_subplot(xscale="log", **labels)
    for name, points in curves.items():
        axes.plot(*zip(*points, strict=True), marker="o", label=name)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3, which="both")
    axes.legend(loc="lower left")
    figure.savefig(path)
