"""`train` against sense-embedding, and against a bare gensim script."""

from itertools import product

from benchmarks.harness import first_lines, gensim, heading, ours, quality, row, run

SCORES = "WS-353", "SimLex", "MEN", "mean"


def main(args, scratch):
    output = scratch / "vectors.vec"
    train = "train", "-o", output, "--threads", args.threads
    ours(*train, first_lines(args.corpus, 200, scratch / "small.txt"))  # compiles

    def record(name, seconds, own=None):
        row(
            name,
            f"{seconds:.1f} s",
            f"{seconds / own:.1f}×" if own else "",
            *quality(output, args.men),
        )
        return seconds

    heading("Wikipedia, whole process", "time", "ratio", *SCORES)
    own = record("`train`", ours(*train, args.corpus).seconds)
    script = args.peer_python, args.sense_embedding / "code/train.py"
    record("sense-embedding", run(*script, args.corpus, "-o", output, "--size", 100).seconds, own)

    heading("the other text, whole process", "time", "ratio", *SCORES)
    for model, arch in product(("w2v", "ft"), ("cbow", "skipgram")):
        flags = "-m", model, "--arch", arch
        own = record(f"`train {' '.join(flags)}`", ours(*train, args.other_corpus, *flags).seconds)
        # Its defaults, but for word2vec's rate for CBOW and a thinning that makes it faster.
        settings = {"sample": 1e-4} | ({"alpha": 0.05} if arch == "cbow" else {"sg": 1})
        settings |= {"bucket": 2_000_000} if model == "ft" else {}
        seconds, feed = gensim(args.other_corpus, output, workers=args.threads, **settings)
        record(f"gensim, {feed}", seconds, own)
