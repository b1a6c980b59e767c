"""Inputs that nothing was tuned to, against gensim's fastest trainer on the same text."""

from itertools import islice

from xopen import xopen

from benchmarks.harness import gensim, heading, ours, row

TOKENS = 8_000_000
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз")


def lines_of(tokens, length):
    return "\n".join(" ".join(tokens[at : at + length]) for at in range(0, len(tokens), length))


def main(args, scratch):
    with args.corpus.open() as lines:
        tokens = list(islice((token for line in lines for token in line.split()), TOKENS))
    usual = lines_of(tokens, 80)
    cases = [
        ("lines of 80 tokens", "a.txt", usual, 100),
        ("50 dimensions", "a.txt", usual, 50),
        ("300 dimensions", "a.txt", usual, 300),
        ("lines of 3 tokens", "a.txt", lines_of(tokens, 3), 100),
        ("one line", "a.txt", " ".join(tokens), 100),
        ("Cyrillic", "a.txt", usual.translate(CYRILLIC), 100),
        ("gzip", "a.txt.gz", usual, 100),
        ("10,000 tokens", "a.txt", lines_of(tokens[:10_000], 80), 100),
    ]
    heading("text, 2 passes", "gensim CBOW", "`train`", "ratio", "`train-gauss`", "ratio")
    tiny = scratch / "tiny.txt"
    tiny.write_text(cases[-1][2])
    for name, file, text, size in cases:
        with xopen(scratch / file, "w", encoding="utf-8") as stream:
            stream.write(text)
        flags = "-o", scratch / "model", "--size", size, "--iter", 2, "--threads", args.threads
        ours("train-gauss", tiny, *flags)  # compiles
        settings = {"vector_size": size, "epochs": 2, "workers": args.threads, "sample": 1e-4}
        peer, _ = gensim(scratch / file, scratch / "peer", **settings)
        own = (
            ours(command, scratch / file, *flags).seconds for command in ("train", "train-gauss")
        )
        row(name, f"{peer:.1f} s", *(c for s in own for c in (f"{s:.1f} s", f"{peer / s:.1f}×")))
