"""`train-gauss` against an earlier release; on one thread; beside a busy process; and compiling."""

import subprocess
import sys
from functools import partial
from itertools import product

import numpy as np

import sensevec
from benchmarks import harness
from benchmarks.harness import WIDE_SETS, best_of, compare, first_lines, heading, ours, quality, row

SEEDS = 1, 2, 3


def main(args, scratch):
    small, model = first_lines(args.corpus, 200, scratch / "small.txt"), scratch / "model.npz"
    train = partial(ours, "train-gauss", "-o", model, "--threads", args.threads)
    versions(args, train, small, model)
    cores(args, partial(train, args.corpus, instructions=WIDE_SETS[0]))
    heading("on 200 lines", "the release", "sensevec", "ratio")
    harness.ENVIRONMENT["NUMBA_CACHE_DIR"] = str(scratch / "cache")
    for name, times in ("the first run, which compiles", 1), ("later runs", 3):
        runs = (partial(train, small, checkout=checkout) for checkout in (args.release, None))
        compare(name, *(best_of(times, each).seconds for each in runs))
    del harness.ENVIRONMENT["NUMBA_CACHE_DIR"]


def versions(args, train, small, model):
    """The two take turns. Under the first instruction set they do so for each seed."""
    heading("whole process", "the release", "sensevec", "ratio")
    checkouts, scores = {"the release": args.release, "sensevec": None}, {}
    cases = [*product(("spherical", "diagonal"), WIDE_SETS), ("spherical", "SSE4")]
    for covariance, instructions in cases:
        is_scored, seconds = instructions == WIDE_SETS[0], {}
        for seed, (name, checkout) in product(SEEDS if is_scored else SEEDS[:1], checkouts.items()):
            flags = "--covariance", covariance, "--seed", seed
            own = partial(train, *flags, checkout=checkout, instructions=instructions)
            own(small)  # compiles
            seconds.setdefault(name, []).append(own(args.corpus).seconds)
            if is_scored:
                baroni, hyperlex = sensevec.score(model, [args.baroni, args.hyperlex])
                found = [*quality(model, args.men), baroni.ap, hyperlex.spearman_covered]
                scores.setdefault(f"{covariance}, {name}", []).append(found)
        compare(f"{covariance}, {instructions}", *map(np.median, seconds.values()))
    heading(
        "mean (and range) over seeds", "WS-353", "SimLex", "MEN", "mean", "Baroni AP", "HyperLex"
    )
    for name, runs in scores.items():
        row(name, *(f"{np.mean(each):.3f} ({np.ptp(each):.3f})" for each in np.transpose(runs)))


def cores(args, train):
    heading(
        f"whole process, {WIDE_SETS[0]}",
        f"{args.threads} threads",
        "1 thread",
        "beside a busy process",
    )
    for covariance in "spherical", "diagonal":
        own = partial(train, "--covariance", covariance)
        idle, others = own().seconds, [own("--threads", 1).seconds]
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                others.append(own().seconds)
            finally:
                busy.kill()
        row(covariance, f"{idle:.1f} s", *(f"{s:.1f} s, {s / idle:.2f}×" for s in others))
