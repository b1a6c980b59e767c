"""The last stage of a run: from trained words to senses of any kind, and their ranker."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sensevec.arrays import as_blob
from sensevec.model.table import GaussianTable, Start
from sensevec.options import GaussianOptions
from sensevec.progress import Progress
from sensevec.runtime.memory import return_freed_memory, without_cycle_collection
from sensevec.runtime.threads import usable_threads
from sensevec.text.corpus import Corpus
from sensevec.training.gaussian.nesting import Nesting, nest_senses
from sensevec.training.gaussian.senses import bound_means, start_senses, train_senses
from sensevec.training.induction.recipe import Splitting
from sensevec.training.induction.senses import induce_senses
from sensevec.training.senses.carrying import Earlier
from sensevec.training.senses.descriptions import Descriptions
from sensevec.training.senses.examples import Examples, find_examples
from sensevec.training.senses.recipe import FOR_INDUCED, Recipe
from sensevec.training.senses.sources import other_wordnet_senses
from sensevec.training.senses.stage import SenseStage
from sensevec.training.senses.usage import UsageMaker
from sensevec.wordnet.inventory import Inventory


@without_cycle_collection()
def fit_senses(
    table: GaussianTable,
    options: GaussianOptions,
    corpus: Corpus,
    inventory: Inventory | None,
    earlier: Earlier | None,
    progress: Progress,
) -> dict[str, np.ndarray]:
    """Return the arrays that choosing and explaining senses need."""
    induced = None
    if options.senses == "induced":
        induced = induce_senses(table, corpus, options, Splitting(), earlier, progress)
        return_freed_memory()
    elif inventory is not None and options.senses == "wordnet":
        table.add_tokens(other_wordnet_senses(inventory, table.tokens), options, Start(0))
    is_word = np.pad(corpus.is_word, (0, len(table.tokens) - len(corpus.tokens)))
    if is_word.all():
        return {}

    with progress.task("Fitting senses", 4, "steps") as advance:
        described = Descriptions(table.tokens, is_word, table.counts, inventory)
        rows, means = described.entries.rows, table.words["mean"]
        if induced is None:
            recipe, examples = Recipe(), find_examples(corpus, rows, options.seed)
        else:
            recipe = FOR_INDUCED
            examples = Examples.of_rows(corpus.ids, induced.places, induced.rows, rows)
        start_senses(table, options, described)
        advance(1)
        stage = SenseStage(examples, described, means, table.counts, options, recipe, earlier)
        advance(1)

        def place() -> UsageMaker:
            usage = stage.place()
            bound_means(means, rows, options)
            train_senses(table, options, corpus, described, examples, recipe)
            if options.senses == "wordnet":
                nest_senses(table, options, described, Nesting())
            elif options.senses == "induced":
                means[rows] = stage.near_words(means[rows])
                bound_means(means, rows, options)
            return usage

        with ThreadPoolExecutor(min(usable_threads(options.threads), 2)) as pool:
            taught, usage = pool.submit(stage.teach), pool.submit(place)
            for work in taught, usage:
                work.result()
                advance(1)
        return_freed_memory()
        arrays = stage.arrays(usage.result(), taught.result())
    return arrays | ({} if induced is None else {"glosses": as_blob(induced.glosses)})
