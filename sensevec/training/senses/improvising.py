"""A ranker for a model that was saved without one, from whatever it has."""

import numpy as np

from sensevec.arrays import unit
from sensevec.errors import OptionError
from sensevec.lexicon.senses import sense_lemmas
from sensevec.model.embeddings import Embeddings
from sensevec.model.gaussian import GaussianModel
from sensevec.ranker.entries import Entries
from sensevec.ranker.space import Space
from sensevec.ranker.tables import Ranker
from sensevec.ranker.views import Words
from sensevec.ranker.weights import default_weights
from sensevec.training.senses.descriptions import Descriptions
from sensevec.training.senses.evidence import Evidence
from sensevec.training.senses.examples import Examples
from sensevec.training.senses.glossary import make_glossary
from sensevec.training.senses.recipe import Recipe
from sensevec.training.senses.usage import UsageMaker, fixed_traits


def improvise_ranker(model: Embeddings) -> tuple[Entries, Ranker]:
    """One direction has to serve a sense for all its views.

    In format version 1 that is the prototype in its context row, and otherwise its own vector.
    """
    is_word, recipe = np.ones(len(model), bool), Recipe()
    is_word[[row for row, _ in sense_lemmas(model.tokens)]] = False
    if is_word.all() or not is_word.any():
        raise OptionError(
            "Choosing a sense needs a model with both senses and words. Make one with train-gauss "
            "from annotated text, --senses induced or --wordnet, or with train --keep-words."
        )
    counts = model.counts
    if counts is None:  # vector files list frequent words first, so Zipf's law can stand in
        counts = is_word * (10**9 // np.arange(1, len(model) + 1))
    described = Descriptions(model.tokens, is_word, counts, None)
    rows = described.entries.rows
    space = Space.of_words(model.means, described.word_counts)
    words = Words.among(space, model.means, described.word_counts, described.lemma_rows)

    if isinstance(model, GaussianModel):
        vectors = model.arrays["context_means"][rows]
        lengths = np.minimum(np.linalg.norm(vectors - space.centre, axis=1, keepdims=True), 0.99)
    else:
        vectors, lengths = model.means[rows], np.float32(0.9)
    sums = unit(space.place(vectors)) * (recipe.shrinkage * lengths / (1 - lengths))
    maker = UsageMaker(described, np.arange(len(rows)), recipe)
    for block in described.blocks():
        evidence = Evidence.none_of(block.senses, words)
        evidence.sums[:] = sums[block.senses, None]
        maker.add(evidence)

    none = np.zeros(0, np.int32)
    glossary = make_glossary(described, words, counts, Examples(none, none, none), recipe)
    traits = fixed_traits(described, words, glossary, np.zeros(len(rows), np.int64))
    usage = maker.make(counts[rows].astype(np.float32), traits)
    return described.entries, Ranker(words, usage, glossary, default_weights())
