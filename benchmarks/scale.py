"""`train-gauss` on ten times the text, with nine times the vocabulary."""

import numpy as np

from benchmarks.harness import heading, ours, row
from sensevec.options import TrainingOptions
from sensevec.text.corpus import read_corpus

COPIES = 10
SHARED_WORDS = 14_000


def write_copies(corpus, path, line_break):
    """Each copy respells all but the commonest words, as new text would bring new ones."""
    with path.open("w") as file:
        for copy in range(COPIES):
            rare = [f"{token}{copy}" for token in corpus.tokens[SHARED_WORDS:]]
            spellings = np.array([*corpus.tokens[:SHARED_WORDS], *rare, line_break], object)
            for ids in np.array_split(corpus.ids, 100):
                file.write(" ".join(spellings[ids].tolist()) + " ")


def main(args, scratch):
    corpus, model = read_corpus([args.corpus], TrainingOptions(min_count=1)), scratch / "model.npz"
    large = scratch / "large.txt"
    command = "train-gauss", "-o", model, "--threads", args.threads
    ours(*command, args.corpus, "--iter", 1)  # compiles
    heading("text", "tokens", "words", "whole process", "a token", "model", "private memory")
    for name, line_break in ("as given", None), ("ten copies", "\n"), ("on one line", ""):
        if line_break is not None:
            write_copies(corpus, large, line_break)
        path, length = (
            (args.corpus, corpus.length) if line_break is None else (large, COPIES * corpus.length)
        )
        result = ours(*command, path, watch_memory=True)
        times = f"{result.seconds:.0f} s", f"{1e9 * result.seconds / length:.0f} ns"
        sizes = f"{model.stat().st_size / 1e6:,.0f} MB", f"{result.private_megabytes:,.0f} MB"
        row(name, f"{length / 1e6:.0f}M", f"{result.json['words']:,}", *times, *sizes)
