"""Reading, writing and querying 100,000 × 300 text vectors, against gensim."""

import sys

import numpy as np
from gensim.models import KeyedVectors

import sensevec
from benchmarks.harness import PEERS, best_of, compare, heading, ours, row, run, seconds_of
from sensevec.evaluation.datasets import dataset_path

ROWS, SIZE, QUERIES = 100_000, 300, 1000
PAIRS, FEW = 100_000, 5000


def main(args, scratch):
    words = sorted({word.lower() for pair in sensevec.read_dataset("ws353").pairs for word in pair})
    tokens = words + [f"word{number}" for number in range(ROWS - len(words))]
    means = np.random.default_rng(1).normal(0, 0.3, (ROWS, SIZE)).astype(np.float32)
    own, peer, path = sensevec.Embeddings(tokens, means), KeyedVectors(SIZE), scratch / "vectors"
    peer.add_vectors(tokens, means)
    read, export, search = sensevec.load, sensevec.export, sensevec.Search(own)

    heading("job", "gensim", "sensevec", "ratio")
    for name, format in ("binary", "binary"), ("text", "word2vec"):
        options = {"binary": name == "binary"}
        for job, theirs, mine in [
            (
                "write",
                lambda o=options: peer.save_word2vec_format(path, **o),
                lambda f=format: export(own, path, f),
            ),
            (
                "read",
                lambda o=options: KeyedVectors.load_word2vec_format(path, **o),
                lambda: read(path),
            ),
        ]:
            compare(f"{job} {name}", seconds_of(theirs), seconds_of(mine))
        assert np.array_equal(read(path).means, means)
    theirs = seconds_of(lambda: list(map(peer.most_similar, tokens[:QUERIES])))
    mine = seconds_of(lambda: list(search.near_each(tokens[:QUERIES])))
    compare(f"{QUERIES:,} queries on a loaded model", theirs, mine)

    script = sys.executable, PEERS / "gensim_runs.py"
    theirs, mine = run(*script, "neighbors", path, "bank"), ours("neighbors", path, "bank")
    assert theirs.json == [near["token"] for near in mine.json[0]["neighbors"]]
    compare("`neighbors`, whole process", theirs.seconds, mine.seconds)
    theirs, mine = run(*script, "score", path, dataset_path("ws353")), ours("score", path, "ws353")
    assert abs(theirs.json - mine.json[0]["spearman_covered"]) < 1e-4
    compare("`score`, whole process", theirs.seconds, mine.seconds)
    pairs, vectors = scratch / "pairs.tsv", scratch / "few.vec"
    random = np.random.default_rng(2)
    rated = zip(*random.choice(tokens[:FEW], (2, PAIRS)), random.random(PAIRS), strict=True)
    pairs.write_text("".join(f"{a}\t{b}\t{rating:.3f}\n" for a, b, rating in rated))
    export(sensevec.Embeddings(tokens[:FEW], means[:FEW]), vectors)
    theirs, mine = run(*script, "score", vectors, pairs), ours("score", vectors, pairs)
    assert abs(theirs.json - mine.json[0]["spearman_covered"]) < 1e-4
    compare(f"`score`, {PAIRS:,} pairs of {FEW:,} words", theirs.seconds, mine.seconds)
    help = best_of(5, lambda: run(sys.executable, "-m", "sensevec", "--help"))
    row("`sensevec --help`", "", f"{help.seconds:.2f} s", "")
