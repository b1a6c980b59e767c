"""A training run: passes over text, a checkpoint after each, and going on from a saved model."""

from collections.abc import Iterable
from pathlib import Path

from sensevec.embeddings.loading import load_gaussian
from sensevec.embeddings.npz import write_model
from sensevec.errors import OptionError
from sensevec.files import StrPath, as_paths, check_output, is_device
from sensevec.gaussian.model import GaussianModel
from sensevec.gaussian.passes import sampled_text, train_pass
from sensevec.gaussian.table import Start
from sensevec.inventory import Inventory, find_inventory
from sensevec.memory import return_freed_memory
from sensevec.options import GaussianOptions, flag_name
from sensevec.progress import SILENT, Progress
from sensevec.senses.annotations import take_annotations
from sensevec.senses.fitting import SenseFitter
from sensevec.text.corpus import Corpus, read_corpus
from sensevec.wordnet import locate

# What a model cannot change once it has rows.
_FIXED = ("size", "covariance", "keep_case", "keep_punctuation")


def train_gauss(
    corpora: StrPath | Iterable[StrPath],
    output: StrPath | None = None,
    options: GaussianOptions | None = None,
    *,
    resume: GaussianModel | StrPath | None = None,
    wordnet: StrPath | None = None,
    map: StrPath | None = None,
    progress: Progress = SILENT,
) -> GaussianModel:
    """Learn a Gaussian for each word and sense, and save the model at `output` if given.

    Senses draw on WordNet if it is at hand; `map` links BabelNet ids to it.
    With `resume`, and that model's options unless others are given: on the text that it last saw,
    go on until `iter` passes are made in all; on other text, add its words and make `iter` more.
    """
    paths, checkpoint = as_paths(corpora), None
    if output is not None:
        check_output(Path(output), [*paths, map, locate(wordnet)])
        if not is_device(Path(output)):
            check_output(checkpoint := checkpoint_path(Path(output)), paths)
            if resume is None and checkpoint.exists():
                progress.note(f"{checkpoint} will be replaced. To go on from it, use --resume.")

    model = _starting_model(options, resume)
    corpus = read_corpus(paths, model.options, progress, known=model.tokens, with_lemmas=True)
    return_freed_memory()
    _take_in(model, corpus)
    if model.is_finished:
        progress.note("The model has made all its passes over this text. Raise --iter for more.")
    else:
        inventory = find_inventory(wordnet, map, corpus.tokens, progress)
        if corpus.has_senses:
            _settle_wordnet(model, inventory, progress)
        _train(model, corpus, inventory, checkpoint, progress)

    if output is not None:
        write_model(Path(output), model)
    if checkpoint is not None:
        checkpoint.unlink(missing_ok=True)
    return model


def checkpoint_path(output: Path) -> Path:
    return output.parent / f"{output.stem}.checkpoint{output.suffix}"


def _train(
    model: GaussianModel,
    corpus: Corpus,
    inventory: Inventory | None,
    checkpoint: Path | None,
    progress: Progress,
) -> None:
    senses = SenseFitter(model, corpus, take_annotations(corpus, model.options.seed))
    text, passes = sampled_text(corpus, model.options), model.options.iter
    earlier = _identity(checkpoint)
    try:
        for number in range(len(model.losses) + 1, passes + 1):
            with progress.task(f"Pass {number} of {passes}", corpus.length, "tokens") as advance:
                model.losses.append(train_pass(model, text, corpus.length, advance))
            if checkpoint is not None and (number < passes or corpus.has_senses):
                senses.copy_words()
                write_model(checkpoint, model)
            progress.note(f"Pass {number} of {passes}: loss {model.losses[-1]:.4f}")
        senses.fit(inventory, progress)
    except KeyboardInterrupt as interrupt:
        if _identity(checkpoint) != earlier:  # an earlier one may be another run's
            interrupt.add_note(f"To finish, run the same command with --resume {checkpoint}")
        raise
    model.check_finite()
    model.is_finished = True


def _identity(file: Path | None) -> int | None:
    return file.stat().st_mtime_ns if file is not None and file.exists() else None


def _starting_model(
    options: GaussianOptions | None, resume: GaussianModel | StrPath | None
) -> GaussianModel:
    if resume is None:
        return GaussianModel.empty(options or GaussianOptions())
    model = resume if isinstance(resume, GaussianModel) else load_gaussian(resume)
    for name in _FIXED:
        if options and getattr(options, name) != (saved := getattr(model.options, name)):
            raise OptionError(
                f"The model to resume has {flag_name(name)} {saved}, which cannot change. "
                "Leave that option out."
            )
    model.options = options or model.options
    return model


def _take_in(model: GaussianModel, corpus: Corpus) -> None:
    """Add a text's new words, and its counts unless the model has been trained on it."""
    known, is_new_text = len(model.tokens), corpus.digest != model.text_digest
    if not is_new_text and len(model.losses) > model.options.iter:
        raise OptionError(
            f"The model has already made {len(model.losses)} passes over this text, and --iter "
            "is the total. Raise --iter to train further."
        )
    if not is_new_text and len(corpus.tokens) > known and len(model.losses) == model.options.iter:
        raise OptionError("A lower --min-count adds tokens that no pass is left for. Raise --iter.")
    model.add_tokens(corpus.tokens[known:], Start())
    uncounted = slice(0 if is_new_text else known, None)
    model.counts[uncounted] += corpus.counts[uncounted]
    if is_new_text:
        model.text_digest, model.losses = corpus.digest, []
    model.is_finished &= len(model.losses) == model.options.iter


def _settle_wordnet(model: GaussianModel, inventory: Inventory | None, progress: Progress) -> None:
    if inventory is not None:
        progress.note(f"Senses will draw on the WordNet in {inventory.wordnet.path}.")
        model.used_wordnet = True
    elif model.used_wordnet:
        raise OptionError(
            "The model's senses draw on WordNet, and would be the worse without it. "
            "Give --wordnet again, and --map if it had one."
        )
