"""Embed WordNet's nouns so that each synset's Gaussian lies inside those of its hypernyms.

Usage: python examples/wordnet_hierarchy.py WORDNET [OUTPUT.npz]
"""

import sys
from functools import cache

import numpy as np

from sensevec import GaussianEmbedding
from sensevec.wordnet import WordNet

PASSES = 20
HELD_OUT = 4000
ONE_TABLE = 2


def hypernym_pairs(wordnet):
    """The name of each synset, and every (ancestor, descendant) pair of ids."""
    synsets = dict(wordnet.all_synsets("n"))
    ids = {synset: number for number, synset in enumerate(synsets)}

    @cache
    def ancestors(synset):
        parents = synsets[synset].related("@", "@i")
        return frozenset(parents).union(*map(ancestors, parents))

    pairs = [(ids[above], ids[synset]) for synset in synsets for above in ancestors(synset)]
    names = [f"{entry.lemmas[0]}_{synset}" for synset, entry in synsets.items()]
    return names, np.array(sorted(pairs), np.uint32)


def examples(pairs, size, rng):
    """Each true pair, against a copy with one id replaced at random or, at times, its reverse."""
    true = rng.permutation(pairs)
    false = true.copy()
    false[np.arange(len(true)), rng.integers(2, size=len(true))] = rng.integers(
        size, size=len(true)
    )
    reverse = rng.random(len(true)) < 0.2
    false[reverse] = true[reverse, ::-1]
    return np.column_stack([true, false, np.full(len(true), ONE_TABLE, np.uint32)])


def main(wordnet, output=None):
    rng = np.random.default_rng(1)
    names, pairs = hypernym_pairs(WordNet(wordnet))
    held_out, known = np.split(rng.permutation(pairs), [min(HELD_OUT, len(pairs) // 10)])

    # energy(a, b) is −KL(b ‖ a), so training on (ancestor, descendant) puts the second inside.
    model = GaussianEmbedding(
        len(names), 50, energy_type="KL", eta={"mu": 1, "sigma": 0.05}, Closs=50, sigma_max=100
    )
    for number in range(1, PASSES + 1):
        loss = model.train_batch(examples(known, len(names), rng))
        print(f"Pass {number}: loss {loss:.3f}", file=sys.stderr)

    direction = np.mean([model.energy(a, b) > model.energy(b, a) for a, b in held_out])
    true = set(map(tuple, pairs.tolist()))
    trial = [
        row for row in examples(held_out, len(names), rng).tolist() if tuple(row[2:4]) not in true
    ]
    ranking = np.mean([model.energy(a, b) > model.energy(c, d) for a, b, c, d, _ in trial])
    print(f"Trained on {len(known):,} hypernym pairs. Of {len(held_out):,} held out:")
    print(f"  KL gives the direction of {direction:.1%}")
    print(f"  KL prefers {ranking:.1%} to a false pair made from them")
    if output:
        model.save(output, vocab=names.__getitem__)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
