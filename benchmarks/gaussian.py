"""`train-gauss` against word2gauss and gensim, at 100 dimensions and window 5."""

import json
import sys
from functools import partial
from itertools import product

import numpy as np

import sensevec
from benchmarks.harness import (
    NATIVE,
    PEERS,
    WIDE_SETS,
    compare,
    first_lines,
    gensim,
    heading,
    ours,
    quality,
    row,
    run,
)

VARIANTS = list(product(("spherical", "diagonal"), ("ip", "kl")))
PEER_DEFAULT, PEER_PASSES = ("spherical", "kl"), 3  # its other variants make one pass
BATCH_ROWS, BATCHES = 15_000, 600
SCORES = "WS-353", "SimLex", "MEN", "mean", "Baroni AP"


def main(args, scratch):
    tokens, curves = variants(args, scratch)
    batches(args, tokens, scratch)
    heading("text", "whole process", "passes", "time", "ratio", *SCORES)
    whole_processes(args, "other", args.other_corpus, [5], scratch)
    curves |= whole_processes(args, "Wikipedia", args.corpus, [1, 3, 5], scratch)
    if args.plot:
        draw(curves, args.plot)


def figures(model, args):
    return [*quality(model, args.men), sensevec.score(model, args.baroni)[0].ap]


def timed(*arguments, instructions):
    return run(sys.executable, "-m", "benchmarks.timed", *arguments, instructions=instructions).json


def word2gauss(args, mode, *arguments, instructions):
    checkout = args.word2gauss if instructions == NATIVE else args.word2gauss_avx2
    return run(args.peer_python, PEERS / "word2gauss_runs.py", mode, checkout, *arguments).json


def variants(args, scratch):
    """Tokens a second under each instruction set, and the scores under the first."""
    heading("variant", "instructions", "word2gauss", "sensevec", "ratio", "`--sample 0`", "ratio")
    model, names, scores, curve = scratch / "model.npz", scratch / "tokens.txt", [], []
    for (covariance, energy), instructions in product(VARIANTS, WIDE_SETS):
        name, is_scored = f"{covariance} {energy}", instructions == WIDE_SETS[0]
        options = {"covariance": covariance, "energy": energy, "threads": args.threads}
        unthinned, own = (
            timed("text", args.corpus, model, json.dumps(each), instructions=instructions)
            for each in (options | {"sample": 0, "iter": 1}, options)
        )
        names.write_text("\n".join(tokens := sensevec.load(model).tokens))
        passes = PEER_PASSES if is_scored and (covariance, energy) == PEER_DEFAULT else 1
        inputs = covariance, energy, args.threads, args.corpus, names, passes, scratch / "peer"
        seconds = word2gauss(args, "text", *inputs, instructions=instructions)
        peer = own["tokens"] / np.mean(seconds)
        rates = (f"{r['rate'] / 1e6:.1f}M | {r['rate'] / peer:.1f}×" for r in (own, unthinned))
        row(name, instructions, f"{peer / 1e6:.2f}M", *rates)
        if is_scored:
            theirs = [
                figures(saved(scratch / f"peer{n + 1}.npz", tokens), args) for n in range(passes)
            ]
            scores += [
                (name, "word2gauss", passes, *theirs[-1]),
                (name, "sensevec", 5, *figures(model, args)),
            ]
            if passes > 1:
                curve = list(zip(np.cumsum(seconds), (each[3] for each in theirs), strict=True))
    heading("variant", "trainer", "passes", *SCORES)
    for cells in scores:
        row(*cells)
    return tokens, {"word2gauss": curve}


def saved(path, tokens):
    with np.load(path) as arrays:
        return sensevec.Embeddings(
            tokens, *(arrays[name][: len(tokens)] for name in ("mu", "sigma"))
        )


def whole_processes(args, text, corpus, passes, scratch):
    settings = {"sg": 1, "vector_size": 100, "window": 5, "sample": 1e-4, "epochs": 5}
    peer, feed = gensim(corpus, scratch / "peer.vec", workers=args.threads, **settings)
    scores = figures(scratch / "peer.vec", args)
    row(text, f"gensim skip-gram, {feed}", 5, f"{peer:.1f} s", "", *scores)
    curves, model = {"gensim skip-gram": [(peer, scores[3])]}, scratch / "model.npz"
    small = first_lines(corpus, 200, scratch / "small.txt")
    for instructions in WIDE_SETS:
        name = f"sensevec, {instructions}"
        train = partial(
            ours, "train-gauss", "-o", model, "--threads", args.threads, instructions=instructions
        )
        train(small)  # compiles
        for count in passes if instructions == WIDE_SETS[0] else passes[-1:]:
            seconds, scores = train(corpus, "--iter", count).seconds, figures(model, args)
            row(text, name, count, f"{seconds:.1f} s", f"{peer / seconds:.0f}×", *scores)
            curves.setdefault(name, []).append((seconds, scores[3]))
    return curves


def batches(args, tokens, scratch):
    pairs, rows, path = [], 0, scratch / "pairs.npy"
    with args.corpus.open() as lines:
        for batch in sensevec.iter_pairs(lines, sensevec.Vocabulary(tokens, seed=1)):
            pairs.append(batch)
            if (rows := rows + len(batch)) >= BATCH_ROWS * BATCHES:
                break
    even = np.concatenate(pairs)[: min(rows // BATCH_ROWS, BATCHES) * BATCH_ROWS]
    np.save(path, even.reshape(-1, BATCH_ROWS, 5))
    heading(f"`train_batch`, {len(even):,} rows", "word2gauss", "sensevec", "ratio")
    for variant, instructions in product(VARIANTS, WIDE_SETS):
        inputs = "batches", *variant, len(tokens), path
        (peer,) = word2gauss(args, *inputs, instructions=instructions)
        compare(
            f"{' '.join(variant)}, {instructions}", peer, timed(*inputs, instructions=instructions)
        )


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
