"""A training run: passes over text, a checkpoint after each, and going on from a saved model."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from sensevec.errors import OptionError
from sensevec.formats.loading import Model, load_gaussian
from sensevec.formats.npz import write_model
from sensevec.io.files import StrPath, as_path, check_output
from sensevec.model.gaussian import GaussianModel, Run, Settings
from sensevec.model.table import GaussianTable, Start
from sensevec.options import GaussianOptions, flag_name
from sensevec.progress import SILENT, Advance, Progress
from sensevec.ranker.entries import Entries
from sensevec.ranker.tables import Ranker
from sensevec.runtime.memory import return_freed_memory, without_cycle_collection
from sensevec.runtime.threads import usable_threads
from sensevec.text.corpus import Corpus, read_corpus
from sensevec.text.sources import Corpora, as_sources, files_among
from sensevec.training.gaussian.checkpoints import Checkpoint
from sensevec.training.gaussian.nesting import Nesting, nest_senses
from sensevec.training.gaussian.passes import sampled_text, train_pass
from sensevec.training.gaussian.senses import copy_words, start_senses, train_senses
from sensevec.training.senses.carrying import Earlier
from sensevec.training.senses.descriptions import Descriptions
from sensevec.training.senses.improvising import improvise_ranker
from sensevec.training.senses.recipe import Recipe
from sensevec.training.senses.sources import other_spellings, other_wordnet_senses, settle_inventory
from sensevec.training.senses.stage import SenseStage
from sensevec.wordnet.inventory import Inventory

# What a model cannot change once it has rows.
_FIXED = ("size", "covariance", "keep_case", "keep_punctuation")


def train_gauss(
    corpora: Corpora,
    output: StrPath | None = None,
    options: GaussianOptions | None = None,
    *,
    resume: Model | None = None,
    wordnet: StrPath | None = None,
    map: StrPath | None = None,
    progress: Progress = SILENT,
) -> GaussianModel:
    """Learn a Gaussian for each word and sense, and save the model at `output` if given.

    Senses draw on WordNet if it is at hand, and if it is given they include all of its own, unless
    `options.senses` says otherwise. `map` links BabelNet ids to it.
    With `resume`, and that model's options unless others are given: on the text that it last saw,
    go on until `iter` passes are made in all; on other text, add its words and make `iter` more.
    """
    sources, inventory = as_sources(corpora), Inventory(wordnet, map, progress)
    target = None if output is None else as_path(output)
    if target is not None:
        check_output(target, [*files_among(sources), *inventory.paths])
    start = None if resume is None else load_gaussian(resume, progress)
    checkpoint = Checkpoint(target, start, progress)

    table, settings = _starting_point(options, start, inventory)
    aliases = other_spellings(inventory, table.tokens)
    corpus = read_corpus(sources, settings.options, progress, known=table.tokens, aliases=aliases)
    return_freed_memory()
    settings = replace(settings, run=_take_in(corpus, table, settings, start))
    if start is not None and settings.run.is_finished:
        progress.note("The model has made all its passes over this text. Raise --iter for more.")
        model = start
    else:
        adds_wordnet = settings.options.senses == "wordnet"
        record = settle_inventory(
            inventory, corpus, progress, settings.inventory, adds_wordnet=adds_wordnet
        )
        settings, earlier = replace(settings, inventory=record), _earlier(start, corpus, table)
        del start  # the table is a copy of it
        with checkpoint.named_on_interrupt():
            model = _train(table, settings, corpus, inventory, earlier, checkpoint, progress)

    if target is not None:
        write_model(target, model)
    checkpoint.remove()
    return model


def _train(
    table: GaussianTable,
    settings: Settings,
    corpus: Corpus,
    inventory: Inventory,
    earlier: Earlier | None,
    checkpoint: Checkpoint,
    progress: Progress,
) -> GaussianModel:
    options, run = settings.options, settings.run
    text, has_senses = (
        sampled_text(corpus, options),
        options.senses == "wordnet" or not corpus.is_word.all(),
    )
    for number in range(len(run.losses) + 1, options.iter + 1):
        description = f"Pass {number} of {options.iter}"
        with progress.task(description, corpus.length, "tokens") as advance:
            loss = train_pass(table, replace(settings, run=run), text, corpus.length, advance)
        run = replace(run, losses=[*run.losses, loss])
        if checkpoint.path and (number < options.iter or has_senses):
            copy_words(table, corpus)
            more = {} if earlier is None else earlier.arrays()
            checkpoint.save(table.as_model(replace(settings, run=run), more))
        progress.note(f"{description}: loss {loss:.4f}")

    more = {}
    if has_senses:
        with progress.task("Fitting senses", 4, "steps") as advance:
            source = inventory if settings.inventory.wordnet else None
            more = _fit_senses(table, options, corpus, source, earlier, advance)
        settings = replace(settings, holds_taxonomy=options.senses == "wordnet")
    return table.as_model(replace(settings, run=replace(run, is_finished=True)), more)


@without_cycle_collection()
def _fit_senses(
    table: GaussianTable,
    options: GaussianOptions,
    corpus: Corpus,
    inventory: Inventory | None,
    earlier: Earlier | None,
    advance: Advance,
) -> dict[str, np.ndarray]:
    """Return the arrays that choosing senses needs."""
    if inventory is not None and options.senses == "wordnet":
        table.add_tokens(other_wordnet_senses(inventory, table.tokens), options, Start(0))
    is_word = np.pad(corpus.is_word, (0, len(table.tokens) - len(corpus.tokens)))
    described, recipe = Descriptions(table.tokens, is_word, table.counts, inventory), Recipe()
    advance(1)
    means = table.words["mean"]
    stage = SenseStage(corpus, described, means, table.counts, options, recipe, earlier)
    advance(1)

    def place() -> None:
        start_senses(table, options, described, stage.means())
        train_senses(table, options, corpus, described, stage.examples, recipe)
        if options.senses == "wordnet":
            nest_senses(table, options, described, Nesting())

    with ThreadPoolExecutor(min(usable_threads(options.threads), 2)) as pool:
        placed, arrays = pool.submit(place), pool.submit(stage.arrays)
        for work in placed, arrays:
            work.result()
            advance(1)
    return arrays.result()


def _earlier(start: GaussianModel | None, corpus: Corpus, table: GaussianTable) -> Earlier | None:
    """None unless some sense was seen in another text than this."""
    counts = table.counts - corpus.counts
    if start is None or not counts[~corpus.is_word].any():
        return None
    means, entries = start.arrays.get("earlier_means", start.means), Entries.of_model(start)
    if (ranker := Ranker.kept_in(start, entries)) is None:
        entries, ranker = improvise_ranker(start)
    return Earlier(means, counts[: len(means)], entries, ranker)


def _starting_point(
    options: GaussianOptions | None, model: GaussianModel | None, inventory: Inventory
) -> tuple[GaussianTable, Settings]:
    options = GaussianOptions.or_default(options or (None if model is None else model.options))
    if options.senses is None:
        before = None if model is None else model.options.senses
        options = replace(options, senses=before or ("wordnet" if inventory.is_named else None))
    if model is None:
        return GaussianTable(options), Settings(options)
    for name in _FIXED:
        if getattr(options, name) != (saved := getattr(model.options, name)):
            raise OptionError(
                f"The model to resume has {flag_name(name)} {saved}, which cannot change. "
                "Leave that option out."
            )
    return GaussianTable.copy_of(model), replace(model.settings, options=options)


def _take_in(
    corpus: Corpus, table: GaussianTable, settings: Settings, start: GaussianModel | None
) -> Run:
    """Add a text's new words, and its counts unless they are in; say what is done of its run."""
    options, run, known = settings.options, settings.run, len(table.tokens)
    is_new_text = corpus.digest != run.text_digest
    if is_new_text:
        run = Run(corpus.digest)
    passes_left = options.iter - len(run.losses)
    if passes_left < 0:
        raise OptionError(
            f"The model has already made {len(run.losses)} passes over this text, and --iter "
            "is the total. Raise --iter to train further."
        )
    if start is not None and not passes_left:
        for name, value in vars(options).items():
            if name not in ("threads", "senses") and value != getattr(start.options, name):
                raise OptionError(
                    f"The model has made all its passes over this text, so another "
                    f"{flag_name(name)} would change nothing. Raise --iter to train with it."
                )
    if start is not None and start.is_checkpoint and is_new_text and start.senses:
        raise OptionError(
            "The checkpoint's senses are yet to be fitted, from the text that it was being trained "
            "on. Finish it on that text first."
        )
    has_same_senses = start is not None and start.options.senses == options.senses
    table.add_tokens(corpus.tokens[known:], options, Start())
    uncounted = slice(0 if is_new_text else known, None)
    table.counts[uncounted] += corpus.counts[uncounted]
    return replace(run, is_finished=run.is_finished and not passes_left and has_same_senses)
